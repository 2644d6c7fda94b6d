"""The endless stream of training batches."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from rasa_joint_slu.context.histories import Histories
from rasa_joint_slu.context.stories import Situation
from rasa_joint_slu.frames import Array, Example
from rasa_joint_slu.models import reader as reader_module
from rasa_joint_slu.models.reader import Reader, Text
from rasa_joint_slu.models.variation import Pass, Variations, ranges
from rasa_joint_slu.settings import Settings

_SHORTEST_PASS = 256
_MOST_PIECES = 2048
FROM_CONTEXT = -1
"""In place of a label: the example's label is the domain of the history that it is shown with."""


@dataclass
class Batches:
    examples: Sequence[Example]
    """The real ones, then those of no intent."""
    texts: Sequence[Text]
    labels: Array
    label_ids: Mapping[str | None, int]
    doubts: Sequence[float]
    reader: Reader
    variations: Variations
    histories: Histories
    settings: Settings
    random: np.random.Generator

    def __post_init__(self) -> None:
        self._real = sum(example.intent is not None for example in self.examples)
        self._annotated = np.array([example.annotated for example in self.examples], np.float32)
        self._indices = cache(self._indices_of)
        self._sentences = np.stack([self.reader.sentence_vector(text) for text in self.texts])
        if self.reader.inputs.token_vectors:
            rows = [self.reader.token_vectors(text).astype(np.float16) for text in self.texts]
            self._tokens = np.vstack([*rows, np.zeros_like(rows[0][:1])])

    def __iter__(self) -> Iterator[dict[str, Array]]:
        size = self.settings.schedule.size_of_batch(self._real)
        real = np.tile(np.arange(self._real), -(-_SHORTEST_PASS // self._real))
        made_up = np.arange(self._real, len(self.examples))
        answering = np.flatnonzero(
            [bool(self.histories.questions_for(one)) for one in self.examples]
        )
        extra = min(round(self.settings.histories.answer * len(real)), 5 * len(answering))
        while True:
            noise = self.random.choice(made_up, round(self.settings.variation.noise * len(real)))
            answers = self.random.choice(answering, extra)
            chosen = np.concatenate([answers, real, noise])
            varied = self.variations.vary(chosen)
            starts = np.cumsum(varied.lengths) - varied.lengths
            groups = list(self._by_length(varied.lengths, size))
            for index in self.random.permutation(len(groups)):
                rows = groups[index]
                yield self._batch(
                    chosen[rows], rows < extra, starts[rows], varied.lengths[rows], varied
                )

    def _by_length(self, lengths: Array, size: int) -> Iterator[Array]:
        """Groups of about one length, which need little padding."""
        order = np.argsort(lengths + self.random.normal(0, 0.5, len(lengths)))
        for rows in np.array_split(order, max(1, len(order) // size)):
            while len(rows):
                room = max(1, _MOST_PIECES // lengths[rows].max())
                yield rows[-room:]
                rows = rows[:-room]

    def _batch(
        self, chosen: Array, asked: Array, starts: Array, lengths: Array, varied: Pass
    ) -> dict[str, Array]:
        taken = ranges(starts, lengths)
        owners = np.repeat(np.arange(len(chosen)), lengths)
        places = (taken - starts[owners]) * len(chosen) + owners

        def padded(values: Array, dtype: type) -> Array:
            grid: Array = np.zeros((lengths.max() * len(chosen), *values.shape[1:]), dtype)
            grid[places] = values
            return grid.reshape(-1, len(chosen), *values.shape[1:])

        ids, strengths, holders = self.variations.features(
            varied.pieces[taken], owners, varied.labels["tag"][taken]
        )
        batch = {
            "ids": ids,
            "strengths": strengths,
            "positions": places[holders],
            "lengths": lengths.astype(np.int32),
            "label": self.labels[chosen],
            "annotated": self._annotated[chosen],
            **{name: padded(labels[taken], np.int32) for name, labels in varied.labels.items()},
        }
        situations = [Situation()] * len(chosen)
        if self.reader.inputs.contexts:
            situations = [
                self.histories.asking_for(self.examples[i])
                if answer
                else self.histories.draw(self.examples[i], self.doubts[i])
                for i, answer in zip(chosen.tolist(), asked.tolist(), strict=True)
            ]
            batch["context"] = self._contexts(situations)
        for row in np.flatnonzero(batch["label"] == FROM_CONTEXT):
            batch["label"][row] = self.label_ids[situations[row].domain]
        if self.reader.inputs.token_vectors:
            batch["token_vectors"] = padded(self._tokens[varied.origins[taken]], np.float32)
        if self.reader.inputs.sentence_vectors:
            batch["sentence_vectors"] = reader_module.SENTENCE_NORM * self._sentences[chosen]
        return batch

    def _contexts(self, situations: Sequence[Situation]) -> Array:
        """In service the previous turn is a prediction, so it is sometimes shared with a wrong one."""
        contexts = np.zeros((len(situations), len(self.reader.inputs.contexts) + 1), np.float32)
        right = np.array([self._indices(now) for now in situations])
        contexts[np.arange(len(right))[:, None], right] = 1
        unsure = self.random.random(len(right)) < self.settings.histories.mistaken
        rows = np.flatnonzero(unsure & (right[:, :2] >= 0).any(axis=1))[:, None]
        if len(rows):
            wrong = np.array([self._indices(self.histories.any())[:2] for _ in rows])
            # With this density, a label that has a share p is the right one p of the time.
            missed = 1 - self.random.random(rows.shape) ** 0.5
            contexts[rows, right[rows[:, 0], :2]] -= missed
            contexts[rows, wrong] += missed
        return contexts[:, :-1]

    def _indices_of(self, now: Situation) -> list[int]:
        parts = ("intent", "domain", "action", "slot")
        return [self.reader.context_index(part, getattr(now, part)) for part in parts]
