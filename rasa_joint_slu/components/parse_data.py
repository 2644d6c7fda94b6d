"""A `Frame` as the keys of Rasa's parse data."""

import logging
from collections.abc import Iterable, Mapping
from typing import Any

from rasa.nlu.classifiers import LABEL_RANKING_LENGTH
from rasa.shared.nlu.constants import ENTITIES, INTENT, INTENT_RANKING_KEY, TEXT
from rasa.shared.nlu.training_data.message import Message

from rasa_joint_slu.frames import MAX_CHARACTERS, Entity, Ranking, top

logger = logging.getLogger(__name__)

DOMAIN, DOMAIN_RANKING = "domain", "domain_ranking"
# Tells later components that the intents were ranked with the history in view. It is not output.
IN_CONTEXT = "joint_slu_in_context"

Json = dict[str, Any]


def readable_text(message: Message, reader: str) -> str:
    """The message's text or, if it is too long, none."""
    text: str = message.get(TEXT) or ""
    if len(text) <= MAX_CHARACTERS:
        return text
    logger.warning(
        f"{reader} leaves a message of {len(text):,} characters unparsed: the limit is "
        f"{MAX_CHARACTERS:,}."
    )
    return ""


def as_ranking(labels: Iterable[Mapping[str, Any]] | None) -> Ranking:
    return {
        one["name"]: float(one.get("confidence") or 0) for one in labels or () if one.get("name")
    }


def set_intents(message: Message, intents: Ranking) -> None:
    _set_ranking(message, INTENT, INTENT_RANKING_KEY, intents)


def set_domains(message: Message, domains: Ranking) -> None:
    _set_ranking(message, DOMAIN, DOMAIN_RANKING, top(domains, LABEL_RANKING_LENGTH))


def _set_ranking(message: Message, key: str, ranking_key: str, labels: Ranking) -> None:
    ranking = [{"name": name, "confidence": confidence} for name, confidence in labels.items()]
    best = dict(ranking[0]) if ranking else {"name": None, "confidence": 0.0}
    message.set(key, best, add_to_output=True)
    message.set(ranking_key, ranking, add_to_output=True)


def add_entities(message: Message, found: Iterable[tuple[Entity, str]], extractor: str) -> None:
    """Add entities with their values. One that is there already only gains its role and group."""
    earlier: list[Json] = message.get(ENTITIES, [])
    added = []
    for entity, value in found:
        twins = [
            other
            for other in earlier
            if other.get("entity") == entity.type
            and other.get("start", 0) < entity.end
            and entity.start < other.get("end", 0)
        ]
        if not twins:
            fields = {
                "entity": entity.type,
                "start": entity.start,
                "end": entity.end,
                "value": value,
            }
            twins = [
                {
                    **fields,
                    "confidence_entity": entity.confidences["entity"],
                    "extractor": extractor,
                }
            ]
            added += twins
        for part, name in (("role", entity.role), ("group", entity.group)):
            if name and part not in twins[0]:
                twins[0] |= {part: name, f"confidence_{part}": entity.confidences[part]}
    message.set(ENTITIES, earlier + added, add_to_output=True)
