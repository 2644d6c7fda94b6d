"""The contexts of a training batch, as the network reads them."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from rasa_joint_slu.data.frames import Array, Example
from rasa_joint_slu.data.stories import Situation
from rasa_joint_slu.features.featurizer import Featurizer
from rasa_joint_slu.training.histories import Histories

_PARTS = ("intent", "domain", "action", "slot")


class DrawnContexts:
    def __init__(
        self,
        examples: Sequence[Example],
        histories: Histories,
        featurizer: Featurizer,
        random: np.random.Generator,
    ) -> None:
        self._examples, self._histories = examples, histories
        self._width, self._random = len(featurizer.inputs.contexts), random
        self._indices = cache(
            lambda now: [featurizer.context_index(p, getattr(now, p)) for p in _PARTS]
        )

    def draw(self, chosen: Array, asked: Array) -> dict[str, Array]:
        """A history for each chosen example. Where `asked`, it is a question that it answers."""
        if not self._width:
            return {}
        histories = self._histories
        situations = [
            (histories.asking_for if answer else histories.draw)(self._examples[index])
            for index, answer in zip(chosen.tolist(), asked.tolist(), strict=True)
        ]
        return {"context": self._vectors(situations)}

    def _vectors(self, situations: Sequence[Situation]) -> Array:
        """In service the previous turn is a prediction, so some share it with a wrong one."""
        vectors = np.zeros((len(situations), self._width + 1), np.float32)  # -1 is "unknown"
        right = np.array([self._indices(now) for now in situations])
        vectors[np.arange(len(right))[:, None], right] = 1
        unsure = self._random.random(len(right)) < self._histories.mix.mistaken
        rows = np.flatnonzero(unsure & (right[:, :2] >= 0).any(axis=1))[:, None]
        if len(rows):
            wrong = np.array([self._indices(self._histories.any())[:2] for _ in rows])
            # With this density, a label that has a share p is the right one p of the time.
            missed = 1 - np.sqrt(self._random.random(rows.shape))
            vectors[rows, right[rows[:, 0], :2]] -= missed
            vectors[rows, wrong] += missed
        return vectors[:, :-1]
