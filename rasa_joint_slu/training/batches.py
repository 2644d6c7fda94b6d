"""The endless stream of training batches."""

from collections.abc import Iterator, Sequence

import numpy as np

from rasa_joint_slu.data.frames import Array, Example
from rasa_joint_slu.features.grid import Grid, ranges, starts_of
from rasa_joint_slu.settings import Settings
from rasa_joint_slu.training.contexts import DrawnContexts
from rasa_joint_slu.training.feature_dropout import FeatureDropout
from rasa_joint_slu.training.passes import Pass, Passes

_TOKENS_PER_EXAMPLE = 48


class Batches:
    def __init__(
        self,
        examples: Sequence[Example],
        labels: Array,
        passes: Passes,
        dropout: FeatureDropout,
        size: int,
        settings: Settings,
        random: np.random.Generator,
    ) -> None:
        self._labels, self._passes, self._dropout, self._size = labels, passes, dropout, size
        self._without_vectors, self._random = settings.variation.vectors, random
        self._annotated = np.array([example.annotated for example in examples], np.float32)

    def stream(self, allowed: Array, contexts: DrawnContexts) -> Iterator[dict[str, Array]]:
        """Batches of the `allowed` examples."""
        for one in self._passes:
            lengths = one.swapped.lengths
            starts = starts_of(lengths)
            shown = self._random.random(len(lengths)) >= self._without_vectors
            groups = list(self._by_length(np.flatnonzero(allowed[one.examples]), lengths))
            for rows in (groups[index] for index in self._random.permutation(len(groups))):
                chosen = one.examples[rows]
                batch = self._words(one, starts[rows], lengths[rows])
                batch |= {"label": self._labels[chosen], "annotated": self._annotated[chosen]}
                batch |= contexts.draw(chosen, one.asked[rows])
                if "sentence_vectors" in one.vectors:
                    batch["sentence_vectors"] = one.vectors["sentence_vectors"][rows]
                for name in one.vectors:
                    batch[name] *= shown[rows, None]
                yield batch

    def _by_length(self, taken: Array, lengths: Array) -> Iterator[Array]:
        """Groups of about one length, which need little padding. Long texts go a few at a time."""
        order = taken[np.argsort(lengths[taken] + self._random.normal(0, 0.5, len(taken)))]
        for rows in np.array_split(order, max(1, len(order) // self._size)):
            while len(rows):
                room = max(1, _TOKENS_PER_EXAMPLE * self._size // lengths[rows].max())
                yield rows[-room:]
                rows = rows[:-room]

    def _words(self, one: Pass, starts: Array, lengths: Array) -> dict[str, Array]:
        taken, grid, labels = ranges(starts, lengths), Grid(lengths), one.swapped.labels
        tokens, in_entity = one.swapped.tokens[taken], labels["tag"][taken] > 0
        batch = grid.bags(*self._dropout.features(tokens, grid.owners, in_entity))
        batch |= {name: grid.padded(values[taken], np.int32) for name, values in labels.items()}
        if "token_vectors" in one.vectors:
            batch["token_vectors"] = grid.padded(one.vectors["token_vectors"][taken], np.float32)
        return batch
