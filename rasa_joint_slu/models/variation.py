"""Varies the training examples: swaps entity values, and adds punctuation.

All texts lie end to end in one table of pieces. An example is a list of segments of that table,
each an entity or the words between two, so a whole pass is varied in a few array operations.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from rasa_joint_slu.frames import Array, Example
from rasa_joint_slu.models.reader import Text
from rasa_joint_slu.settings import Variation
from rasa_joint_slu.text.tags import aligned, tags_of

_FIELDS = ("start", "size", "type", "role", "group", "intent")
_SEGMENT = np.dtype([(name, int) for name in _FIELDS])
_NO_ENTITY = (-1, 0, 0)


class Spares(NamedTuple):
    """What can be put into an example. Each value comes with its entity type."""

    listed: Sequence[tuple[str, Text]]
    invented: Sequence[tuple[str, Text]]
    marks: Sequence[Text]


class Pass(NamedTuple):
    """Varied examples, end to end. All but `lengths` have an entry for each piece."""

    lengths: Array
    pieces: Array
    origins: Array
    """The piece of the unvaried example that each one stands for, or -1."""
    labels: Mapping[str, Array]


def ranges(starts: Array, sizes: Array) -> Array:
    """`range(start, start + size)` for each pair, end to end."""
    joined: Array = np.arange(sizes.sum()) + np.repeat(starts - starts_of(sizes), sizes)
    return joined


def starts_of(sizes: Array) -> Array:
    """Where each of these runs starts, when they lie end to end."""
    starts: Array = np.cumsum(sizes) - sizes
    return starts


class Variations:
    def __init__(
        self,
        examples: Sequence[Example],
        texts: Sequence[Text],
        spares: Spares,
        names: Mapping[str, Sequence[str]],
        rates: Variation,
        random: np.random.Generator,
    ) -> None:
        """`names` has the entities' `type`, `role` and `group` names, in the network's order."""
        self._rates, self._random = rates, random
        self._index = {part: {name: i for i, name in enumerate(row)} for part, row in names.items()}
        self._intents: dict[str | None, int] = {}
        self.table: list[Text] = []
        self._end = 0
        rows = [list(self._cut(*pair)) for pair in zip(examples, texts, strict=True)]
        self._segments: Array = np.array([segment for row in rows for segment in row], _SEGMENT)
        self._counts = np.array([len(row) for row in rows])
        self._annotated = self._segments[self._segments["type"] >= 0]
        self._listed, self._invented = self._pool(spares.listed), self._pool(spares.invented)
        self._marks = [self._add(text) + len(text.pieces) - 1 for text in spares.marks]
        of_no_intent = self._segments["intent"] == self._intents.get(None, -1)
        self._chatter = self._segments[of_no_intent & (self._segments["size"] > 0)]

    def _add(self, text: Text) -> int:
        """Put a text into the table, and return where it starts."""
        self.table.append(text)
        self._end += len(text.pieces)
        return self._end - len(text.pieces)

    def _cut(self, example: Example, text: Text) -> Iterator[tuple[int, ...]]:
        start, done, index = self._add(text), 0, self._index
        intent = self._intents.setdefault(example.intent, len(self._intents))
        yield start, 0, *_NO_ENTITY, intent
        for span, entity in aligned(text.pieces, example.entities):
            role, group = index["role"][entity.role or ""], index["group"][entity.group or ""]
            yield start + done, span.start - done, *_NO_ENTITY, intent
            yield start + span.start, len(span), index["type"][entity.type], role, group, intent
            done = span.stop
        yield start + done, len(text.pieces) - done, *_NO_ENTITY, intent

    def _pool(self, values: Sequence[tuple[str, Text]]) -> Array:
        types = self._index["type"]
        typed = [(types[name], text) for name, text in values if name in types]
        rows = [(self._add(text), len(text.pieces), kind, 0, 0, 0) for kind, text in typed]
        return np.array(rows, _SEGMENT)

    def vary(self, chosen: Array) -> Pass:
        counts = self._counts[chosen]
        old = self._segments[ranges(starts_of(self._counts)[chosen], counts)]
        new, rates = old.copy(), self._rates
        self._swap(new, self._annotated, rates.swap / 2)
        self._swap(new, self._annotated, rates.swap / 2, within_intent=True)
        self._swap(new, self._invented, rates.invented)
        self._swap(new, self._listed, rates.swap)

        # A segment for a punctuation mark or, at the ends, for chatter follows each of the others.
        marks = np.zeros_like(new)
        marks["start"], marks["type"] = self._random.choice(self._marks, len(new)), -1
        marks["size"] = self._random.random(len(new)) < rates.punctuation
        ends = np.append(starts_of(counts), np.cumsum(counts) - 1)
        if rates.chatter and len(self._chatter):
            ends = ends[self._random.random(len(ends)) < rates.chatter]
            marks[ends] = self._random.choice(self._chatter, len(ends))
        new, old = np.stack([new, marks], 1).ravel(), np.stack([old, np.zeros_like(old)], 1).ravel()
        sizes = new["size"]
        offsets = ranges(np.zeros_like(sizes), sizes)
        now, was = np.repeat(new, sizes), np.repeat(old, sizes)
        tags = tags_of(now["type"], offsets > 0)
        return Pass(
            lengths=np.add.reduceat(sizes, 2 * starts_of(counts)),
            pieces=now["start"] + offsets,
            origins=was["start"] + np.minimum(offsets, was["size"] - 1),
            labels={"tag": tags, "role": now["role"], "group": now["group"]},
        )

    def _swap(self, segments: Array, pool: Array, rate: float, within_intent: bool = False) -> None:
        """Give some entities another value of their type. Their roles stay with the wording."""
        wanted, offered = (
            rows["type"] * len(self._intents) + within_intent * rows["intent"]
            for rows in (segments, pool)
        )
        order = np.argsort(offered, kind="stable")
        first = np.searchsorted(offered[order], wanted, "left")
        last = np.searchsorted(offered[order], wanted, "right")
        swapped = (first < last) & (self._random.random(len(segments)) < rate)
        picks = pool[order[self._random.integers(first[swapped], last[swapped])]]
        for field in ("start", "size"):
            segments[field][swapped] = picks[field]
