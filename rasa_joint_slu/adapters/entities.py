"""The tagger's entities on a message, beside those of other extractors."""

from collections.abc import Container, Iterable
from typing import Any

from rasa.nlu.extractors.entity_synonyms import EntitySynonymMapper
from rasa.shared.nlu.constants import ENTITIES, TEXT
from rasa.shared.nlu.training_data.message import Message

from rasa_joint_slu.data.frames import Entity
from rasa_joint_slu.models.values import Valued

# Entities, each with the value that is due after `EntitySynonymMapper`. It is not output.
_PINNED = "joint_slu_pinned"
_MAPPER = EntitySynonymMapper.__name__

Json = dict[str, Any]


def add_entities(
    message: Message, found: Iterable[Valued], extractor: str, learnt: Container[str]
) -> None:
    """Add no second copy of another extractor's entity, and replace its fragments.

    `learnt` has the types that the tagger finds. It leaves other types alone.
    """
    entities: list[Json] = message.get(ENTITIES, [])
    earlier, pins = list(entities), []
    for entity, value, pinned in found:
        touched = [one for one in earlier if one.get("entity") in learnt and _overlap(one, entity)]
        fragments = [one for one in touched if _is_fragment(one, entity, message.get(TEXT))]
        twins = [one for one in touched if one["entity"] == entity.type and one not in fragments]
        kept = twins[0] if twins else _written(entity, value, extractor)
        if not twins:
            # A list slot takes the entities in their order.
            later = (at for at, one in enumerate(entities) if _follows(one, entity))
            entities.insert(next(later, len(entities)), kept)
        for one in fragments:
            entities.remove(one)
            earlier.remove(one)
        for part, name in (("role", entity.role), ("group", entity.group)):
            if name and part not in kept:
                kept |= {part: name, f"confidence_{part}": entity.confidences[part]}
        if pinned and kept["value"] == value:
            pins.append((kept, pinned))
    message.set(ENTITIES, entities, add_to_output=True)
    message.set(_PINNED, message.get(_PINNED, []) + pins)


def restore_pinned(message: Message) -> None:
    for entity, value in message.data.pop(_PINNED, ()):
        entity["value"] = value
        if value == message.get(TEXT)[entity["start"] : entity["end"]]:
            others = [one for one in entity.pop("processors", ()) if one != _MAPPER]
            entity |= {"processors": others} if others else {}


def _written(entity: Entity, value: str, extractor: str) -> Json:
    return {
        "entity": entity.type,
        "start": entity.start,
        "end": entity.end,
        "value": value,
        "confidence_entity": entity.confidences["entity"],
        "extractor": extractor,
    }


def _overlap(other: Json, entity: Entity) -> bool:
    return bool(other.get("start", 0) < entity.end and entity.start < other.get("end", 0))


def _follows(other: Json, entity: Entity) -> bool:
    return other.get("entity") == entity.type and other.get("start", 0) >= entity.start


def _is_fragment(other: Json, entity: Entity, text: str) -> bool:
    """A shorter match, as the "York" of "New York". A value that was worked out, as Duckling's
    are, may well come from fewer words.
    """
    typed = text[other["start"] : other["end"]]
    matched = other.get("value") == typed or _MAPPER in other.get("processors", ())
    return matched and "additional_info" not in other and len(typed) < entity.end - entity.start
