"""What stories and forms make likely."""

import pytest

from rasa_joint_slu.data.dialogues import BotStep, EntityMapping, Passage, Question, UserStep
from rasa_joint_slu.data.frames import Context
from rasa_joint_slu.data.stories import walk
from rasa_joint_slu.models.prior import Prior
from rasa_joint_slu.training.prior import count

DOMAINS = {"book": "rail", "refund": "rail", "order": "shop", "yes": None, "inform": None}
CONFIRMED = Passage((UserStep("book"), BotStep("confirm"), UserStep("yes")))
SWITCHED = Passage((UserStep("book"), BotStep("anything_else"), UserStep("order")))
QUESTIONS = [
    Question("form", "town", (EntityMapping("town"),)),
    Question("form", "sure", intents=("yes",)),
    Question("form", "note"),
]


def expected(context, passages=()):
    stories = walk(passages, DOMAINS)
    counts = count(dict.fromkeys(DOMAINS, 1), stories, QUESTIONS, DOMAINS, ["inform"])
    prior = Prior(counts, DOMAINS)
    shares = prior.shares(context)
    assert shares.sum() == pytest.approx(1)
    return dict(zip(prior.intents, shares, strict=True))


def test_one_story_counts_for_little_and_many_for_much():
    after = Context(action="confirm")
    one, many = (expected(after, [CONFIRMED] * n)["yes"] for n in (1, 100))
    assert 0.2 < one < 0.4
    assert many > 0.9


def test_a_conversation_opens_as_the_stories_do_however_many_are_alike():
    opening = Context(opening=True)
    few, many = (expected(opening, [CONFIRMED] * n) for n in (2, 100))
    assert few == many
    assert few["book"] > 0.2 > few["yes"] > 0.15
    assert expected(opening) == pytest.approx(dict.fromkeys(DOMAINS, 0.2))


def test_an_intent_that_no_story_has_stays_possible():
    assert expected(Context(action="unknown"), [CONFIRMED] * 1000)["order"] > 0.05


@pytest.mark.parametrize(("slot", "intent"), [("town", "inform"), ("sure", "yes")])
def test_a_question_makes_its_answer_likely(slot, intent):
    assert expected(Context(action="form", slot=slot))[intent] > 0.7


def test_a_question_for_any_text_favours_nothing():
    assert expected(Context(action="form", slot="note")) == pytest.approx(
        dict.fromkeys(DOMAINS, 0.2)
    )


def test_requests_stay_in_the_domain_unless_the_stories_leave_it():
    after = Context({"book": 1.0}, {"rail": 1.0}, "anything_else")
    without, with_stories = expected(after), expected(after, [SWITCHED] * 20)
    assert without["book"] > without["order"]
    assert with_stories["order"] > 0.7
