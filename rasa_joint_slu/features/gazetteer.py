"""Finds the values that a bot knows: from lookups, synonyms, regexes and its own examples."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from rasa_joint_slu.data.dataset import Dataset
from rasa_joint_slu.data.frames import MAX_CHARACTERS, Example, Glossary
from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.features.common_words import common_words
from rasa_joint_slu.features.iob import aligned
from rasa_joint_slu.features.tokens import Token, covering, key, split, unaccented

# A label is one of these, a colon and a name. Where the name is an entity type, so are the values.
LISTED, PATTERN, SEEN = "list", "regex", "seen"
_ANY_SYNONYM = f"{LISTED}:"
# A class of the language's words, such as its numbers.
WORD_CLASS = "word:any "
NEGATOR = f"{WORD_CLASS}negators"


class Match(NamedTuple):
    span: range
    label: str

    @property
    def source(self) -> str:
        return self.label.partition(":")[0]

    @property
    def name(self) -> str:
        return self.label.partition(":")[2]


class Gazetteer:
    def __init__(
        self, values: Mapping[str, Sequence[str]], patterns: Mapping[str, Sequence[str]]
    ) -> None:
        """Take the keys of the values, and the regexes, under their labels.

        A key in capitals is a code that spells a common word. It matches only in capitals.
        """
        self.values, self.patterns = values, patterns
        self._labels: dict[str, list[str]] = {}
        self._lengths: dict[str, set[int]] = {}
        for label, keys in values.items():
            for value in keys:
                self._labels.setdefault(value, []).append(label)
                self._lengths.setdefault(value.partition(" ")[0], set()).add(value.count(" ") + 1)
        self._regexes = [
            (label, _compile(label, source))
            for label, sources in patterns.items()
            for source in sources
        ]

    def find(self, text: str, tokens: Sequence[Token]) -> list[Match]:
        """Each label's longest matches, from left to right."""
        found = [*self._find_values(text, tokens), *self._find_patterns(text, tokens)]
        matches: list[Match] = []
        taken: dict[str, int] = {}
        for match in sorted(found, key=lambda match: (match.span.start, -len(match.span))):
            if match.span.start >= taken.get(match.label, 0):
                taken[match.label] = match.span.stop
                matches.append(match)
        return matches

    def _find_values(self, text: str, tokens: Sequence[Token]) -> Iterator[Match]:
        words = [unaccented(token.word) for token in tokens]
        shouted = text.isupper() and sum(map(str.isalpha, words)) > 2
        for first, word in enumerate(words):
            for length in self._lengths.get(word, ()):
                if first + length <= len(words) and (length > 1 or not _is_clitic(tokens, first)):
                    for label in self._labels.get(" ".join(words[first : first + length]), ()):
                        yield Match(range(first, first + length), label)
            if not shouted and text[tokens[first].start : tokens[first].end].isupper():
                for label in self._labels.get(word.upper(), ()):
                    yield Match(range(first, first + 1), label)

    def _find_patterns(self, text: str, tokens: Sequence[Token]) -> Iterator[Match]:
        for label, pattern in self._regexes:
            for match in pattern.finditer(text):
                start, end = match.span()
                span = covering(tokens, start, end)
                if span and tokens[span[0]].start >= start and tokens[span[-1]].end <= end:
                    yield Match(span, label)


def _is_clitic(tokens: Sequence[Token], at: int) -> bool:
    """Whether the token is the end of "I'm" or "it's", and so neither of the sizes M and S."""
    if at < 2 or len(tokens[at].word) > 2 or tokens[at - 1].word != "'":
        return False
    return tokens[at - 2].end + 1 == tokens[at].start and tokens[at - 2].word.isalpha()


def _compile(label: str, source: str) -> re.Pattern[str]:
    try:
        return re.compile(source, re.IGNORECASE)
    except re.error as error:
        raise JointSluError(
            f"The regex '{label.partition(':')[2]}' has the pattern '{source}', which is not "
            f"valid: {error}. Correct it in the NLU data, or remove it."
        ) from error


def annotated_values(example: Example, tokens: Sequence[Token]) -> set[tuple[str, str]]:
    """The type and the key of each of the example's entities."""
    spans = aligned(tokens, example.entities)
    return {(entity.type, key(tokens[span.start : span.stop])) for span, entity in spans}


Spellings = dict[str, list[str]]
"""By key, the ways that a value is written."""


class KnownValues(NamedTuple):
    """A bot's values and regexes, under their labels."""

    values: Mapping[str, Spellings]
    patterns: Mapping[str, Sequence[str]]
    types: Sequence[str]
    """Those that the examples are annotated with."""
    plain_words: Collection[str]
    """The common words of the language, and those that the examples use outside entities."""

    def of_type(self, kind: str) -> Spellings:
        """The listed spellings come first."""
        listed, seen = (self.values.get(f"{source}:{kind}", {}) for source in (LISTED, SEEN))
        return {one: listed.get(one, []) + seen.get(one, []) for one in listed | seen}

    def spellings(self, label: str) -> set[str]:
        return {one for found in self.values.get(label, {}).values() for one in found}

    def with_commas(self, kind: str) -> list[str]:
        """The keys of listed values such as "Paris, Texas"."""
        return [one for one in self.values.get(f"{LISTED}:{kind}", ()) if "," in one]

    def codes(self, kind: str) -> set[str]:
        """The keys of values that spell a plain word, and are only ever written in capitals."""
        values = self.of_type(kind)
        return {
            one for one in values.keys() & self.plain_words if all(map(str.isupper, values[one]))
        }

    def unannotated_codes(self, kind: str) -> list[str]:
        return sorted(self.codes(kind).difference(self.values[f"{SEEN}:{kind}"]))

    def untyped(self) -> list[str]:
        """The labels of the lookups and regexes that belong to no entity type."""
        labels = [label for label in [*self.values, *self.patterns] if label != _ANY_SYNONYM]
        return [label for label in labels if label.partition(":")[2] not in self.types]

    def gazetteer(self) -> Gazetteer:
        keys = {}
        for label in sorted(self.values):
            codes = self.codes(label.partition(":")[2])
            keys[label] = sorted(one.upper() if one in codes else one for one in self.values[label])
        return Gazetteer(keys, self.patterns)


