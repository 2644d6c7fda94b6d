"""From the entities that were found to their values."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from itertools import groupby
from typing import Any, NamedTuple

from rasa_joint_slu.data.dataset import Dataset
from rasa_joint_slu.data.frames import Entity
from rasa_joint_slu.features.featurizer import Text
from rasa_joint_slu.features.gazetteer import LISTED, PATTERN, Match, known_values
from rasa_joint_slu.features.spelling import NearMatch, Odds, Speller
from rasa_joint_slu.features.tokens import Token, key, split, unaccented
from rasa_joint_slu.models.synonyms import Synonyms

CommaRule = Callable[[str], bool | None]
"""Whether commas part the values of a type. None: only between known values."""

_COMMAS = {",", "\N{IDEOGRAPHIC COMMA}", "\N{ARABIC COMMA}"}


class Valued(NamedTuple):
    entity: Entity
    value: str
    pinned: str | None = None
    """Where `EntitySynonymMapper` would get it wrong, the value that is due after it."""


class EntityValues:
    def __init__(self, state: Mapping[str, Any]) -> None:
        self._state = state
        self._synonyms = Synonyms(**state["synonyms"])
        self._known: Mapping[str, Mapping[str, str]] = state["known"]
        self._spellers = {kind: Speller(self._known[kind]) for kind in state["fuzzy"]}
        self._real_words = set(state["real_words"])

    @classmethod
    def fit(cls, bot: Dataset) -> "EntityValues":
        known = known_values(bot)
        by_type = {kind: known.of_type(kind) for kind in known.types}
        fuzzy = [kind for kind in known.types if kind in bot.glossary.fuzzy]
        keys = (one for values in known.values.values() for one in values) if fuzzy else ()
        real_words = {one for one in keys if one.isalpha()} | set(
            known.plain_words if fuzzy else ()
        )
        return cls(
            {
                "synonyms": asdict(Synonyms.fit(bot.glossary.synonyms, known)),
                "known": {
                    kind: {one: spellings[0] for one, spellings in values.items()}
                    for kind, values in by_type.items()
                },
                "patterns": {kind: known.patterns.get(f"{PATTERN}:{kind}", []) for kind in by_type},
                "listed": {kind: known.with_commas(kind) for kind in by_type},
                "codes": {kind: known.unannotated_codes(kind) for kind in by_type},
                "fuzzy": fuzzy,
                "real_words": sorted(real_words),
            }
        )

    def state(self) -> Mapping[str, Any]:
        return self._state

    def with_near_matches(self, text: Text) -> Text:
        """The text, with each likely misspelling of a fuzzy type's value as a listed value."""
        matches = list(text.matches)
        for kind in self._spellers:
            label = f"{LISTED}:{kind}"
            near = [one for one in self._near(text.tokens, kind) if one.odds is Odds.GOOD]
            for span, *_ in sorted(near, key=lambda one: -len(one.span)):
                rivals = [one for one in matches if one.name == kind and _overlap(one.span, span)]
                if all(len(one.span) < len(span) for one in rivals):
                    matches = [one for one in matches if one not in rivals] + [Match(span, label)]
        return text._replace(matches=matches)

    def read(
        self, string: str, entities: Iterable[Entity], commas: CommaRule = lambda _: None
    ) -> list[Valued]:
        """Each entity with its value. A list becomes one entity for each of its items."""
        valued = []
        for whole in entities:
            for entity in self._items(string, whole, commas(whole.type)):
                typed = string[entity.start : entity.end]
                if not self._is_plain_word(typed, entity.type, string):
                    value = self._value(typed, entity.type)
                    valued.append(Valued(entity, value, self._synonyms.pinned(value, entity.type)))
        return valued

    def _items(self, string: str, entity: Entity, at_commas: bool | None) -> list[Entity]:
        tokens = split(string[entity.start : entity.end])
        if at_commas is False or all(token.word not in _COMMAS for token in tokens):
            return [entity]
        runs = (
            list(run) for comma, run in groupby(tokens, lambda t: t.word in _COMMAS) if not comma
        )
        items = [
            replace(entity, start=entity.start + run[0].start, end=entity.start + run[-1].end)
            for run in runs
        ]
        is_list = at_commas or (
            key(tokens) not in self._state["listed"].get(entity.type, ())
            and all(self._is_known(string[one.start : one.end], one.type) for one in items)
        )
        return items if items and is_list else [entity]

    def _is_known(self, typed: str, kind: str) -> bool:
        patterns = self._state["patterns"].get(kind, ())
        return (
            key(split(typed)) in self._known.get(kind, ())
            or any(re.fullmatch(pattern, typed, re.IGNORECASE) for pattern in patterns)
            or self._corrected(typed, kind) is not None
        )

    def _is_plain_word(self, typed: str, kind: str, string: str) -> bool:
        """Whether it is the "it" of "ship it", and not the code `IT`. Alone, it is an answer."""
        return (
            typed.lower() in self._state["codes"].get(kind, ())
            and not typed.isupper()
            and sum(token.word.isalnum() for token in split(string)) > 1
        )

    def _value(self, typed: str, kind: str) -> str:
        shared = key(split(typed))
        if shared in self._known.get(kind, ()):
            return self._synonyms.respelt(typed, kind)
        if any(shared in values for values in self._known.values()):
            return typed  # It is another type's value, so neither a slip nor this type's synonym.
        return self._corrected(typed, kind) or self._synonyms.respelt(typed, kind)

    def _corrected(self, typed: str, kind: str) -> str | None:
        if kind not in self._spellers:
            return None
        tokens = split(typed)
        near = (one.key for one in self._near(tokens, kind) if len(one.span) == len(tokens))
        meant = self._spellers[kind].respaced(key(tokens)) or next(near, None)
        return self._known[kind][meant] if meant else None

    def _near(self, tokens: Sequence[Token], kind: str) -> Iterator[NearMatch]:
        """For each run of tokens the nearest value, unless another one is as near."""
        by_span = defaultdict(list)
        words = [unaccented(token.word) for token in tokens]
        for match in self._spellers[kind].find(words, self._real_words):
            by_span[match.span].append(match)
        for matches in by_span.values():
            fewest = min(one.slips for one in matches)
            nearest = [one for one in matches if one.slips == fewest]
            best = max(nearest, key=lambda one: one.odds)
            meanings = {self._meaning(one.key, kind) for one in nearest}
            if len(meanings) == 1 and best.odds > Odds.POOR:
                yield best

    def _meaning(self, shared: str, kind: str) -> str:
        spelling = self._known[kind][shared]
        return self._synonyms.spellings.get(shared, {}).get(spelling, spelling)


def _overlap(one: range, other: range) -> bool:
    return one.start < other.stop and other.start < one.stop


def state_from_format_1(spellings: Mapping[str, Sequence[str]]) -> dict[str, Any]:
    """The state of a tagger that stored only `spellings`: by key, those of its synonyms."""
    # What they stand for was not stored, so those of one key count as one value.
    synonyms = Synonyms({one: dict.fromkeys(found, found[0]) for one, found in spellings.items()})
    nothing: dict[str, Any] = {"known": {}, "patterns": {}, "listed": {}, "codes": {}}
    return {"synonyms": asdict(synonyms), **nothing, "fuzzy": [], "real_words": []}
