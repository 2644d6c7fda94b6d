"""Faults in lookups, regexes and synonyms."""

import re
from collections.abc import Iterator
from dataclasses import replace

from rasa_joint_slu.adapters.options import suggestion
from rasa_joint_slu.data.frames import Glossary
from rasa_joint_slu.diagnostics.findings import Finding
from rasa_joint_slu.diagnostics.places import LOOKUP, REGEX, SYNONYM
from rasa_joint_slu.diagnostics.sources import Sources
from rasa_joint_slu.features.gazetteer import PATTERN, KnownValues
from rasa_joint_slu.features.tokens import key, split


def bad_regexes(sources: Sources) -> Iterator[Finding]:
    for item in (item for outline in sources.outlines for item in outline.items):
        if item.kind == REGEX and (error := _error_in(item.written)):
            message = f"This pattern of the regex {item.name} is not valid: {error}. Correct it."
            yield Finding("bad_regex", item.written, item.place, message, certain=True)


def without_bad_regexes(glossary: Glossary) -> Glossary:
    valid = {
        name: [one for one in patterns if not _error_in(one)]
        for name, patterns in glossary.regexes.items()
    }
    return replace(
        glossary, regexes={name: patterns for name, patterns in valid.items() if patterns}
    )


def _error_in(pattern: str) -> re.error | None:
    try:
        re.compile(pattern)
    except re.error as error:
        return error
    return None


def unused_lists(sources: Sources, known: KnownValues) -> Iterator[Finding]:
    for label in known.untyped():
        source, _, name = label.partition(":")
        kind = REGEX if source == PATTERN else LOOKUP
        if place := sources.block(kind, name):
            message = (
                f"This {kind} belongs to no entity type, so it finds no entities. "
                f"{suggestion(name, known.types)}Name it after a type, or annotate a few "
                f"examples, as in [value]({name})."
            )
            yield Finding("unused_list", name, place, message, weight=1)
    typed = {value for kind in known.types for value in known.of_type(kind)}
    for outline in sources.outlines:
        for (kind, name), place in outline.blocks.items():
            if kind == SYNONYM and key(split(name)) not in typed:
                message = (
                    "No example or lookup has this synonym or one of its spellings, so it belongs "
                    "to no entity type. Annotate one of them in an example, or delete it."
                )
                yield Finding("unused_list", name, place, message)
