import pytest

from rasa_joint_slu.evaluation import breakdowns, thresholds
from rasa_joint_slu.evaluation.labels import labelled_turn
from rasa_joint_slu.evaluation.metrics import summary
from rasa_joint_slu.evaluation.outcomes import Outcome
from rasa_joint_slu.evaluation.turns import Prediction, Span, Turn


def answer(right, confidence=1.0, **turn):
    return Outcome(Turn("hi", "a", **turn), Prediction("a" if right else "b", confidence))


def tagged(true, found, text="to Oslo, on Monday"):
    turn = Turn(text, "a", tuple(Span(*span) for span in true))
    return Outcome(turn, Prediction("a", 1.0, tuple(Span(*span) for span in found)))


def routed(true, previous, predicted, number=2):
    turn = Turn("hi", "a", domain=true, previous_domain=previous, number=number)
    return Outcome(turn, Prediction("a", 1.0, domain=predicted))


def test_only_the_metrics_that_apply_are_given():
    assert summary([answer(True), answer(False)]) == {
        "delivered_accuracy": 0.5,
        "intent_accuracy": 0.5,
        "calibration_error": 0.5,
    }
    assert summary([]) == {}


def test_a_slot_needs_its_type_and_span_but_not_its_punctuation():
    outcomes = [
        tagged([(3, 7, "city")], [(3, 8, "city"), (7, 8, "comma")]),
        tagged([(3, 7, "city"), (12, 18, "day")], [(3, 7, "day"), (9, 18, "day")]),
    ]
    figures = summary(outcomes)
    assert figures["slot_f1"] == pytest.approx(2 * 1 / (3 + 3))
    assert figures["frame_accuracy"] == 0.5
    assert [(s.label, s.support, s.precision, s.recall) for s in breakdowns.entities(outcomes)] == [
        ("day", 1, 0, 0),
        ("city", 2, 1, 0.5),
    ]


def test_domain_error_skips_turns_without_a_domain_and_singles_out_switches():
    outcomes = [routed(None, None, "x"), routed("x", None, "x"), routed("x", "x", "x")]
    outcomes += [routed("y", "x", "x"), routed("x", "y", "x")]
    figures = summary(outcomes)
    assert (figures["domain_error"], figures["domain_error_at_switch"]) == (0.25, 0.5)
    kinds = breakdowns.by_kind_of_turn(outcomes)
    assert (kinds["same_domain"].messages, kinds["domain_switch"].domain_error) == (1, 0.5)


def test_late_turns_are_pooled():
    outcomes = [routed("x", "x", "y", number) for number in (12, 1, 10, 2)]
    found = breakdowns.by_turn(outcomes)
    assert [(turn, e.messages) for turn, e in found.items()] == [("1", 1), ("2", 1), ("10+", 2)]


def test_calibration_error_weighs_each_bin_by_its_messages():
    outcomes = [answer(True, 0.9), answer(True, 1.0), answer(False, 0.95), answer(False, 0.2)]
    assert summary(outcomes)["calibration_error"] == pytest.approx((0.85 + 0.2) / 4)


def test_out_of_scope_messages_stay_out_of_intent_accuracy():
    outcomes = [answer(True, 0.9), answer(True, 0.5), answer(False, 0.7, out_of_scope=True)]
    figures = summary(outcomes)
    assert (figures["intent_accuracy"], figures["oos_auroc"]) == (1, 0.5)


def test_confusions_come_most_frequent_first():
    pairs = [("a", "a"), ("a", None), ("b", "a"), ("b", "a")]
    found = breakdowns.intents(Outcome(Turn("hi", t), Prediction(p, 1.0)) for t, p in pairs)
    assert [(c.true, c.predicted, c.count) for c in found.confusions] == [
        ("b", "a", 2),
        ("a", "(none)", 1),
    ]
    assert [(score.label, score.f1) for score in found.labels] == [("b", 0), ("a", 0.4)]


def test_the_recommended_threshold_lies_midway_between_wrong_and_right_answers():
    outcomes = [answer(False, 0.31), answer(True, 0.42, out_of_scope=True), answer(True, 0.78)]
    assert thresholds.recommended(outcomes) == 0.6
    assert thresholds.effect(outcomes, 0.4) == thresholds.Effect(0.4, 1, 1, 0, 1)


def test_a_fallback_is_scored_by_the_intent_under_it():
    fallback = {"name": "nlu_fallback", "confidence": 0.7}
    ranking = [fallback, {"name": "greet", "confidence": 0.4}]
    parse = {"intent": fallback, "intent_ranking": ranking, "entities": [{"entity": "no span"}]}
    assert Prediction.from_parse(parse) == Prediction("greet", 0.4, fell_back=True)


