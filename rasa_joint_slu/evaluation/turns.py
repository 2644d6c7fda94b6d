"""The plain types of an evaluation: what a turn means, and what a model made of it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    from rasa.shared.core.events import Event

FALLBACK_INTENT = "nlu_fallback"


class Span(NamedTuple):
    """An entity. In a test, a role, group or value is None where the test does not state it."""

    start: int
    end: int
    entity: str
    role: str | None = None
    group: str | None = None
    value: str | None = None

    @property
    def place(self) -> tuple[int, int, str]:
        return self.start, self.end, self.entity

    def describe(self, words: str) -> str:
        """The type with what else is known, as in `city, role to, value New York`."""
        value = None if self.value == words else self.value
        details = {"role": self.role, "group": self.group, "value": value}
        return ", ".join([self.entity, *(f"{k} {v}" for k, v in details.items() if v is not None)])


# Rasa's readers give every entity a value. This key says that the test's author wrote it.
VALUE_STATED = "value_stated"


def spans_of(entities: Iterable[Mapping[str, Any]], predicted: bool = False) -> tuple[Span, ...]:
    """Rasa's entities as spans, less those that point at no text, as a payload's do."""

    def name(value: object) -> str | None:
        return None if value is None else str(value)

    return tuple(
        Span(
            entity["start"],
            entity["end"],
            entity["entity"],
            name(entity.get("role")),
            name(entity.get("group")),
            name(entity.get("value")) if predicted or entity.get(VALUE_STATED) else None,
        )
        for entity in entities
        if entity.get("start") is not None and entity.get("end") is not None
    )


def intents_in(label: str) -> tuple[str, ...]:
    """The intents that Rasa's label `a+b` joins. A name such as `learn_c++` is one intent."""
    parts = tuple(part.strip() for part in label.split("+"))
    return parts if all(parts) else (label,)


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
    response_key: str | None = None
    """The right answer of a retrieval intent, as in `faq/opening_hours`."""
    intents: tuple[str, ...] = ()
    """Every intent that the message expresses, where the test says so."""
    also: tuple[str, ...] = ()
    """Other intents that are right as the main one."""
    beginning: int | None = None
    """The same number in conversations that are the same up to and including this turn."""
    repeated: bool = False
    """An earlier conversation has scored this written turn."""

    @property
    def scored(self) -> bool:
        return self.text is not None and self.intent is not None and not self.repeated

    @property
    def label(self) -> str | None:
        return "+".join(self.intents) if self.intents[1:] else self.response_key or self.intent

    @property
    def switches_domain(self) -> bool:
        return self.previous_domain is not None and self.domain != self.previous_domain


@dataclass(frozen=True)
class Conversation:
    name: str
    turns: tuple[Turn, ...]
    from_start: bool = True
    """False for a single message, which may stand anywhere in a conversation."""


@dataclass(frozen=True)
class Prediction:
    intent: str | None
    confidence: float
    entities: tuple[Span, ...] = ()
    domain: str | None = None
    fell_back: bool = False
    response_keys: tuple[str, ...] = ()
    """The answer chosen for each retrieval intent that the message expresses."""
    intents: tuple[str, ...] = ()
    """The names in the parse data's `intents`, if it has them."""

    @property
    def expressed(self) -> tuple[str, ...]:
        names = self.intents or ((self.intent,) if self.intent else ())
        return tuple(dict.fromkeys(part for name in names for part in intents_in(name)))

    @property
    def label(self) -> str | None:
        if self.expressed[1:]:
            return "+".join(self.expressed)
        return next(iter(self.response_keys), self.intent)

    @classmethod
    def from_parse(cls, parse: Mapping[str, Any]) -> "Prediction":
        """Read Rasa's parse data, looking under a fallback at the intent that it replaced."""
        intent = parse["intent"]
        fell_back = intent["name"] == FALLBACK_INTENT
        ranking = parse.get("intent_ranking") or []
        if fell_back and len(ranking) > 1:
            intent = ranking[1]
        intents = tuple(one["name"] for one in parse.get("intents") or ())
        keys = (response_key(parse, name) for name in dict.fromkeys((intent["name"], *intents)))
        return cls(
            intent=intent["name"],
            confidence=float(intent["confidence"]),
            entities=spans_of(parse["entities"], predicted=True),
            domain=(parse.get("domain") or {}).get("name"),
            fell_back=fell_back,
            response_keys=tuple(filter(None, keys)),
            intents=intents,
        )


def response_key(parse: Mapping[str, Any], intent: str | None) -> str | None:
    """The answer that `utter_<intent>` would send."""
    selectors = parse.get("response_selector") or {}
    if intent not in selectors.get("all_retrieval_intents", ()):
        return None
    selector = selectors.get(intent) or selectors.get("default") or {}
    key: str | None = selector.get("response", {}).get("intent_response_key")
    return key