def build_gazetteer(
    examples: Sequence[Example],
    tokens: Sequence[Sequence[Token]],
    glossary: Glossary,
    language: str = "en",
) -> Gazetteer:
    return _known_values(examples, tokens, glossary, language).gazetteer()


def known_values(bot: Dataset) -> KnownValues:
    tokens = [split(example.text[:MAX_CHARACTERS]) for example in bot.examples]
    return _known_values(bot.examples, tokens, bot.glossary, bot.language)


def _known_values(
    examples: Sequence[Example],
    tokens: Sequence[Sequence[Token]],
    glossary: Glossary,
    language: str,
) -> KnownValues:
    """File each lookup, regex and synonym under the entity type that it belongs to."""
    seen: dict[str, set[str]] = defaultdict(set)
    plain_words = common_words(language)
    for example, row in zip(examples, tokens, strict=True):
        outside = set(range(len(row))) if example.annotated else set()
        for span, entity in aligned(row, example.entities):
            seen[entity.type].add(example.text[row[span[0]].start : row[span[-1]].end])
            outside.difference_update(span)
        plain_words.update(
            unaccented(row[at].word)
            for at in outside
            if example.text[row[at].start].islower() and not _is_clitic(row, at)
        )
    named = KnownValues(
        {f"{LISTED}:{name}": _keyed(values) for name, values in glossary.lookups.items()},
        {f"{PATTERN}:{name}": sources for name, sources in glossary.regexes.items()},
        sorted(seen),
        plain_words,
    )
    labels = _typed_labels(named.gazetteer(), examples, tokens, named.types)
    values = {f"{SEEN}:{kind}": _keyed(sorted(seen[kind])) for kind in named.types}
    patterns: dict[str, list[str]] = defaultdict(list)
    for label, spellings in named.values.items():
        _merge(values, labels[label], spellings)
    for label, sources in named.patterns.items():
        patterns[labels[label]].extend(sources)
    known = named._replace(values=values, patterns=dict(patterns))
    for label, family in list(_synonym_families(glossary.synonyms, known)):
        _merge(values, label, family)
    return known


def _synonym_families(
    synonyms: Mapping[str, str], known: KnownValues
) -> Iterator[tuple[str, Spellings]]:
    """Each value with its synonyms, for every type that has one of them."""
    families: dict[str, list[str]] = defaultdict(list)
    for spelling, value in sorted(synonyms.items()):
        families[value].append(spelling)
    owners: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for kind in known.types if families else ():
        for shared, spellings in known.of_type(kind).items():
            owners[shared] += [(kind, one.lower()) for one in spellings]
    for value, spellings in families.items():
        family = _keyed([value, *spellings])
        alike = [owner for shared in family for owner in owners.get(shared, ())]
        # The flower "rose" does not take in the family of "rosé", if a drink has that very word.
        lower = {one.lower() for one in (value, *spellings)}
        same = [owner for owner in alike if owner[1] in lower]
        yield _ANY_SYNONYM, family
        yield from ((f"{LISTED}:{kind}", family) for kind in dict(same or alike))


def _keyed(values: Iterable[str]) -> Spellings:
    spellings: Spellings = defaultdict(list)
    for value in values:
        if found := key(split(value)):
            spellings[found].append(value)
    return dict(spellings)


def _merge(values: dict[str, Spellings], label: str, more: Spellings) -> None:
    spellings = values.setdefault(label, {})
    for shared, found in more.items():
        spellings[shared] = spellings.get(shared, []) + found


def _typed_labels(
    named: Gazetteer,
    examples: Sequence[Example],
    tokens: Sequence[Sequence[Token]],
    types: Sequence[str],
) -> dict[str, str]:
    """Rename a list like `cities` after the type that most of its matches are annotated with."""
    labels = {label: label for label in [*named.values, *named.patterns]}
    if not labels:
        return labels
    votes: dict[str, Counter[str | None]] = defaultdict(Counter)
    for example, row in zip(examples, tokens, strict=True):
        annotated = {span: entity.type for span, entity in aligned(row, example.entities)}
        for match in named.find(example.text, row):
            votes[match.label][annotated.get(match.span)] += 1
    by_name = {kind.casefold(): kind for kind in types}
    for label in labels:
        source, _, name = label.partition(":")
        majority = [kind for kind, n in votes[label].items() if 2 * n > votes[label].total()]
        if name not in types and (kind := by_name.get(name.casefold(), next(iter(majority), None))):
            labels[label] = f"{source}:{kind}"
    return labels
