"""Faults in the examples' entity annotations."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rasa_joint_slu.data.frames import Entity
from rasa_joint_slu.diagnostics.findings import Finding, about
from rasa_joint_slu.diagnostics.sources import Source
from rasa_joint_slu.features.featurizer import Text
from rasa_joint_slu.features.iob import aligned
from rasa_joint_slu.features.tokens import covering, key

# A last full stop may belong to the value, as in "p.m." and "Inc.".
_STRAY_MARK = re.compile(r"^[,;:!?]|[,;:!?]$|^[^.]*[^\W\d]{5}\.$")
_ANNOTATED_SHARE = 0.6

Value = tuple[str, str]
"""An entity type and a value's key."""


class Use(NamedTuple):
    source: Source
    typed: str


Uses = dict[Value, list[Use]]


def overlaps(sources: Sequence[Source]) -> Iterator[Finding]:
    for source in sources:
        for first, second in pairwise(source.example.entities):
            if second.start < first.end:
                message = (
                    f"The annotations {first.type} and {second.type} overlap, which stops "
                    "training. Keep one, or name a type in the tagger's `exclude_entities`."
                )
                yield about(source, "overlap", message, certain=True)


def bad_spans(sources: Sequence[Source], texts: Sequence[Text]) -> Iterator[Finding]:
    for source, text in zip(sources, texts, strict=True):
        for entity in source.example.entities:
            value = text.string[entity.start : entity.end]
            spaced = value != value.strip()
            if spaced or _STRAY_MARK.search(value):
                stray = "a space" if spaced else "a punctuation mark"
                message = f"The {entity.type} [{value}] takes in {stray}. Move the bracket past it."
                yield about(source, "bad_span", message, certain=spaced)
            elif word := _cut_word(text, entity):
                message = (
                    f'The {entity.type} [{value}] cuts the word "{word}", and the tagger finds '
                    "whole words. Put the brackets around all of it."
                )
                yield about(source, "bad_span", message)


def _cut_word(text: Text, entity: Entity) -> str | None:
    words = (text.tokens[at] for at in covering(text.tokens, entity.start, entity.end))
    cut = (one for one in words if one.start < entity.start or entity.end < one.end)
    return next((text.string[one.start : one.end] for one in cut), None)


def value_faults(sources: Sequence[Source], texts: Sequence[Text]) -> Iterator[Finding]:
    uses: Uses = defaultdict(list)
    for source, text in zip(sources, texts, strict=True):
        for span, entity in aligned(text.tokens, source.example.entities):
            typed = text.string[entity.start : entity.end]
            uses[entity.type, key(text.tokens[span.start : span.stop])].append(Use(source, typed))
    yield from _two_types(dict(uses))
    yield from _missing_annotations(dict(uses), sources, texts)


def _two_types(uses: Uses) -> Iterator[Finding]:
    """One finding for each family of types that share values, as several kinds of date do."""
    types_of = defaultdict(list)
    for kind, value in sorted(uses, key=lambda one: (len(uses[one]), one)):
        if any(map(str.isalpha, value)):  # A number can count anything.
            types_of[value].append(kind)
    shared = {value: kinds for value, kinds in types_of.items() if kinds[1:]}
    family: dict[str, frozenset[str]] = {}
    for kinds in shared.values():
        joined = frozenset(kinds).union(*(family.get(kind, ()) for kind in kinds))
        family |= dict.fromkeys(joined, joined)
    clashes = defaultdict(list)
    for value, (rare, *_, usual) in shared.items():
        clashes[family[rare]].append(((rare, value), (usual, value)))
    for members, found in clashes.items():
        found.sort(key=lambda pair: len(uses[pair[0]]) / len(uses[pair[1]]))
        (odd, common), *more = found
        source, typed = uses[odd][0]
        besides = f" The types {', '.join(sorted(members))} share {len(found)} values."
        message = (
            f'"{typed}" is annotated as {odd[0]} here, and as {common[0]} in '
            f"{_others(uses[common])}.{besides * bool(more)} For one kind of thing, use one type, "
            "with roles for its uses."
        )
        related = tuple(uses[one][0].source for one in (common, *(one for one, _ in more)))
        yield about(source, "two_types", message, weight=-len(found), related=related)


def _missing_annotations(
    uses: Uses, sources: Sequence[Source], texts: Sequence[Text]
) -> Iterator[Finding]:
    """A bare value counts only in an intent that has its type, and if it is mostly annotated."""
    typed = Counter((one.source.label, kind) for (kind, _), found in uses.items() for one in found)
    bare: dict[Value, list[Source]] = defaultdict(list)
    for source, text in zip(sources, texts, strict=True):
        taken = [covering(text.tokens, one.start, one.end) for one in source.example.entities]
        for match in text.matches if source.example.annotated else ():
            value = match.name, key(text.tokens[match.span.start : match.span.stop])
            free = not any(at in span for span in taken for at in match.span)
            if value in uses and free and typed[source.label, match.name]:
                bare[value].append(source)
                taken.append(match.span)
    for (kind, spelt), found in bare.items():
        annotated = uses[kind, spelt]
        share = len(annotated) / (len(annotated) + len(found))
        if share >= _ANNOTATED_SHARE or (len(found) == 1 and len(spelt) > 4):
            message = (
                f'"{annotated[0].typed}" is annotated as {kind} in {_others(annotated)}, but not '
                "here, which teaches the tagger to miss it. Annotate it, if it is one."
            )
            for source in found:
                related = (annotated[0].source,)
                yield about(source, "missing_annotation", message, weight=share, related=related)


def _others(uses: Sequence[Use]) -> str:
    return f"{len(uses)} other examples" if uses[1:] else "another example"
