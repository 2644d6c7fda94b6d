"""The examples that are made up of a bot's own, in each language."""

import re
from importlib.resources import files
from random import Random

import pytest

from rasa_joint_slu.data.frames import NEGATED, Glossary
from rasa_joint_slu.data.stories import walk
from rasa_joint_slu.settings import DEFAULT_TAGGER
from rasa_joint_slu.training import languages
from rasa_joint_slu.training.fake_words import FakeWords
from rasa_joint_slu.training.languages import Language, language_of
from rasa_joint_slu.training.material import gather
from rasa_joint_slu.training.texts import TextReader
from rasa_joint_slu.training.values import kindred_types
from rasa_joint_slu.training.variations import Sources, vary
from tests.models.conftest import make_bot

CODES = sorted(path.name[:-4] for path in files(languages).iterdir() if path.name.endswith(".yml"))
SHOP = {
    "sure": "yes | yeah | ok | of course",
    "nah": "no | nope | wrong",
    "happy": "perfect | I feel wonderful | what a day | life is sweet | so glad",
    "cancel": "cancel my order | I want to cancel the order for [Ann Lee](name)",
    "join": "I want the newsletter | sign me up for the newsletter",
    "leave": "I don't want the newsletter | unsubscribe me",
    "lost": "my parcel has not come | I did not get it | I need my parcel",
    "buy": "I want a [red](colour) shirt | get me a [blue](colour) hat",
    "inform": "[green](colour) | in [black](colour)",
}


def varied(examples, language="en"):
    bot = make_bot(examples, language=language)
    texts = TextReader(bot.examples, Glossary()).texts
    fake_words = FakeWords(bot.examples, texts, language_of(language), Random(1))
    sources = Sources(bot, bot.examples, (), ["inform"], fake_words)
    return vary(sources, DEFAULT_TAGGER.made_up, Random(1))


@pytest.fixture(scope="module")
def made():
    return varied(SHOP).examples


def test_yes_and_no_are_found_from_the_examples_and_not_the_names(made):
    intents = {one.text: one.intent for one in made["phrases"]}
    assert (intents["no problem"], intents["that is not right"]) == ("sure", "nah")
    assert varied(SHOP).minor == ["nah", "sure"]


def test_no_intent_stands_for_every_no_where_each_topic_has_its_own():
    topics = {f"no_{topic}": f"no | nope | no {topic}" for topic in ("bus", "cab", "room", "film")}
    assert varied(topics | {"sure": "yes | yeah"}).minor == ["sure"]


def test_requests_that_only_begin_like_a_no_do_not_make_their_intent_the_bots_no():
    assert varied({"leave": "I don't want the newsletter | no more weekly emails"}).minor == []


def test_the_bots_own_example_wins_over_a_phrase(made):
    assert "perfect" not in {one.text for row in made.values() for one in row}


def test_a_negated_request_has_the_opposite_intent_or_none(made):
    assert {one.intent for one in made["opposites"] if "sign me up" in one.text} == {"leave"}
    assert {one.intent for one in made["negated requests"] if "cancel" in one.text} == {None}


def test_a_held_out_request_has_its_opposite_too_but_only_for_the_last_stage():
    joins = "I want the newsletter | I want the emails | I want the news | I want mail | I want it"
    bot = make_bot(
        {"join": joins, "leave": "I don't want the newsletter | I don't want the emails"}
    )
    material = gather(bot, walk((), bot.domains), DEFAULT_TAGGER)
    held, *late = (material.examples[at] for at in sorted(material.held.examples))
    assert held.intent == "join"
    assert {one.intent for one in late} == {"leave"}
    assert all(one.text.endswith(held.text.removeprefix("I want")) for one in late)


def test_an_intent_that_is_worded_with_negators_is_not_negated(made):
    assert not [one for one in made["negated requests"] if "parcel" in one.text]


def test_an_aside_has_no_intent_and_no_topic_that_the_bot_is_about():
    for request, topical in (("tell me of the empire", False), ("tell me of the zoo", True)):
        made = varied({"ask": request}).examples["asides"]
        assert {one.intent for one in made} == {None}
        assert any("Roman" in one.text for one in made) is topical


