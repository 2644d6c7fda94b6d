"""Finds misspelt values among many, by comparing with few of them."""

import re
from collections import defaultdict
from collections.abc import Collection, Container, Iterator, Mapping, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise
from math import dist
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

# A word of this many letters may have one slip, and two. In a shorter one, a slip makes a new word.
_ONE_SLIP, _TWO_SLIPS = 4, 9
# Up to this length many real words are a letter apart, as "shirt" and "skirt" are.
_SHORT = 6
# Up to this many words are compared one by one.
_CROWD = 1000
_JOINTS = re.compile(r"[ '-]")
_KEYS = {
    letter: (row, column + row / 3)
    for row, letters in enumerate(("qwertyuiop", "asdfghjkl", "zxcvbnm"))
    for column, letter in enumerate(letters)
}


class Odds(IntEnum):
    """That typed words are a slip, and not other words that the bot has never seen."""

    POOR = 0
    FAIR = 1
    """Enough to correct an entity that was found."""
    GOOD = 2
    """Enough to suggest an entity."""


class NearMatch(NamedTuple):
    span: range
    key: str
    slips: int
    odds: Odds


class Speller:
    """The keys of one entity type's values. A slip adds, drops, changes or swaps letters."""

    def __init__(self, keys: Collection[str]) -> None:
        self._keys = keys
        self._beginnings = {
            " ".join(words[:stop])
            for words in map(str.split, keys)
            for stop in range(1, len(words))
        }
        self._run_together = {
            joined: key
            for key in keys
            if (joined := _JOINTS.sub("", key)) != key and joined.isalpha()
        }
        self._words = {word for key in keys for word in key.split()}
        words = [word for word in sorted(self._words) if word.isalpha()]
        self._indexes = [
            _Index({word: word for word in words if _slips(len(word)) == slips}, slips)
            for slips in (1, 2)
        ]

    def find(self, words: Sequence[str], real: Container[str]) -> Iterator[NearMatch]:
        """Each run of words that is near a value. A `real` word is never taken for a slip."""
        near = {
            word: list(self._near(word))
            for word in set(words)
            if word.isalpha() and word not in real and word not in self._words
        }
        for first in range(len(words)) if any(near.values()) else ():
            begun = [NearMatch(range(first, first), "", 0, Odds.GOOD)]
            for stop in range(first + 1, len(words) + 1):
                word = words[stop - 1]
                longer = [
                    NearMatch(
                        range(first, stop),
                        f"{one.key} {meant}".lstrip(),
                        one.slips + slips,
                        min(one.odds, odds),
                    )
                    for one in begun
                    for meant, slips, odds in near.get(word) or [(word, 0, Odds.GOOD)]
                ]
                yield from (one for one in longer if one.slips and one.key in self._keys)
                if not (begun := [one for one in longer if one.key in self._beginnings]):
                    break

    def respaced(self, key: str) -> str | None:
        """The value that differs only in spaces, hyphens and apostrophes."""
        joined = _JOINTS.sub("", key)
        return (
            joined if joined.isalpha() and joined in self._keys else self._run_together.get(joined)
        )

    def _near(self, typed: str) -> Iterator[tuple[str, int, Odds]]:
        if typed in self._run_together:
            yield self._run_together[typed], 1, Odds.GOOD
        for index in self._indexes:
            found = process.extract(
                typed,
                index.candidates(typed),
                scorer=OSA.distance,
                score_cutoff=index.slips,
                limit=None,
            )
            for word, slips in dict.fromkeys((word, int(slips)) for word, slips, _ in found):
                yield word, slips, _odds(typed, word)


class _Index:
    """Words by their pieces. With one piece more than slips, one piece is always typed right."""

    def __init__(self, words: Mapping[str, str], slips: int) -> None:
        """Take the words under what is left of them to tell them apart."""
        self.slips = slips
        rests: dict[tuple[int, int, str], dict[str, str]] = defaultdict(dict)
        for text, word in words.items():
            for start, stop in _pieces(len(text), slips):
                rests[len(text), start, text[start:stop]][text[:start] + text[stop:]] = word
        # A piece that many share, such as "strasse", leaves it to the rest of the word.
        self._by_piece = {
            piece: _Index(rest, slips)
            if len(rest) > _CROWD and piece[0] - len(piece[2]) > 2 * slips
            else list(rest.values())
            for piece, rest in rests.items()
        }

    def candidates(self, typed: str) -> list[str]:
        words = []
        for length in range(len(typed) - self.slips, len(typed) + self.slips + 1):
            for start, stop in _pieces(length, self.slips):
                at_end = len(typed) - length
                for shift in (0,) if not start else (at_end,) if stop == length else (-1, 0, 1):
                    first, last = start + shift, stop + shift
                    found = self._by_piece.get((length, start, typed[first:last]), [])
                    rest = typed[:first] + typed[last:]
                    words += found.candidates(rest) if isinstance(found, _Index) else found
        return words


def _odds(typed: str, word: str) -> Odds:
    if len(word) > _SHORT or sorted(word) == sorted(typed):
        return Odds.GOOD
    if word[0] != typed[0]:  # People seldom miss the first letter: "packet" is no "jacket".
        return Odds.POOR
    if len(typed) != len(word):
        return Odds.GOOD if len(typed) > _ONE_SLIP else Odds.FAIR
    hit, meant = next(pair for pair in zip(typed, word, strict=True) if pair[0] != pair[1])
    neighbours = {hit, meant} <= _KEYS.keys() and dist(_KEYS[hit], _KEYS[meant]) < 1.3
    return Odds.FAIR if neighbours or len(word) == _SHORT else Odds.POOR


def _slips(length: int) -> int:
    return (length >= _ONE_SLIP) + (length >= _TWO_SLIPS)


@lru_cache(maxsize=2**8)
def _pieces(length: int, slips: int) -> list[tuple[int, int]]:
    """A letter lies between each two, so that a swap spoils only one of them."""
    starts = [(length + 1) * index // (slips + 1) for index in range(slips + 2)]
    return [(start, stop - 1) for start, stop in pairwise(starts)]
