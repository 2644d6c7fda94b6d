"""Splits text into words, numbers and marks, with offsets into the text as typed."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import regex

CLAUSE_ENDS = frozenset(",.;!?")
# These scripts put no space between words or, like Korean, none before a particle.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}ー\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_LETTER = rf"[\p{{L}}--{_UNSPACED}]"
_TOKEN = regex.compile(
    rf"""
      {_LETTER} (?: {_LETTER} | \p{{M}} | [\u00ad\u200c\u200d]+ (?={_LETTER}) )*
    | \d+ (?: [.,:] \d+ )* \p{{M}}*
    | (?! [\s\p{{Cc}}\p{{Cf}}] ) \X
    """,
    regex.VERBOSE | regex.VERSION1,
)
_NAME_WORD = regex.compile(r"\p{Lu}*[\p{Ll}\p{Lo}\p{M}]+|\p{Lu}+")
_INVISIBLE = regex.compile(r"[\p{Cf}\ufe00-\ufe0f]")
_TYPOGRAPHY = str.maketrans("\u2018\u2019\u201c\u201d\u201e\u2010\u2013\u2014", '\'\'"""---')
# The accents of Latin, Greek and Cyrillic, and Turkish's dotless i, which capitals hide.
_ACCENTS = dict.fromkeys(range(0x300, 0x370)) | {0x131: "i"}


class Token(NamedTuple):
    start: int
    end: int
    word: str
    """The token in one spelling, whatever its case and Unicode form."""


def split(text: str) -> list[Token]:
    return [Token(one.start(), one.end(), _spelling(one[0])) for one in _TOKEN.finditer(text)]


def has_tokens(text: str) -> bool:
    return bool(_TOKEN.search(text))


@lru_cache(maxsize=2**14)
def _spelling(typed: str) -> str:
    word = unicodedata.normalize("NFKC", typed).casefold().translate(_TYPOGRAPHY)
    return _INVISIBLE.sub("", word) or word


@lru_cache(maxsize=2**14)
def unaccented(word: str) -> str:
    bare = unicodedata.normalize("NFD", word).translate(_ACCENTS)
    return unicodedata.normalize("NFC", bare) or word


@lru_cache(maxsize=2**14)
def is_unspaced(word: str) -> bool:
    return bool(regex.match(_UNSPACED, word))


def name_words(name: str) -> list[str]:
    """The words of a label like `book_trip`, `BookTrip` or `greet+book_trip`."""
    return [word.lower() for word in _NAME_WORD.findall(name)]


def joined(words: Sequence[str]) -> str:
    return "".join(word if is_unspaced(word) else f" {word}" for word in words).strip()


def key(tokens: Sequence[Token]) -> str:
    """What two ways to type one value have in common."""
    return " ".join(unaccented(token.word) for token in tokens)


def covering(tokens: Sequence[Token], start: int, end: int) -> range:
    """The tokens that overlap the characters from `start` to `end`."""
    first = bisect_right(tokens, start, key=lambda token: token.end)
    return range(first, bisect_left(tokens, end, key=lambda token: token.start))