def parsed(intent, *intents, fell_back=False, **selectors):
    """Parse data. Each selector is named with the response that it chose."""
    ranking = [
        {"name": name, "confidence": 0.6} for name in ["nlu_fallback"] * fell_back + [intent]
    ]
    parse = {"intent": ranking[0], "intent_ranking": ranking, "entities": []}
    if intents:
        parse["intents"] = [{"name": n, "confidence": 0.6, "start": 0, "end": 2} for n in intents]
    if selectors:
        chosen = {k: {"response": {"intent_response_key": key}} for k, key in selectors.items()}
        parse["response_selector"] = {"all_retrieval_intents": ["faq", "chat"], **chosen}
    return Prediction.from_parse(parse)


def scores(label, prediction, known=("a", "b", "c", "a+c", "faq")):
    return summary([Outcome(labelled_turn("hi", label, [], known), prediction)])


@pytest.mark.parametrize(
    ("label", "prediction", "delivered", "intent_right"),
    [
        ("a", parsed("a"), 1, 1),
        ("A", parsed("a"), 1, 1),
        ("B + A", parsed("a", "a", "b"), 1, 1),
        ("a", parsed("a", fell_back=True), 0, 1),
        ("nlu_fallback", parsed("a", fell_back=True), 1, None),
        ("oos", parsed("a"), 0, None),
        ("faq/hours", parsed("faq", faq="faq/hours", default="faq/price"), 1, 1),
        ("faq/hours", parsed("faq", default="faq/hours"), 1, 1),
        ("faq/hours", parsed("faq", default="faq/price"), 0, 1),
        ("faq/hours", parsed("faq"), 0, 1),
        ("faq/hours", parsed("chat", default="faq/hours"), 0, 0),
        ("faq/c+d", parsed("faq", default="faq/c+d"), 1, 1),
        ("faq", parsed("faq", default="faq/price"), 1, 1),
        ("a+b", parsed("b", "b", "a"), 1, 1),
        ("a+b", parsed("a"), 0, 1),
        ("a+faq/hours", parsed("a", "a", "faq", default="faq/hours"), 1, 1),
        ("a+faq/hours", parsed("a", "a", "faq", default="faq/price"), 0, 1),
        ("a+c", parsed("a+c"), 1, 1),
        ("a+c", parsed("a", "a", "c"), 0, 0),
    ],
)
def test_delivered_accuracy_is_what_the_user_gets(label, prediction, delivered, intent_right):
    figures = scores(label, prediction)
    assert figures["delivered_accuracy"] == delivered
    assert figures.get("intent_accuracy") == intent_right


@pytest.mark.parametrize(("key", "right"), [("faq/hours", 1), ("faq/price", 0)])
def test_the_answer_to_an_faq_is_part_of_the_frame(key, right):
    assert scores("faq/hours", parsed("faq", default=key))["frame_accuracy"] == right


@pytest.mark.parametrize(
    ("label", "prediction", "f1"),
    [
        ("a+b", parsed("a", "a", "b"), 1),
        ("a+b", parsed("a", "a", "c"), 0.5),
        ("a+b", parsed("a"), 2 / 3),
        ("a+b", parsed("a+c"), 0.5),
        ("a+c", parsed("a+c", "a+c"), 1),
        ("a", parsed("a", "a", "b"), None),
        ("learn_c++", parsed("learn_c++"), None),
    ],
)
def test_intents_are_scored_where_the_tests_label_several(label, prediction, f1):
    assert scores(label, prediction).get("intents_f1") == f1


def test_a_second_intent_that_nobody_meant_lowers_intents_f1():
    outcomes = [
        Outcome(labelled_turn("hi", label, [], "ab"), parsed("a", "a", "b"))
        for label in ("a+b", "a")
    ]
    assert summary(outcomes)["intents_f1"] == 2 * 3 / (3 + 4)


@pytest.mark.parametrize(
    ("true", "found", "right"),
    [
        ({"role": "to"}, {"role": "to", "group": "1", "value": "OSL"}, True),
        ({"role": "to"}, {"role": "from"}, False),
        ({"role": "to"}, {}, False),
        ({}, {"role": "from"}, True),
        ({}, {"role": "negated"}, False),
        ({"role": "negated"}, {"role": "negated"}, True),
        ({"group": "1"}, {"group": "2"}, False),
        ({"value": "OSL"}, {"value": "Oslo"}, False),
        ({"value": "Ås"}, {"value": "A\u030as"}, True),
    ],
)
def test_a_frame_needs_the_roles_groups_and_values_that_the_test_states(true, found, right):
    city = Span(3, 7, "city")
    figures = summary([tagged([city._replace(**true)], [city._replace(**found)])])
    assert (figures["frame_accuracy"], figures["slot_f1"]) == (right, 1)
