"""Scores of predictions against true labels. Plain data in, fractions out."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from rasa_joint_slu.evaluation.turns import Prediction, Span, Turn

CALIBRATION_BINS = 10


class Metric(NamedTuple):
    title: str
    higher_is_better: bool


METRICS = {
    "intent_accuracy": Metric("Intent accuracy", True),
    "slot_f1": Metric("Slot F1", True),
    "frame_accuracy": Metric("Frame accuracy", True),
    "domain_error": Metric("Domain error", False),
    "domain_error_at_switch": Metric("Domain error at a switch", False),
    "calibration_error": Metric("Calibration error", False),
    "oos_auroc": Metric("Out-of-scope AUROC", True),
}


def percent(fraction: float | None) -> str:
    return "–" if fraction is None else f"{100 * fraction:.1f}%"


def trimmed(text: str, spans: Iterable[Span]) -> frozenset[Span]:
    """The spans less punctuation at their edges, on which tokenizers disagree."""
    kept = set()
    for span in spans:
        letters = [found.start() for found in re.finditer(r"\w", text[span.start : span.end])]
        if letters:
            kept.add(Span(span.start + letters[0], span.start + letters[-1] + 1, span.entity))
    return frozenset(kept)


@dataclass(frozen=True)
class Outcome:
    """A scored turn beside a model's prediction for it."""

    turn: Turn
    prediction: Prediction

    @cached_property
    def true_spans(self) -> frozenset[Span]:
        return trimmed(self.turn.text or "", self.turn.entities)

    @cached_property
    def found_spans(self) -> frozenset[Span]:
        return trimmed(self.turn.text or "", self.prediction.entities)

    @property
    def intent_right(self) -> bool:
        return not self.turn.out_of_scope and self.prediction.intent == self.turn.intent

    @property
    def entities_right(self) -> bool:
        return self.true_spans == self.found_spans

    @property
    def domain_wrong(self) -> bool:
        return self.turn.domain is not None and self.prediction.domain != self.turn.domain


class ConfidenceBin(NamedTuple):
    messages: int
    confidence: float
    accuracy: float


def summary(outcomes: Sequence[Outcome]) -> dict[str, float]:
    """Those of `METRICS` that apply. Out-of-scope turns count in `oos_auroc` alone."""
    known = in_scope(outcomes)
    with_domain = [outcome for outcome in known if outcome.turn.domain is not None]
    figures = {
        "intent_accuracy": share([outcome.intent_right for outcome in known]),
        "domain_error": share([outcome.domain_wrong for outcome in with_domain]),
        "domain_error_at_switch": share(
            [outcome.domain_wrong for outcome in with_domain if outcome.turn.switches_domain]
        ),
        "calibration_error": _calibration_error(known),
        "oos_auroc": _oos_auroc(outcomes),
    }
    if true := sum(len(outcome.true_spans) for outcome in known):
        found = sum(len(outcome.found_spans) for outcome in known)
        matched = sum(len(outcome.true_spans & outcome.found_spans) for outcome in known)
        figures["slot_f1"] = 2 * matched / (true + found)
        figures["frame_accuracy"] = share(
            [outcome.intent_right and outcome.entities_right for outcome in known]
        )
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
            accuracy=sum(member.intent_right for member in members) / len(members),
        )
        for _, members in sorted(bins.items())
    ]


def _calibration_error(outcomes: Sequence[Outcome]) -> float | None:
    if not outcomes:
        return None
    gaps = (b.messages * abs(b.confidence - b.accuracy) for b in confidence_bins(outcomes))
    return sum(gaps) / len(outcomes)


def _oos_auroc(outcomes: Sequence[Outcome]) -> float | None:
    known = [not outcome.turn.out_of_scope for outcome in outcomes]
    if all(known) or not any(known):
        return None
    # The command line reads METRICS for `--help`, which must not wait for scikit-learn.
    from sklearn.metrics import roc_auc_score

    return float(roc_auc_score(known, [outcome.prediction.confidence for outcome in outcomes]))
