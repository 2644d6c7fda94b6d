"""The named features of a piece. A name's first letter is its kind."""

import re
from collections.abc import Sequence
from functools import lru_cache

from rasa_joint_slu.text.pieces import Piece, is_unspaced, unaccented

WORD, GRAM, SHAPE, STYLE, MATCH = "wgsym"
UNKNOWN_WORD = WORD
TITLE, UPPER, SPACING = STYLES = [STYLE + name for name in ("title", "upper", "spacing")]
_DIGIT = re.compile(r"\d")
_LONGEST_WORD = 40


@lru_cache(maxsize=2**14)
def grams(word: str, longest: int) -> tuple[str, ...]:
    """The word's character n-grams, which let inflections and typos share what is learnt."""
    bare = _DIGIT.sub("0", unaccented(word[:_LONGEST_WORD]))
    marked = f"<{bare}>"
    found = [
        marked[start : start + size]
        for size in range(2, longest + 1)
        for start in range(len(marked) - size + 1)
    ]
    if len(bare) > 3:
        found.append(f"{bare[0]} {''.join(sorted(bare[1:]))}")  # survives swapped letters
    return tuple(GRAM + gram for gram in dict.fromkeys(found))


def shape(word: str) -> str:
    if word[0].isdigit():
        return SHAPE + _DIGIT.sub("0", word[:8])
    return SHAPE + ("letters" if word[0].isalpha() else "mark")


def match(label: str, inside: bool) -> str:
    """The piece begins, or goes on, a value that the gazetteer has under this label."""
    return f"{MATCH}{'BI'[inside]} {label}"


def styles(text: str, pieces: Sequence[Piece]) -> list[list[str]]:
    """How each piece was typed: its capitals, and spacing that is unusual for its script."""
    typed = [text[piece.start : piece.end] for piece in pieces]
    cased = [word for word in typed if word.lower() != word.upper()]
    # Capitals say nothing in a sentence where every word has one.
    telling = len(cased) < 3 or any(word.islower() for word in cased if len(word) > 2)
    found: list[list[str]] = [[] for _ in pieces]
    for index, word in enumerate(typed):
        if telling and word != word.lower():
            found[index].append(TITLE if word.istitle() else UPPER)
        if index and (pieces[index - 1].end == pieces[index].start) != is_unspaced(word):
            found[index].append(SPACING)
    return found
