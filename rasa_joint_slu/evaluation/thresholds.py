"""What each threshold of `FallbackClassifier` would do, and which to choose."""

from collections.abc import Sequence
from dataclasses import dataclass

from rasa_joint_slu.evaluation.outcomes import Outcome

CANDIDATES = [step / 20 for step in range(20)]


@dataclass(frozen=True)
class Effect:
    """Counts of messages. An answer to an out-of-scope message is a wrong one."""

    threshold: float
    right_answered: int
    wrong_answered: int
    right_refused: int
    wrong_refused: int

    @property
    def bad_decisions(self) -> int:
        return self.wrong_answered + self.right_refused


def effect(outcomes: Sequence[Outcome], threshold: float) -> Effect:
    answered = [o.answer_right for o in outcomes if o.prediction.confidence >= threshold]
    refused = [o.answer_right for o in outcomes if o.prediction.confidence < threshold]
    return Effect(
        threshold,
        right_answered=answered.count(True),
        wrong_answered=answered.count(False),
        right_refused=refused.count(True),
        wrong_refused=refused.count(False),
    )


def recommended(outcomes: Sequence[Outcome]) -> float:
    """The threshold with the fewest bad decisions; of several, the middle one, for its margin."""
    costs = {threshold: effect(outcomes, threshold).bad_decisions for threshold in CANDIDATES}
    best = [threshold for threshold, cost in costs.items() if cost == min(costs.values())]
    return best[(len(best) - 1) // 2]
