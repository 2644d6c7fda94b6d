"""The contexts of a training batch, as the network reads them."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from rasa_joint_slu.context.histories import Histories
from rasa_joint_slu.context.stories import Situation
from rasa_joint_slu.frames import Array, Example
from rasa_joint_slu.models.reader import Reader

_PARTS = ("intent", "domain", "action", "slot")


class DrawnContexts:
    def __init__(
        self,
        examples: Sequence[Example],
        doubts: Sequence[float],
        histories: Histories,
        reader: Reader,
        random: np.random.Generator,
    ) -> None:
        self._examples, self._doubts, self._histories = examples, doubts, histories
        self._width, self._random = len(reader.inputs.contexts), random
        self._indices = cache(
            lambda now: [reader.context_index(p, getattr(now, p)) for p in _PARTS]
        )
        self.answers = np.flatnonzero([bool(histories.questions_for(one)) for one in examples])

    def situations(self, chosen: Array, asked: Array) -> list[Situation]:
        """A history for each chosen example. Where `asked`, it is a question that it answers."""
        if not self._width:
            return [Situation()] * len(chosen)
        return [
            self._histories.asking_for(self._examples[index])
            if answer
            else self._histories.draw(self._examples[index], self._doubts[index])
            for index, answer in zip(chosen.tolist(), asked.tolist(), strict=True)
        ]

    def vectors(self, situations: Sequence[Situation]) -> Array:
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
