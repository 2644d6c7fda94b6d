"""Helps `EntitySynonymMapper`, which compares lower-case text and knows no entity types."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from unicodedata import normalize

from rasa_joint_slu.features.gazetteer import SEEN, KnownValues
from rasa_joint_slu.features.tokens import key, split


@dataclass(frozen=True)
class Synonyms:
    spellings: Mapping[str, Mapping[str, str]]
    """By key, each spelling with the value that it stands for."""
    lookalikes: Mapping[str, Mapping[str, Sequence[str]]] = field(default_factory=dict)
    """By type and key, the values that are no synonyms but share a key with one: rose and rosé."""
    homonyms: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By type, values in lower case that are another type's synonyms: turkey and Turkey."""

    @classmethod
    def fit(cls, synonyms: Mapping[str, str], known: KnownValues) -> "Synonyms":
        spellings: dict[str, dict[str, str]] = defaultdict(dict)
        for spelling, value in sorted(synonyms.items()):
            spellings[key(split(spelling))][spelling] = value
        annotated = {kind: known.spellings(f"{SEEN}:{kind}") for kind in known.types}
        anywhere = set().union(*annotated.values())
        lookalikes: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        homonyms: dict[str, list[str]] = defaultdict(list)
        for kind in known.types:
            for shared, own in known.of_type(kind).items():
                for value in (one for one in own if shared in spellings and one not in synonyms):
                    twins = [one for one in spellings[shared] if _lower(one) == _lower(value)]
                    if not twins:
                        lookalikes[kind][shared].append(_lower(value))
                    elif all(
                        twin in anywhere and annotated[kind].isdisjoint({twin, synonyms[twin]})
                        for twin in twins
                    ):
                        homonyms[kind].append(_lower(value))
        plain = {kind: dict(by_key) for kind, by_key in lookalikes.items()}
        return cls(dict(spellings), plain, dict(homonyms))

    def respelt(self, typed: str, kind: str) -> str:
        """As typed, unless it is plainly a synonym that the mapper knows by another spelling."""
        tokens = split(typed)
        known = self.spellings.get(key(tokens), {})
        lookalikes = self.lookalikes.get(kind, {}).get(key(tokens), ())
        if typed.lower() in map(str.lower, known) or _lower(typed) in lookalikes:
            return typed
        words = [token.word for token in tokens]
        accented_alike = [one for one in known if [token.word for token in split(one)] == words]
        meant = accented_alike or ([] if lookalikes else list(known))
        return meant[0] if len({known[one] for one in meant}) == 1 else typed

    def pinned(self, value: str, kind: str) -> str | None:
        """The right value, where only letter case tells it from the one that the mapper gives."""
        if _lower(value) in self.homonyms.get(kind, ()):
            return value
        known = self.spellings.get(key(split(value)), {})
        rivals = {meant for one, meant in known.items() if one.lower() == value.lower()}
        return known.get(value) if len(rivals) > 1 else None


def _lower(text: str) -> str:
    return normalize("NFC", text).lower()
