"""The endless stream of training batches."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from rasa_joint_slu.context.stories import Situation
from rasa_joint_slu.frames import Array, Example
from rasa_joint_slu.models.balance import balanced
from rasa_joint_slu.models.drawn_contexts import DrawnContexts
from rasa_joint_slu.models.hiding import Hiding
from rasa_joint_slu.models.reader import Reader, Text
from rasa_joint_slu.models.variation import Pass, Variations, ranges, starts_of
from rasa_joint_slu.settings import Settings

_SHORTEST_PASS = 256
_PIECES_PER_EXAMPLE = 48

Labeller = Callable[[str | None, Situation], int]
"""The label of an example with this intent, when it is said in this situation."""


@dataclass
class Batches:
    examples: Sequence[Example]
    """The real ones, then those of no intent."""
    texts: Sequence[Text]
    label: Labeller
    reader: Reader
    variations: Variations
    hiding: Hiding
    contexts: DrawnContexts
    settings: Settings
    random: np.random.Generator

    def __post_init__(self) -> None:
        vectors = self.reader.vectors
        self._annotated = np.array([example.annotated for example in self.examples], np.float32)
        self._sentences = np.stack([vectors.sentence(text.vectors) for text in self.texts])
        if vectors.token_width:
            rows = [
                vectors.tokens(one.vectors, one.pieces).astype(np.float16) for one in self.texts
            ]
            self._tokens = np.vstack([*rows, np.zeros_like(rows[0][:1])])

    def __iter__(self) -> Iterator[dict[str, Array]]:
        settings, choose = self.settings, self.random.choice
        count = sum(example.intent is not None for example in self.examples)
        size = max(count, _SHORTEST_PASS)
        shares = balanced(
            [example.intent for example in self.examples[:count]], settings.schedule.balance
        )
        bounds = np.cumsum(shares) * size / count
        noise, answers = np.arange(count, len(self.examples)), self.contexts.answers
        noisy = round(settings.variation.noise * size)
        asked = min(round(settings.histories.answer * size), 5 * len(answers))
        while True:
            # Evenly spaced draws: each example comes as near to its share of the pass as can be.
            real = np.searchsorted(bounds[:-1], np.arange(size) + self.random.random())
            chosen = np.concatenate([choose(answers, asked), real, choose(noise, noisy)])
            varied = self.variations.vary(chosen)
            starts = starts_of(varied.lengths)
            shown = self.random.random(len(chosen)) >= settings.variation.vectors
            groups = list(self._by_length(varied.lengths, settings.schedule.size_of_batch(count)))
            for rows in (groups[index] for index in self.random.permutation(len(groups))):
                words = self._words(varied, starts[rows], varied.lengths[rows])
                batch = words | self._sentence_level(chosen[rows], rows < asked)
                for name in sorted(batch.keys() & {"token_vectors", "sentence_vectors"}):
                    batch[name] *= shown[rows, None]
                yield batch

    def _by_length(self, lengths: Array, size: int) -> Iterator[Array]:
        """Groups of about one length, which need little padding. Long texts go a few at a time."""
        order = np.argsort(lengths + self.random.normal(0, 0.5, len(lengths)))
        for rows in np.array_split(order, max(1, len(order) // size)):
            while len(rows):
                room = max(1, _PIECES_PER_EXAMPLE * size // lengths[rows].max())
                yield rows[-room:]
                rows = rows[:-room]

    def _words(self, varied: Pass, starts: Array, lengths: Array) -> dict[str, Array]:
        taken, size = ranges(starts, lengths), len(lengths)
        owners = np.repeat(np.arange(size), lengths)
        places = (taken - starts[owners]) * size + owners

        def padded(values: Array, dtype: type) -> Array:
            grid: Array = np.zeros((lengths.max() * size, *values.shape[1:]), dtype)
            grid[places] = values
            return grid.reshape(-1, size, *values.shape[1:])

        in_entity = varied.labels["tag"][taken] > 0
        ids, strengths, holders = self.hiding.features(varied.pieces[taken], owners, in_entity)
        batch = {name: padded(labels[taken], np.int32) for name, labels in varied.labels.items()}
        batch |= {"ids": ids, "strengths": strengths, "positions": places[holders]}
        batch["lengths"] = lengths.astype(np.int32)
        if self.reader.inputs.token_vectors:
            batch["token_vectors"] = padded(self._tokens[varied.origins[taken]], np.float32)
        return batch

    def _sentence_level(self, chosen: Array, asked: Array) -> dict[str, Array]:
        situations = self.contexts.situations(chosen, asked)
        intents = (self.examples[index].intent for index in chosen.tolist())
        labels = np.array(list(map(self.label, intents, situations)), np.int32)
        batch = {"label": labels, "annotated": self._annotated[chosen]}
        if self.reader.inputs.contexts:
            batch["context"] = self.contexts.vectors(situations)
        if self.reader.inputs.sentence_vectors:
            batch["sentence_vectors"] = self._sentences[chosen]
        return batch
