"""How much each example counts, in the linear model and in the networks' batches."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from rasa_joint_slu.data.frames import Array


def balanced(labels: Sequence[object], balance: float) -> Array:
    """Weights for examples, 1 on average. How many an author wrote says little of their use."""
    counts = Counter(labels)
    weights: Array = np.array([counts[label] for label in labels], float) ** -balance
    weights *= len(labels) / weights.sum()
    return weights
