"""A bot's stories, rules and forms, reduced to what the networks learn from."""

import hashlib
from dataclasses import dataclass
from typing import NamedTuple


class UserStep(NamedTuple):
    """The user's step in a story."""

    intent: str | None
    text: str | None = None
    entity_types: frozenset[str] = frozenset()

    def __repr__(self) -> str:
        return f"UserStep{self.intent, self.text, sorted(self.entity_types)}"


class BotStep(NamedTuple):
    """The bot's step. The action is None where a rule leaves open what came before."""

    action: str | None


class LoopStep(NamedTuple):
    """A form starts or, with None, ends."""

    form: str | None


@dataclass(frozen=True)
class Passage:
    """Steps between checkpoints. Rasa cuts a story into passages at each `or`, too."""

    steps: tuple[UserStep | BotStep | LoopStep, ...]
    starts: tuple[int, ...] = ()
    ends: tuple[int, ...] = ()


class EntityMapping(NamedTuple):
    """An entity that fills a slot."""

    type: str
    role: str | None = None
    group: str | None = None


@dataclass(frozen=True)
class Question:
    """A form's request for one slot, with the answers that the slot's mappings accept."""

    form: str
    slot: str
    entities: tuple[EntityMapping, ...] = ()
    intents: tuple[str, ...] = ()
    """The intents that answer it whatever entities they hold."""
    entity_intents: tuple[str, ...] = ()
    """The intents that its entities are limited to, if any."""
    refused: tuple[str, ...] = ()


@dataclass(frozen=True)
class Dialogues:
    passages: tuple[Passage, ...] = ()
    questions: tuple[Question, ...] = ()

    def fingerprint(self) -> str:
        """Rasa's training cache asks this of whatever one node hands to another."""
        return hashlib.sha256(ascii(self).encode()).hexdigest()

    def intents(self) -> set[str]:
        return {step.intent for step in self._user_steps() if step.intent}

    def texts(self) -> set[str]:
        return {step.text for step in self._user_steps() if step.text}

    def _user_steps(self) -> list[UserStep]:
        return [step for one in self.passages for step in one.steps if isinstance(step, UserStep)]
