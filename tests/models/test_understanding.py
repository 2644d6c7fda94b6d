"""What the default tagger makes of wording and values that it was not trained on."""

from itertools import pairwise
from random import Random

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from rasa_joint_slu.data.frames import Context, Entity, Glossary, Vectors
from rasa_joint_slu.settings import DEFAULT_TAGGER
from rasa_joint_slu.training.fake_words import FakeWords
from rasa_joint_slu.training.languages import Language
from rasa_joint_slu.training.tagger import train_tagger
from rasa_joint_slu.training.texts import TextReader


def asking(slot):
    return Context({"book": 1.0}, {"rail": 1.0}, "form", slot)


def assert_understood(tagger, wanted, context=None):
    frame = tagger.predict(wanted.text, context or Context(), Vectors())
    entities = tuple(one.entity for one in tagger.values.read(wanted.text, frame.entities))
    assert (next(iter(frame.intents)), entities) == (wanted.intent, wanted.entities)


@pytest.mark.parametrize(
    ("written", "intent"),
    [
        ("a ticket from [Derby](town:from) to [St Ives](town:to)", "book"),
        ("book a seat to [bury st edmunds](town:to) from [ELY](town:from)", "book"),
        ("BOOK A TRAIN TO [EXETER](town:to)", "book"),
        ("train to \u201c[Zu\u0308rich](town:to)\u201d please 🙂", "book"),
        ("a tikcet from [York](town:from) to [Penrith](town:to)", "book"),
        ("refund [tk-0007](code)", "cancel_ticket"),
        ("buy [courgette](food)", "order"),
        ("order [12](amount)[kg](unit) of [rice](food)", "order"),
        ("buy [tea](food),[jam](food)", "order"),
        ("add [olive oil](food) [brown sugar](food) [tea](food) to the basket", "order"),
        ("buy [milk](food)\n[jam](food)", "order"),
        ("buy [salt, coarse](food)", "order"),
        ("add [quinoa](food) to the basket", "order"),
        ("[exeter](town)", "inform"),
    ],
)
def test_a_message_is_understood(tagger, example, written, intent):
    assert_understood(tagger, example(written, intent))


@pytest.mark.parametrize(
    ("slot", "written", "intent"),
    [
        ("from", "[Ely](town:from)", "inform"),
        ("to", "[Ely](town:to) please", "inform"),
        ("from", "to [Bath](town:to)", "inform"),
        ("to", "buy [rice](food)", "order"),
        ("to", "stop", "stop"),
    ],
)
def test_a_form_gets_its_answer_and_can_be_left(tagger, example, slot, written, intent):
    assert_understood(tagger, example(written, intent), asking(slot))


@pytest.mark.parametrize("text", ["qzxv jjkw", "ppppllll", "who painted famous chapels", "🎉🎉"])
@pytest.mark.parametrize("context", [Context(), Context({"order": 1.0}, {"shop": 1.0})])
def test_gibberish_and_off_topic_text_get_low_confidence(tagger, text, context):
    assert max(tagger.predict(text, context, Vectors()).intents.values()) < 0.5


def test_a_follow_up_keeps_the_domain(tagger):
    for intent, domain in (("order", "shop"), ("book", "rail")):
        frame = tagger.predict(
            "what about Friday", Context({intent: 1.0}, {domain: 1.0}), Vectors()
        )
        assert (next(iter(frame.intents)), next(iter(frame.domains))) == ("inform", domain)


def test_cutting_the_ranking_does_not_rescale_it(tagger):
    whole, cut = (tagger.predict("cancel it", Context(), Vectors(), n).intents for n in (0, 2))
    assert list(cut.items()) == list(whole.items())[:2]


def test_a_value_stays_as_typed_unless_a_synonym_needs_another_spelling(tagger):
    for typed, value in (("ELY", "ELY"), ("ZÜRI", "ZÜRI"), ("Zu\u0308ri", "Züri")):
        entity = Entity(0, len(typed), "town")
        assert tagger.values.read(typed, [entity]) == [(entity, value, None)]


SCRIPTS = {
    "chinese": (
        {
            "fly": "从[北京](city:from)飞到[上海](city:to) | 我要去[广州](city:to)"
            "| 订一张去[北京](city:to)的票"
            "| 从[上海](city:from)出发的航班 | 我想从[广州](city:from)到[成都](city:to)",
            "weather": "[北京](city)天气怎么样 | [成都](city)会下雨吗"
            "| 今天[上海](city)冷吗 | 天气预报",
        },
        ["北京", "上海", "广州", "成都", "哈尔滨", "西安", "乌鲁木齐"],
        "从[哈尔滨](city:from)飞到[西安](city:to)",
    ),
    "hindi": (
        {
            "fly": "[दिल्ली](city:from) से [मुंबई](city:to) की टिकट | मुझे [पुणे](city:to) जाना है"
            "| [मुंबई](city:from) से उड़ान | [पुणे](city:from) से [दिल्ली](city:to) जाना है",
            "weather": "[दिल्ली](city) में मौसम कैसा है | क्या [पुणे](city) में बारिश होगी | मौसम बताओ",
        },
        ["दिल्ली", "मुंबई", "पुणे", "चेन्नई", "नवी मुंबई", "जयपुर"],
        "[चेन्नई](city:from) से [नवी मुंबई](city:to) की टिकट",
    ),
}


@pytest.mark.parametrize("script", SCRIPTS)
def test_listed_values_and_roles_work_in_other_scripts(bot_with, example, script):
    examples, cities, written = SCRIPTS[script]
    tagger = train_tagger(bot_with(examples, glossary=Glossary({"city": cities})), DEFAULT_TAGGER)
    assert_understood(tagger, example(written, "fly"))


@pytest.mark.parametrize("values", [["दिल्ली", "मुंबई", "पुणे"], ["Oslo", "Rome", "Lima"]])
def test_new_values_are_made_up_in_scripts_with_vowel_signs_too(example, values):
    examples = [example(f"[{value}](city)", "inform") for value in values]
    made = {
        value
        for _, value in FakeWords(
            examples, TextReader(examples, Glossary()).texts, Language(), Random(1)
        ).values()
    }
    assert made - set(values)


WORDS = st.sampled_from(["to ", "York", " ", "TK-1234", "kg", "\n"]) | st.characters()


@seed(1)
@settings(max_examples=300, deadline=None, database=None)
@given(st.lists(WORDS, max_size=20).map("".join), st.sampled_from([Context(), asking("to")]))
def test_any_unicode_gives_a_sound_frame(tagger, domain_model, text, context):
    frame = tagger.predict(text, context, Vectors())
    final = domain_model.predict(text, context, Vectors(), frame.intents)
    for ranking in (frame.intents, frame.domains, final.intents, final.domains):
        assert all(0 <= share <= 1 for share in ranking.values())
        assert list(ranking.values()) == sorted(ranking.values(), reverse=True)
    assert all(0 <= entity.start < entity.end <= len(text) for entity in frame.entities)
    assert all(one.end <= other.start for one, other in pairwise(frame.entities))
