"""The bot's annotated values, for the variations that put one into another sentence."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import permutations
from random import Random

from rasa_joint_slu.data.frames import Entity, Example
from rasa_joint_slu.training.languages import Language

# Longer values are free text, which may hold any words, and which nobody lists or turns down.
_FREE_TEXT = 3.0
_SHARED_VALUES, _SHARED_WORDS = 0.15, 0.35


class Values:
    def __init__(self, examples: Sequence[Example], language: Language) -> None:
        self._articles = set(language.articles)
        found: dict[str, list[tuple[Example, Entity]]] = defaultdict(list)
        for example in examples:
            for entity in example.entities:
                found[entity.type].append((example, entity))
        self.by_type = {
            kind: pairs
            for kind, pairs in found.items()
            if not is_free_text([one.text[e.start : e.end] for one, e in pairs[:50]])
        }
        self.holders = [pair for pairs in self.by_type.values() for pair in pairs]

    def phrase(self, kind: str, random: Random) -> tuple[str, Entity]:
        """A value of the type, at times with the article or preposition that it had."""
        example, entity = random.choice(self.by_type[kind])
        before = example.text[: entity.start].lower().split()[-1:]
        lead = f"{before[0]} " if set(before) & self._articles and random.random() < 0.6 else ""
        text = lead + example.text[entity.start : entity.end]
        return text, Entity(len(lead), len(text), kind)


def is_free_text(values: Sequence[str]) -> bool:
    words = sum(word.isalpha() for value in values[:50] for word in value.split())
    return words >= _FREE_TEXT * len(values[:50])


def kindred_types(examples: Sequence[Example]) -> list[tuple[str, str]]:
    """The pairs of types whose values are alike, as an origin's and a destination's are."""
    values: dict[str, Counter[str]] = defaultdict(Counter)
    words: dict[str, Counter[str]] = defaultdict(Counter)
    for example in examples:
        for entity in example.entities:
            typed = example.text[entity.start : entity.end].casefold()
            # A bare number may be anything, and says nothing of the values that are more.
            values[entity.type][entity.type if typed.isdigit() else re.sub(r"\d", "0", typed)] += 1
            words[entity.type].update(
                entity.type if one.isdigit() else one for one in typed.split()
            )
    return [
        (kind, other)
        for kind, other in permutations(sorted(values), 2)
        if _shared(values[kind], values[other]) >= _SHARED_VALUES
        or min(_shared(words[kind], words[other]), _shared(words[other], words[kind]))
        >= _SHARED_WORDS
    ]


def _shared(counts: Counter[str], others: Counter[str]) -> float:
    return sum(counts[one] for one in counts.keys() & others.keys()) / (counts.total() or 1)
