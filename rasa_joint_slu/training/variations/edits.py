"""Edits of an example's text that keep its entities in place."""

from collections.abc import Iterable
from dataclasses import replace

from rasa_joint_slu.data.frames import Entity, Example, Vectors
from rasa_joint_slu.features.tokens import split

_END_MARKS = " .?!,;…。？！"


def words_of(text: str) -> tuple[str, ...]:
    return tuple(token.word for token in split(text) if token.word[0].isalnum())


def shifted(entities: Iterable[Entity], by: int) -> tuple[Entity, ...]:
    return tuple(
        Entity(one.start + by, one.end + by, one.type, one.role, one.group) for one in entities
    )


def spliced(
    example: Example, start: int, end: int, text: str, entities: Iterable[Entity] = ()
) -> Example:
    """Put `text`, with its own entities, in place of some characters and of the entities there."""
    before = (one for one in example.entities if one.end <= start)
    after = (one for one in example.entities if one.start >= end)
    return replace(
        example,
        text=example.text[:start] + text + example.text[end:],
        entities=(*before, *shifted(entities, start), *shifted(after, start + len(text) - end)),
        vectors=Vectors(),
    )


def appended(example: Example, text: str, entities: Iterable[Entity] = ()) -> Example:
    return spliced(example, len(example.text), len(example.text), text, entities)


def open_ended(example: Example) -> Example:
    """The example without the marks at its end, so that more can follow."""
    end = max([len(example.text.rstrip(_END_MARKS)), *(one.end for one in example.entities)])
    if not 0 < end < len(example.text):
        return example
    return spliced(example, end, len(example.text), "")
