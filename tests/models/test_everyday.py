"""Everyday language that the bot has no example of."""

from dataclasses import replace

import pytest

from rasa_joint_slu.data.dialogues import (
    BotStep,
    Dialogues,
    EntityMapping,
    Passage,
    Question,
    UserStep,
)
from rasa_joint_slu.data.frames import NEGATED, Context, Vectors
from rasa_joint_slu.settings import DEFAULT_TAGGER
from rasa_joint_slu.training.tagger import train_tagger

EXAMPLES = {
    "hello": "hi | hello | hey | good morning | hello there",
    "ta": "thanks | thank you | cheers | many thanks",
    "agree": "yes | yeah | sure | correct | that is right | of course",
    "object": "no | nope | wrong | no way | that is wrong",
    "hire": """I want to hire a bike | can I rent a [red](colour) bike | hire a bike for me
        | I need a [blue](colour) bike | rent a bike | I would like to rent a bike""",
    "cancel": """cancel my booking | I want to cancel the booking | can you cancel my rental
        | call off my booking | I need to cancel | please cancel the rental""",
    "repair": """my tyre is flat | the brakes are broken | I need a repair | fix the chain
        | send a mechanic | can you repair the gears""",
    "staff": """I want to talk to a person | connect me to an agent | get me the manager
        | let me speak to someone | can I talk to a human | call an agent""",
    "inform": """[green](colour) | [black](colour) | the [white](colour) one | in [red](colour)
        | [Ann Lee](name) | [Tom Baker](name) | it is for [Lucy](name) | [Sam Hill](name)""",
    "faq/hours": "when do you open | what are your opening hours | are you open late | closing",
    "faq/price": "how much is it | what does a day cost | your prices | what is the price per hour",
}
DIALOGUES = Dialogues(
    (
        Passage((UserStep("cancel"), BotStep("confirm"), UserStep("agree"))),
        Passage((UserStep("cancel"), BotStep("confirm"), UserStep("object"))),
        Passage((UserStep("cancel+staff"), BotStep("hand_over"))),
    ),
    tuple(Question("form", slot, (EntityMapping(slot),)) for slot in ("colour", "name")),
)


@pytest.fixture(scope="module")
def read(bot_with):
    bot = bot_with(EXAMPLES, dialogues=DIALOGUES)
    examples = [
        replace(one, intent="faq", response_key=one.intent) if "/" in one.intent else one
        for one in bot.examples
    ]
    domains = dict.fromkeys(one.intent for one in examples)
    tagger = train_tagger(replace(bot, examples=examples, domains=domains), DEFAULT_TAGGER)

    def read(text, action=None, slot=None):
        return tagger.predict(text, Context(action=action, slot=slot), Vectors())

    return read


def sure_of(frame):
    name, confidence = next(iter(frame.intents.items()))
    return name if confidence > 0.5 else None


@pytest.mark.parametrize(
    ("text", "intent"),
    [
        ("no problem, go ahead", "agree"),
        ("absolutely", "agree"),
        ("why not", "agree"),
        ("that's not right", "object"),
        ("of course not", "object"),
    ],
)
def test_yes_and_no_are_never_taken_for_each_other(read, text, intent):
    assert sure_of(read(text, "confirm")) == intent


@pytest.mark.parametrize("text", ["don't cancel my booking", "I do not want to cancel the rental"])
def test_a_negated_request_is_not_that_request(read, text):
    assert sure_of(read(text)) != "cancel"


@pytest.mark.parametrize("text", ["green, not black", "not black, green"])
def test_a_rejected_value_has_the_role_negated(read, text):
    frame = read(text, "form", "colour")
    found = {text[one.start : one.end]: one.role for one in frame.entities}
    assert (sure_of(frame), found) == ("inform", {"green": None, "black": NEGATED})


@pytest.mark.parametrize(
    "text", ["Good evening, fix the chain", "sorry, fix the chain please, thank you very much"]
)
def test_courtesy_leaves_a_request_as_it_is(read, text):
    assert (sure_of(read(text)), read(text).entities) == ("repair", ())


def test_two_requests_are_both_found_with_their_words(read):
    text = "my tyre is flat and when do you open"
    found = {one.name: text[one.start : one.end] for one in read(text).expressed}
    assert found == {"repair": "my tyre is flat", "faq": "when do you open"}


@pytest.mark.parametrize("greeting", ["", "hello, "])
def test_a_name_for_two_requests_is_chosen_though_it_has_no_examples(read, greeting):
    frame = read(f"{greeting}cancel my booking and get me the manager")
    assert sure_of(frame) == frame.expressed[0].name == "cancel+staff"


@pytest.mark.parametrize("name", ["Niamh O'Dowd", "gregor samsa"])
def test_a_new_value_answers_a_question_whole(read, name):
    (found,) = read(f"{name}.", "form", "name").entities
    assert (found.type, found.start, found.end) == ("name", 0, len(name))


def test_a_request_at_a_question_keeps_its_intent_and_fills_nothing(read):
    frame = read("can I speak to an agent", "form", "name")
    assert (sure_of(frame), frame.entities) == ("staff", ())


def test_a_slip_in_a_short_message_is_read_as_the_word(read):
    assert sure_of(read("thnaks")) == "ta"


def test_a_retrieval_intent_is_as_sure_as_its_answer(read):
    frame = read("what are your prices")
    assert (sure_of(frame), next(iter(frame.responses["faq"]))) == ("faq", "faq/price")


def test_off_topic_text_that_shares_a_word_gets_a_low_confidence(read):
    assert sure_of(read("they might cancel their football match because of snow")) is None
