"""The plain types of an evaluation: what a turn means, and what a model made of it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from rasa.shared.core.events import Event

FALLBACK_INTENT = "nlu_fallback"


class Span(NamedTuple):
    start: int
    end: int
    entity: str


def spans_of(entities: Iterable[Mapping[str, Any]]) -> tuple[Span, ...]:
    """Rasa's entities as spans, less those that point at no text, as a payload's do."""
    return tuple(
        Span(entity["start"], entity["end"], entity["entity"])
        for entity in entities
        if entity.get("start") is not None and entity.get("end") is not None
    )


@dataclass(frozen=True)
class DomainLabels:
    """The domain of each known intent (None for a shared one) and form."""

    intents: Mapping[str, str | None] = field(default_factory=dict)
    forms: Mapping[str, str | None] = field(default_factory=dict)

    def __or__(self, other: "DomainLabels") -> "DomainLabels":
        """These labels, with `other` filling the gaps."""
        return DomainLabels(_filled(self.intents, other.intents), _filled(self.forms, other.forms))


def _filled(
    first: Mapping[str, str | None], second: Mapping[str, str | None]
) -> dict[str, str | None]:
    return {name: first.get(name) or second.get(name) for name in {**first, **second}}


@dataclass(frozen=True)
class Turn:
    """A user's message with its true labels.

    A turn without text or without an intent is history for later turns, and is not scored.
    """

    text: str | None
    intent: str | None
    entities: tuple[Span, ...] = ()
    domain: str | None = None
    previous_domain: str | None = None
    out_of_scope: bool = False
    number: int = 1
    # What the bot did since the user last spoke, and the form that this leaves active.
    events: tuple["Event", ...] = ()
    form: str | None = None
    form_domain: str | None = None
    asked_slot: str | None = None

    @property
    def scored(self) -> bool:
        return self.text is not None and self.intent is not None

    @property
    def switches_domain(self) -> bool:
        return self.previous_domain is not None and self.domain != self.previous_domain


@dataclass(frozen=True)
class Conversation:
    name: str
    turns: tuple[Turn, ...]


@dataclass(frozen=True)
class Prediction:
    intent: str | None
    confidence: float
    entities: tuple[Span, ...] = ()
    domain: str | None = None
    fell_back: bool = False

    @classmethod
    def from_parse(cls, parse: Mapping[str, Any]) -> "Prediction":
        """Read Rasa's parse data, looking under a fallback at the intent that it replaced."""
        intent = parse["intent"]
        fell_back = intent["name"] == FALLBACK_INTENT
        ranking = parse.get("intent_ranking") or []
        if fell_back and len(ranking) > 1:
            intent = ranking[1]
        return cls(
            intent=intent["name"],
            confidence=float(intent["confidence"]),
            entities=spans_of(parse["entities"]),
            domain=(parse.get("domain") or {}).get("name"),
            fell_back=fell_back,
        )
