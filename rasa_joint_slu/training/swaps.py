"""Varies the training examples: swaps entity values, and adds punctuation.

All texts lie end to end in one table of tokens. An example is a list of segments of that table,
each an entity or the words between two, so a whole pass is varied in a few array operations.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice, pairwise
from typing import NamedTuple

import numpy as np

from rasa_joint_slu.data.frames import Array, Example, Vectors
from rasa_joint_slu.features.featurizer import Text
from rasa_joint_slu.features.grid import ranges, starts_of
from rasa_joint_slu.features.iob import aligned, tags_of
from rasa_joint_slu.features.tokens import Token, covering, is_unspaced
from rasa_joint_slu.models.segments import BEGINS, BETWEEN, GOES_ON
from rasa_joint_slu.settings import Variation
from rasa_joint_slu.training.values import kindred_types

_FIELDS = ("start", "size", "type", "role", "group", "intent", "cut")
_SEGMENT = np.dtype([(name, int) for name in _FIELDS])
_NO_ENTITY = (-1, 0, 0)
_BORROWED = 200


class Spares(NamedTuple):
    """What can be put into an example. Each value comes with its entity type."""

    listed: Sequence[tuple[str, Text]]
    invented: Sequence[tuple[str, Text]]
    marks: Sequence[Text]


class Swapped(NamedTuple):
    """Varied examples, end to end. All but `lengths` have an entry for each token."""

    lengths: Array
    tokens: Array
    origins: Array
    """The token of the unvaried example that each one stands for, or -1."""
    labels: Mapping[str, Array]


class Swaps:
    def __init__(
        self,
        examples: Sequence[Example],
        texts: Sequence[Text],
        own: int,
        spares: Spares,
        names: Mapping[str, Sequence[str]],
        rates: Variation,
        random: np.random.Generator,
    ) -> None:
        """The first `own` examples are the bot's.

        `names` has the entities' `type`, `role` and `group` names, in the network's order.
        """
        self._rates, self._random = rates, random
        self._index = {part: {name: i for i, name in enumerate(row)} for part, row in names.items()}
        self._intents: dict[str | bool, int] = {}
        self.table: list[Text] = []
        self._end = 0
        rows = [list(self._cut(*pair)) for pair in zip(examples, texts, strict=True)]
        self._segments: Array = np.array([segment for row in rows for segment in row], _SEGMENT)
        self._counts = np.array([len(row) for row in rows])
        annotated = self._segments[: self._counts[:own].sum()]
        self._annotated = annotated[annotated["type"] >= 0]
        self._borrowed = self._borrow(kindred_types(examples[:own]) if rates.swap else ())
        self._listed, self._invented = self._pool(spares.listed), self._pool(spares.invented)
        self._marks = [self._add(text) + len(text.tokens) - 1 for text in spares.marks]
        of_no_intent = self._segments["intent"] == self._intents.get(True, -1)
        self._chatter = self._segments[of_no_intent & (self._segments["size"] > 0)]

    def _add(self, text: Text) -> int:
        """Put a text into the table, and return where it starts."""
        self.table.append(text)
        self._end += len(text.tokens)
        return self._end - len(text.tokens)

    def _cut(self, example: Example, text: Text) -> Iterator[tuple[int, ...]]:
        start, index, size = self._add(text), self._index, len(text.tokens)
        # Of the texts without an intent, the annotated ones are noise. They go under True.
        intent = self._intents.setdefault(example.intent or example.annotated, len(self._intents))
        entities = {}
        edges = {0, size}
        for span, one in aligned(text.tokens, example.entities):
            role, group = index["role"][one.role or ""], index["group"][one.group or ""]
            entities[span.start] = index["type"][one.type], role, group
            edges |= {span.start, span.stop}
        cuts: dict[int, int] = {}
        for part, following in pairwise(example.intents):
            between = covering(text.tokens, part.end, following.start)
            cuts |= {between.start: BETWEEN, between.stop: BEGINS}
        yield start, 0, *_NO_ENTITY, intent, GOES_ON
        for first, stop in pairwise(sorted(edges | cuts.keys())):
            entity = entities.get(first, _NO_ENTITY)
            yield start + first, stop - first, *entity, intent, cuts.get(first, GOES_ON)
        yield start + size, 0, *_NO_ENTITY, intent, GOES_ON

    def _borrow(self, pairs: Iterable[tuple[str, str]]) -> Array:
        """For the first type of each pair, the values of the second."""
        types, rows = self._index["type"], [self._annotated[:0]]
        for kind, other in pairs:
            rows.append(self._annotated[self._annotated["type"] == types[other]][:_BORROWED])
            rows[-1]["type"] = types[kind]
        return np.concatenate(rows)

    def _pool(self, values: Sequence[tuple[str, Text]]) -> Array:
        types = self._index["type"]
        typed = [(types[name], text) for name, text in values if name in types]
        rows = [(self._add(text), len(text.tokens), kind, 0, 0, 0, 0) for kind, text in typed]
        return np.array(rows, _SEGMENT)

    def vary(self, chosen: Array) -> Swapped:
        counts = self._counts[chosen]
        old = self._segments[ranges(starts_of(self._counts)[chosen], counts)]
        new, rates = old.copy(), self._rates
        self._swap(new, self._annotated, rates.swap / 2)
        self._swap(new, self._annotated, rates.swap / 2, within_intent=True)
        self._swap(new, self._borrowed, rates.borrowed)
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
        cuts = np.where((offsets > 0) & (now["cut"] == BEGINS), GOES_ON, now["cut"])
        return Swapped(
            lengths=np.add.reduceat(sizes, 2 * starts_of(counts)),
            tokens=now["start"] + offsets,
            origins=was["start"] + np.minimum(offsets, was["size"] - 1),
            labels={"tag": tags, "role": now["role"], "group": now["group"], "cut": cuts},
        )

    def texts(self, swapped: Swapped) -> list[Text]:
        """The varied examples as they would be typed."""
        pieces = iter([self._typed[index] for index in swapped.tokens.tolist()])
        texts = []
        for length in swapped.lengths.tolist():
            string, tokens = "", []
            for space, typed in islice(pieces, length):
                string += space * bool(string) + typed
                tokens.append(Token(len(string) - len(typed), len(string), typed))
            texts.append(Text(string, tokens, (), Vectors()))
        return texts

    @cached_property
    def _typed(self) -> Sequence[tuple[str, str]]:
        """Each token of the table, after the space before it."""
        return [
            (
                " " * (not is_unspaced(word) if not at else tokens[at - 1].end < start),
                string[start:end],
            )
            for string, tokens, *_ in self.table
            for at, (start, end, word) in enumerate(tokens)
        ]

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
