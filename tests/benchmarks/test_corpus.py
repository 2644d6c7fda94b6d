import runpy

import pytest

from benchmarks.corpus import Dialogue, bot_of, scores, turns_of
from rasa_joint_slu.data.dialogues import BotStep, UserStep
from rasa_joint_slu.evaluation.outcomes import Outcome
from rasa_joint_slu.evaluation.turns import Prediction


def test_rows_without_a_conversation_stand_alone(messages: list[Dialogue]) -> None:
    assert {len(one) for one in messages} == {1}
    assert not bot_of(messages).dialogues.passages


def test_a_conversation_becomes_a_story(dialogues: list[Dialogue]) -> None:
    assert bot_of(dialogues).dialogues.passages[0].steps[:3] == (
        UserStep("weather_ask", "will it rain in Oslo", frozenset({"city"})),
        BotStep("utter_done"),
        UserStep("weather_ask", "how about Oslo", frozenset({"city"})),
    )
    assert [turn.switches_domain for turn in turns_of(dialogues[0])] == [False, False, True, False]


def parse(intent, confidence, expressed=(), answer=None):
    selectors = {
        "all_retrieval_intents": ["faq"],
        "default": {"response": {"intent_response_key": answer}},
    }
    return {
        "intent": {"name": intent, "confidence": confidence},
        "intents": [{"name": name} for name in expressed],
        "entities": [],
        "response_selector": selectors,
    }


def scores_of(rows, parses):
    turns = turns_of(rows)
    return scores(
        [Outcome(t, Prediction.from_parse(p)) for t, p in zip(turns, parses, strict=True)]
    )


def labelled(intent, **more):
    return {"text": "words", "intent": intent, "entities": [], **more}


FAQS = (
    [labelled("faq/hours"), labelled("faq/prices"), labelled("greet"), labelled("oos")],
    [*[parse("faq", 0.9, answer="faq/hours")] * 2, parse("greet", 0.6), parse("greet", 0.7)],
)
SEVERAL = (
    [
        labelled("book", also=["affirm"], intents=["book", "affirm"]),
        labelled("deny", also=[], intents=["deny"]),
    ],
    [parse("affirm", 0.8), parse("book", 0.5, ["book", "deny"])],
)


def test_a_retrieval_intent_is_right_only_with_its_answer():
    assert scores_of(*FAQS)["intent_accuracy"] == pytest.approx(2 / 3)


def test_any_accepted_intent_is_right_and_each_expressed_one_counts():
    figures = scores_of(*SEVERAL)
    assert figures["intent_accuracy"] == 1 / 2
    assert figures["intents_f1"] == pytest.approx(2 / 3)


@pytest.mark.parametrize(("rows", "parses"), [FAQS, SEVERAL])
def test_scores_agree_with_the_reference_scorer(shared, rows, parses):
    pytest.importorskip("rasa")  # The reference scorer imports it, and its libraries.
    expected = runpy.run_path(shared / "tools/score.py")["metrics"](rows, parses)
    ours = scores_of(rows, parses)
    assert {name: 100 * ours[name] for name in expected} == pytest.approx(expected, abs=0.01)
