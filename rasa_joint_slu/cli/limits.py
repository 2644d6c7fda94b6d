"""`--fail-under`: the worst value of a metric that still passes."""

import math
from argparse import ArgumentTypeError
from collections.abc import Mapping
from dataclasses import dataclass

from rasa_joint_slu.evaluation.metric_names import METRICS


@dataclass(frozen=True)
class Limit:
    metric: str
    value: float

    def failure(self, scores: Mapping[str, float | None]) -> str | None:
        score = scores[self.metric]
        if score is None:
            return None
        if METRICS[self.metric].higher_is_better:
            missed, side = score < self.value, "below"
        else:
            missed, side = score > self.value, "above"
        return (
            f"{self.metric} is {score:.6g}, {side} the limit of {self.value:g}" if missed else None
        )


def parse_limit(argument: str) -> Limit:
    metric, _, number = (part.strip() for part in argument.partition("="))
    if metric not in METRICS:
        raise ArgumentTypeError(f"{metric!r} is not one of {', '.join(METRICS)}")
    try:
        value = float(number)
    except ValueError:
        value = math.nan
    if not 0 <= value <= 1:
        raise ArgumentTypeError(f"{argument!r} needs a fraction from 0 to 1, as in {metric}=0.9")
    return Limit(metric, value)
