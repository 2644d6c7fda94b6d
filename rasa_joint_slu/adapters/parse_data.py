"""A `Frame` as the keys of Rasa's parse data."""

import logging
from collections.abc import Iterable, Mapping
from typing import Any

from rasa.nlu.classifiers import LABEL_RANKING_LENGTH
from rasa.shared.nlu.constants import INTENT, INTENT_RANKING_KEY, TEXT
from rasa.shared.nlu.training_data.message import Message

from rasa_joint_slu.data.frames import MAX_CHARACTERS, IntentSpan, Ranking, top

logger = logging.getLogger(__name__)

DOMAIN, DOMAIN_RANKING, INTENTS = "domain", "domain_ranking", "intents"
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


def set_expressed(message: Message, spans: Iterable[IntentSpan]) -> None:
    """Write `intents`, after `intent` has been set."""
    expressed = [
        {"name": one.name, "confidence": float(one.confidence), "start": one.start, "end": one.end}
        for one in spans
    ]
    message.set(INTENTS, _main_first(message, expressed), add_to_output=True)


def reorder_expressed(message: Message) -> None:
    """Keep `intents`, if the tagger wrote it, in step with an `intent` that has changed."""
    if expressed := message.get(INTENTS):
        message.set(INTENTS, _main_first(message, expressed), add_to_output=True)


def _main_first(message: Message, expressed: list[Json]) -> list[Json]:
    """A main intent that is not among them is another reading of the first one's words."""
    main = message.get(INTENT)
    if not main["name"]:
        return []
    spans = expressed or [main | {"start": 0, "end": len(message.get(TEXT))}]
    first = next((one for one in spans if one["name"] == main["name"]), spans[0])
    return [first | main, *(one for one in spans if one is not first)]


def set_domains(message: Message, domains: Ranking) -> None:
    _set_ranking(message, DOMAIN, DOMAIN_RANKING, top(domains, LABEL_RANKING_LENGTH))


def _set_ranking(message: Message, key: str, ranking_key: str, labels: Ranking) -> None:
    ranking = [{"name": name, "confidence": confidence} for name, confidence in labels.items()]
    best = dict(ranking[0]) if ranking else {"name": None, "confidence": 0.0}
    message.set(key, best, add_to_output=True)
    message.set(ranking_key, ranking, add_to_output=True)
