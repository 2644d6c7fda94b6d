"""The named features of a token. A name's first letter is its kind."""

import re
from collections.abc import Sequence
from functools import lru_cache

from rasa_joint_slu.features.tokens import Token, is_unspaced, unaccented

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
    """The token begins, or goes on, a value that the gazetteer has under this label."""
    return f"{MATCH}{'BI'[inside]} {label}"


def styles(text: str, tokens: Sequence[Token]) -> list[list[str]]:
    """How each token was typed: its capitals, and spacing that is unusual for its script."""
    typed = [text[token.start : token.end] for token in tokens]
    cased = [word for word in typed if word.lower() != word.upper()]
    # Capitals say nothing in a sentence where every word has one.
    telling = len(cased) < 3 or any(word.islower() for word in cased if len(word) > 2)
    found: list[list[str]] = [[] for _ in tokens]
    for index, word in enumerate(typed):
        if telling and word != word.lower():
            found[index].append(TITLE if word.istitle() else UPPER)
        if index and (tokens[index - 1].end == tokens[index].start) != is_unspaced(word):
            found[index].append(SPACING)
    return found
