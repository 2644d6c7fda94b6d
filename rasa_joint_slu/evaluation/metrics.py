"""Scores of predictions against true labels. Plain data in, fractions out."""

from collections.abc import Iterable, Sequence, Set
from typing import NamedTuple

from sklearn.metrics import roc_auc_score

from rasa_joint_slu.evaluation.metric_names import METRICS
from rasa_joint_slu.evaluation.outcomes import Outcome

CALIBRATION_BINS = 10


def percent(fraction: float | None) -> str:
    return "–" if fraction is None else f"{100 * fraction:.1f}%"


class ConfidenceBin(NamedTuple):
    messages: int
    confidence: float
    accuracy: float


def summary(outcomes: Sequence[Outcome]) -> dict[str, float]:
    """Those of `METRICS` that apply. Out-of-scope turns count in the first and the last."""
    known = in_scope(outcomes)
    with_domain = [outcome for outcome in known if outcome.turn.domain is not None]
    figures = {
        "delivered_accuracy": share([outcome.delivered for outcome in outcomes]),
        "intent_accuracy": share([outcome.intent_right for outcome in known]),
        "domain_error": share([outcome.domain_wrong for outcome in with_domain]),
        "domain_error_at_switch": share(
            [outcome.domain_wrong for outcome in with_domain if outcome.turn.switches_domain]
        ),
        "calibration_error": _calibration_error(known),
        "oos_auroc": _oos_auroc(outcomes),
    }
    if any(outcome.turn.intents for outcome in known):
        figures["intents_f1"] = _micro_f1(
            [({*(o.turn.intents or [o.turn.intent])}, {*o.prediction.expressed}) for o in known]
        )
    if any(outcome.true_spans for outcome in known):
        figures["slot_f1"] = _micro_f1([(o.true_slots, o.found_slots) for o in known])
        figures["frame_accuracy"] = share([o.answer_right and o.entities_right for o in known])
    elif any(outcome.turn.response_key for outcome in known):
        figures["frame_accuracy"] = share([outcome.answer_right for outcome in known])
    return {name: value for name in METRICS if (value := figures.get(name)) is not None}


def in_scope(outcomes: Iterable[Outcome]) -> list[Outcome]:
    return [outcome for outcome in outcomes if not outcome.turn.out_of_scope]


def share(flags: Sequence[bool]) -> float | None:
    return sum(flags) / len(flags) if flags else None


def confidence_bins(outcomes: Iterable[Outcome]) -> list[ConfidenceBin]:
    """The mean confidence and the accuracy in each tenth of [0, 1] that has a message."""
    bins: dict[int, list[Outcome]] = {}
    for outcome in outcomes:
        index = int(outcome.prediction.confidence * CALIBRATION_BINS)
        bins.setdefault(max(0, min(index, CALIBRATION_BINS - 1)), []).append(outcome)
    return [
        ConfidenceBin(
            messages=len(members),
            confidence=sum(member.prediction.confidence for member in members) / len(members),
            accuracy=sum(member.answer_right for member in members) / len(members),
        )
        for _, members in sorted(bins.items())
    ]


def _micro_f1(pairs: Sequence[tuple[Set[object], Set[object]]]) -> float:
    matched = sum(len(true & found) for true, found in pairs)
    return 2 * matched / sum(len(true) + len(found) for true, found in pairs)


def _calibration_error(outcomes: Sequence[Outcome]) -> float | None:
    if not outcomes:
        return None
    gaps = (b.messages * abs(b.confidence - b.accuracy) for b in confidence_bins(outcomes))
    return sum(gaps) / len(outcomes)


def _oos_auroc(outcomes: Sequence[Outcome]) -> float | None:
    known = [not outcome.turn.out_of_scope for outcome in outcomes]
    if all(known) or not any(known):
        return None
    return float(roc_auc_score(known, [outcome.prediction.confidence for outcome in outcomes]))
