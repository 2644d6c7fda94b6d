"""Finds the values that a bot knows: from lookups, synonyms, regexes and its own examples."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.frames import Example, Glossary
from rasa_joint_slu.text.pieces import Piece, covering, key, split, unaccented
from rasa_joint_slu.text.tags import aligned

# A label is one of these, a colon and a name. Where the name is an entity type, so are the values.
LISTED, PATTERN, SEEN = "list", "regex", "seen"
_ANY_SYNONYM = f"{LISTED}:"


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
        """Take the keys of the values, and the regexes, under their labels."""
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

    def find(self, text: str, pieces: Sequence[Piece]) -> list[Match]:
        """Each label's longest matches, from left to right."""
        found = [*self._find_values(pieces), *self._find_patterns(text, pieces)]
        matches: list[Match] = []
        taken: dict[str, int] = {}
        for match in sorted(found, key=lambda match: (match.span.start, -len(match.span))):
            if match.span.start >= taken.get(match.label, 0):
                taken[match.label] = match.span.stop
                matches.append(match)
        return matches

    def _find_values(self, pieces: Sequence[Piece]) -> Iterator[Match]:
        words = [unaccented(piece.word) for piece in pieces]
        for first, word in enumerate(words):
            for length in self._lengths.get(word, ()):
                if first + length <= len(words):
                    for label in self._labels.get(" ".join(words[first : first + length]), ()):
                        yield Match(range(first, first + length), label)

    def _find_patterns(self, text: str, pieces: Sequence[Piece]) -> Iterator[Match]:
        for label, pattern in self._regexes:
            for match in pattern.finditer(text):
                start, end = match.span()
                span = covering(pieces, start, end)
                if span and pieces[span[0]].start >= start and pieces[span[-1]].end <= end:
                    yield Match(span, label)


def _compile(label: str, source: str) -> re.Pattern[str]:
    try:
        return re.compile(source, re.IGNORECASE)
    except re.error as error:
        raise JointSluError(
            f"The regex '{label.partition(':')[2]}' has the pattern '{source}', which is not "
            f"valid: {error}. Correct it in the NLU data, or remove it."
        ) from error


def annotated_values(example: Example, pieces: Sequence[Piece]) -> set[tuple[str, str]]:
    """The type and the key of each of the example's entities."""
    spans = aligned(pieces, example.entities)
    return {(entity.type, key(pieces[span.start : span.stop])) for span, entity in spans}


def build_gazetteer(
    examples: Sequence[Example], pieces: Sequence[Sequence[Piece]], glossary: Glossary
) -> Gazetteer:
    """File each lookup, regex and synonym under the entity type that it belongs to."""
    seen: dict[str, set[str]] = defaultdict(set)
    for example, row in zip(examples, pieces, strict=True):
        for kind, value in annotated_values(example, row):
            seen[kind].add(value)
    named = Gazetteer(
        {f"{LISTED}:{name}": _keys(values) for name, values in glossary.lookups.items()},
        {f"{PATTERN}:{name}": sources for name, sources in glossary.regexes.items()},
    )
    labels = _typed_labels(named, examples, pieces, sorted(seen))
    values = defaultdict(set, {f"{SEEN}:{kind}": keys for kind, keys in seen.items()})
    patterns: dict[str, list[str]] = defaultdict(list)
    for label, keys in named.values.items():
        values[labels[label]].update(keys)
    for label, sources in named.patterns.items():
        patterns[labels[label]].extend(sources)

    families: dict[str, list[str]] = defaultdict(list)
    for spelling, value in sorted(glossary.synonyms.items()):
        families[value].append(spelling)
    for value, spellings in families.items():
        family = set(_keys([value, *spellings]))
        values[_ANY_SYNONYM] |= family
        for kind, known in seen.items():
            if family & known or family & values.get(f"{LISTED}:{kind}", set()):
                values[f"{LISTED}:{kind}"] |= family
    return Gazetteer({label: sorted(values[label]) for label in sorted(values)}, dict(patterns))


def _keys(values: Sequence[str]) -> list[str]:
    return [found for value in values if (found := key(split(value)))]


def _typed_labels(
    named: Gazetteer,
    examples: Sequence[Example],
    pieces: Sequence[Sequence[Piece]],
    types: Sequence[str],
) -> dict[str, str]:
    """Rename a list like `cities` after the type that most of its matches are annotated with."""
    labels = {label: label for label in [*named.values, *named.patterns]}
    if not labels:
        return labels
    votes: dict[str, Counter[str | None]] = defaultdict(Counter)
    for example, row in zip(examples, pieces, strict=True):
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