@pytest.mark.parametrize("code", CODES)
def test_each_language_makes_asides_of_a_requests_words(code):
    made = varied({"cancel": "storno ticket alfa bravo"}, code).examples["asides"]
    assert all(re.search("storno|ticket|alfa|bravo", one.text) for one in made)
    assert len({one.text for one in made}) > 100


def test_a_rejected_value_has_the_role_negated_or_else_the_bots_own(made):
    def roles(examples):
        return {entity.role for one in examples for entity in one.entities}

    assert roles(made["negated values"]) == {None, NEGATED}
    own = {"cook": "soup with [rice](food:with) | soup without [nuts](food:without)"}
    assert roles(varied(own).examples["negated values"]) == {"with", "without"}


@pytest.mark.parametrize(
    ("language", "asked", "negative"),
    [
        ("en", "is the [zoo](place) open", "isn't the zoo open"),
        ("de", "gibt es einen [Zoo](place)", "gibt es nicht einen Zoo"),
        ("fr", "peux-tu trouver le [zoo](place)", "ne peux-tu pas trouver le zoo"),
        ("es", "¿hay un [zoo](place)?", "¿no hay un zoo?"),
    ],
)
def test_a_negative_question_turns_nothing_down(language, asked, negative):
    (made,) = varied({"ask": asked}, language).examples["negative questions"]
    assert (made.text, made.intent) == (negative, "ask")
    assert [(made.text[e.start : e.end].lower(), e.role) for e in made.entities] == [("zoo", None)]


def test_every_value_stays_under_its_annotation(made):
    kinds = ("courtesy", "two requests", "two values", "negated values", "possessives")
    examples = [one for kind in kinds for one in made[kind]]
    found = {(e.type, one.text[e.start : e.end]) for one in examples for e in one.entities}
    colours = {("colour", name) for name in ("red", "blue", "green", "black")}
    assert found == colours | {("name", "Ann Lee")}


def test_each_of_two_requests_keeps_its_intent_and_its_words(made):
    own = {one.text: one.intent for one in make_bot(SHOP).examples}
    parts = [(one.text, part) for one in made["two requests"] for part in one.intents]
    assert parts
    assert all(own[text[part.start : part.end]] == part.name for text, part in parts)


@pytest.mark.parametrize(
    ("language", "asked", "negator"),
    [
        ("en-GB", "I want to cancel my order", r"not|n'?t|no |never"),
        ("de", "ich möchte meine Buchung stornieren", "nicht|nie|keine"),
        ("fr", "je veux annuler ma commande", "pas|plus|inutile|jamais"),
        ("es", "quiero cancelar mi pedido", "no |nunca"),
    ],
)
def test_each_language_negates_a_request(language, asked, negator):
    negated = varied({"cancel": asked}, language).examples["negated requests"]
    assert negated
    assert all(re.search(negator, one.text) for one in negated)


@pytest.mark.parametrize("code", CODES)
def test_a_languages_file_is_whole_and_its_kinds_of_phrase_are_apart(code):
    language = language_of(code)
    assert all(
        all(entry) and entry for name, entry in vars(language).items() if name != "possessives"
    )
    assert not set(language.agreement) & set(language.refusal)
    assert all(re.compile(pattern) for pattern in language.negations)


def test_a_language_without_a_file_gets_the_variations_that_need_no_words():
    made = varied({"fly": "leć do [Rzymu](city)", "rain": "czy pada"}, "pl").examples
    assert language_of("pl") == Language()
    assert made["two requests"]
    assert not made["negated requests"] + made["phrases"]


def test_types_are_kindred_by_their_values_and_not_by_bare_numbers():
    written = (
        "[Rome](start) [Oslo](end) [2](seats) | [Oslo](start) [Rome](end) [2](hour) [3 pm](hour)"
    )
    assert kindred_types(make_bot({"fly": written}).examples) == [
        ("end", "start"),
        ("start", "end"),
    ]
