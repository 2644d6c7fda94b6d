"""Varies the training examples: swaps entity values, adds punctuation and hides words.

All texts lie end to end in one table of pieces. An example is a list of segments of that table,
each an entity or the words between two, so a whole pass is varied in a few array operations.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from rasa_joint_slu.frames import Array, Example, Vectors
from rasa_joint_slu.models.reader import Reader, Text
from rasa_joint_slu.settings import Variation
from rasa_joint_slu.text import features
from rasa_joint_slu.text.tags import aligned, tags_of

_MARKS = [*",.?!\"'():;-", "\N{SLIGHTLY SMILING FACE}", "\N{IDEOGRAPHIC FULL STOP}"]
_SEGMENT = np.dtype([(name, int) for name in ("start", "size", "type", "role", "group", "label")])


class Pass(NamedTuple):
    """Varied examples, end to end. All but `lengths` have an entry for each piece."""

    lengths: Array
    pieces: Array
    origins: Array
    """The piece of the unvaried example that each one stands for, or -1."""
    labels: Mapping[str, Array]


def ranges(starts: Array, sizes: Array) -> Array:
    """`range(start, start + size)` for each pair, end to end."""
    joined: Array = np.arange(sizes.sum()) + np.repeat(starts - (np.cumsum(sizes) - sizes), sizes)
    return joined


class Variations:
    def __init__(
        self,
        examples: Sequence[Example],
        texts: Sequence[Text],
        listed: Sequence[tuple[str, Text]],
        invented: Sequence[tuple[str, Text]],
        reader: Reader,
        counts: Array,
        names: Mapping[str, Sequence[str]],
        rates: Variation,
        random: np.random.Generator,
    ) -> None:
        """`names` has the entities' `type`, `role` and `group` names, in the network's order."""
        self._rates, self._random = rates, random
        index = {part: {name: i for i, name in enumerate(found)} for part, found in names.items()}
        values = [(index["type"][name], text) for name, text in listed if name in index["type"]]
        split_at = len(values)
        values += [(index["type"][name], text) for name, text in invented]
        marks = [reader.read(f"a{mark}", Vectors()) for mark in _MARKS]
        table = [*texts, *marks, *(text for _, text in values)]
        starts = np.cumsum([0, *(len(text.pieces) for text in table)])
        self._bags = reader.bags(table)
        self._bag_starts = np.cumsum(self._bags.sizes) - self._bags.sizes
        self._marks = starts[len(texts) : len(texts) + len(marks)] + 1

        intents: dict[str | None, int] = {}
        rows = []
        for example, text, start in zip(examples, texts, starts, strict=False):
            row, done = [], 0
            intent = intents.setdefault(example.intent, len(intents))
            for span, entity in aligned(text.pieces, example.entities):
                role, group = index["role"][entity.role or ""], index["group"][entity.group or ""]
                row.append((start + done, span.start - done, -1, 0, 0, intent))
                row.append(
                    (start + span.start, len(span), index["type"][entity.type], role, group, intent)
                )
                done = span.stop
            rows.append([*row, (start + done, len(text.pieces) - done, -1, 0, 0, intent)])
        self._segments = np.array([segment for row in rows for segment in row], _SEGMENT)
        self._counts = np.array([len(row) for row in rows])
        self._firsts = np.cumsum(self._counts) - self._counts
        self._annotated = self._segments[self._segments["type"] >= 0]
        value_starts = starts[len(texts) + len(marks) :]
        self._listed = np.array(
            [
                (at, len(text.pieces), kind, 0, 0, 0)
                for (kind, text), at in zip(values, value_starts, strict=False)
            ],
            _SEGMENT,
        )

        self._listed, self._invented = np.split(self._listed, [split_at])
        kinds = np.array([name[0] for name in reader.inputs.features])
        self._is_word = kinds == features.WORD
        self._dice = np.select([kinds == features.STYLE, kinds == features.MATCH], [1, 2], 0)
        self._hidden_below = np.select(
            [kinds == features.SHAPE, kinds == features.STYLE, kinds == features.MATCH],
            [0, rates.style, rates.match],
            rates.any_word + rates.rare_word / (rates.rare_word + np.maximum(counts, 1)),
        )

    def vary(self, chosen: Array) -> Pass:
        counts = self._counts[chosen]
        old = self._segments[ranges(self._firsts[chosen], counts)]
        new, rates = old.copy(), self._rates
        self._swap(new, self._annotated, rates.swap * (1 - rates.swap_within), by_label=False)
        self._swap(new, self._annotated, rates.swap * rates.swap_within, by_label=True)
        self._swap(new, self._invented, rates.invented, by_label=False)
        self._swap(new, self._listed, rates.swap, by_label=False)

        # A segment for a punctuation mark, most often empty, follows each of the others.
        marks = np.zeros_like(new)
        marks["start"], marks["type"] = self._random.choice(self._marks, len(new)), -1
        marks["size"] = self._random.random(len(new)) < rates.punctuation
        new, old = np.stack([new, marks], 1).ravel(), np.stack([old, np.zeros_like(old)], 1).ravel()
        sizes = new["size"]
        offsets = ranges(np.zeros_like(sizes), sizes)
        now, was = np.repeat(new, sizes), np.repeat(old, sizes)
        return Pass(
            lengths=np.add.reduceat(sizes, 2 * (np.cumsum(counts) - counts)),
            pieces=now["start"] + offsets,
            origins=was["start"] + np.minimum(offsets, was["size"] - 1),
            labels={
                "tag": tags_of(now["type"], offsets > 0),
                "role": now["role"],
                "group": now["group"],
            },
        )

    def _swap(self, segments: Array, pool: Array, rate: float, by_label: bool) -> None:
        """Give some entities another value of their type. Their roles stay with the wording."""

        def kind(rows: Array) -> Array:
            return np.asarray(rows["type"] * len(self._counts) + by_label * rows["label"])

        pool = pool[np.argsort(kind(pool), kind="stable")]
        first, last = (
            np.searchsorted(kind(pool), kind(segments), side) for side in ("left", "right")
        )
        swapped = (first < last) & (self._random.random(len(segments)) < rate)
        picks = pool[self._random.integers(first[swapped], last[swapped])]
        for field in ("start", "size"):
            segments[field][swapped] = picks[field]

    def features(self, pieces: Array, owners: Array, tags: Array) -> tuple[Array, Array, Array]:
        """The ids and strengths of the pieces' features, some hidden, and whose each one is.

        A piece's word and n-grams share one throw of the dice, so a rare word loses at once
        all that only it has, as an unknown word would. Styles and matches go example by example.
        """
        sizes = self._bags.sizes[pieces]
        entries = ranges(self._bag_starts[pieces], sizes)
        ids, holders = self._bags.ids[entries], np.repeat(np.arange(len(pieces)), sizes)
        dice = np.vstack(
            [self._random.random(len(pieces)), self._random.random((2, owners[-1] + 1))[:, owners]]
        )
        dice[0, tags > 0] /= self._rates.entity_boost
        hidden = dice[self._dice[ids], holders] < self._hidden_below[ids]
        # Outside entities, a common word that is hidden leaves a blank: it would never be unknown.
        rare = dice[0, holders] < self._hidden_below[ids] - self._rates.any_word
        kept = ~hidden | self._is_word[ids] & (rare | (tags[holders] > 0))
        hidden |= self._is_word[ids] & (dice[0, holders] > 1 - self._rates.typo)
        return (ids * ~hidden)[kept], self._bags.strengths[entries][kept], holders[kept]
