"""From a message's scores to confidences: Platt scaling of the best label's lead.

A softmax alone is too sure of its best answers and not sure enough of the others. It also heeds
only the runner-up, where off-topic text shows in how little the best label leads all the rest.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rasa_joint_slu.data.frames import Array
from rasa_joint_slu.models.evidence import softmax

# The rivals are pooled at this temperature, so that all of them count.
_POOLING = 3.0
# However far two labels lead the rest, a tie between them is at most an even chance.
_TIE = 2.0
# "None of these" is learnt from made-up text, so it must lead by this much to be believed.
_DESPITE_NONE = 2.0


class Lead(NamedTuple):
    best: int
    over_all: float
    over_next: float
    over_none: float


def lead_of(scores: Array) -> Lead:
    """The last score is that of "none of these": a rival, but never the best label."""
    best = int(scores[:-1].argmax())
    behind = scores - scores[best]
    behind[best] = -np.inf
    pooled = np.logaddexp.reduce(behind / _POOLING) - math.log(len(scores) - 1) / 2
    return Lead(best, -_POOLING * float(pooled), -float(behind[:-1].max()), -float(behind[-1]))


@dataclass(frozen=True)
class Calibration:
    slope: float
    offset: float

    def confidence(self, lead: Lead) -> float:
        odds = min(self.slope * lead.over_all + self.offset, _TIE * lead.over_next)
        odds = min(odds, lead.over_none + _DESPITE_NONE)
        return (1 + math.tanh(odds / 2)) / 2

    def probabilities(
        self, scores: Array, peers: Mapping[int, Sequence[int]] | None = None
    ) -> Array:
        """The rivals share what the best label leaves. None passes it: "none" takes the rest.

        `peers` are the answers of one retrieval intent. None is surer than its share among them.
        """
        lead = lead_of(scores)
        sure, rivals = self.confidence(lead), scores.astype(float)
        if peers and lead.best in peers:
            sure = min(sure, float(softmax(scores[list(peers[lead.best])]).max()))
        rivals[lead.best] = -np.inf
        shares: Array = np.minimum((1 - sure) * softmax(rivals), sure * (1 - 1e-6))
        shares[lead.best] = sure
        shares[-1] = max(0, 1 - shares[:-1].sum())
        return shares
