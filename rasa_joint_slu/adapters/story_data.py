"""Rasa's stories, rules and forms, as the models' plain types."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rasa.shared.core import events
from rasa.shared.core.constants import ACTION_LISTEN_NAME, RULE_SNIPPET_ACTION_NAME
from rasa.shared.core.domain import Domain
from rasa.shared.core.slot_mappings import SlotMapping
from rasa.shared.core.training_data.structures import STORY_START, Checkpoint, StoryGraph, StoryStep

from rasa_joint_slu.data.dialogues import (
    BotStep,
    Dialogues,
    EntityMapping,
    LoopStep,
    Passage,
    Question,
    UserStep,
)


def read_dialogues(stories: StoryGraph, domain: Domain) -> Dialogues:
    # Rasa makes up names for the checkpoints of an `or`. Numbers keep the fingerprint stable.
    numbers: dict[str, int] = {}

    def numbered(checkpoints: Sequence[Checkpoint]) -> tuple[int, ...]:
        names = (one.name for one in checkpoints if one.name != STORY_START)
        return tuple(sorted(numbers.setdefault(name, len(numbers)) for name in names))

    passages = [
        Passage(tuple(_steps(one)), numbered(one.start_checkpoints), numbered(one.end_checkpoints))
        for one in stories.story_steps
    ]
    questions = (
        _question(domain, form, slot)
        for form in sorted(domain.form_names)
        for slot in domain.required_slots_for_form(form)
    )
    return Dialogues(tuple(passages), tuple(questions))


def _steps(block: StoryStep) -> Iterator[UserStep | BotStep | LoopStep]:
    for event in block.events:
        if isinstance(event, events.UserUttered):
            types = frozenset(entity["entity"] for entity in event.entities if entity.get("entity"))
            yield UserStep(event.intent_name, event.text, types)
        elif isinstance(event, events.ActiveLoop):
            yield LoopStep(event.name)
        elif isinstance(event, events.ActionExecuted) and event.action_name != ACTION_LISTEN_NAME:
            name = event.action_name or event.action_text
            yield BotStep(None if name == RULE_SNIPPET_ACTION_NAME else name)


def _question(domain: Domain, form: str, slot: str) -> Question:
    every = (mapping for one in domain.slots if one.name == slot for mapping in one.mappings)
    mappings = [mapping for mapping in every if _applies(mapping, form, slot)]
    by_entity = [one for one in mappings if one["type"] in ("from_entity", "custom")]
    by_text = [one for one in mappings if one["type"] == "from_text"]
    by_intent = [one for one in mappings if one["type"] == "from_intent"]
    # A `from_text` that names no intent favours none, so that "stop" stays a way out.
    intents = _named(by_intent + by_text, "intent")
    limited = all(one.get("intent") for one in by_entity)
    blocked = _named(by_entity + by_text, "not_intent")
    refused = {
        intent for intent in blocked if all(_refuses(one, intent) for one in by_entity + by_text)
    }
    refused |= _named([domain.forms[form]], "ignored_intents")
    return Question(
        form,
        slot,
        tuple(dict.fromkeys(_wanted(one, slot) for one in by_entity)),
        tuple(sorted(intents)),
        tuple(sorted(_named(by_entity, "intent"))) if limited else (),
        # As in Rasa, an intent that a mapping names gets through, whatever else blocks it.
        tuple(sorted(refused - intents - _named(by_entity, "intent"))),
    )


def _wanted(mapping: Mapping[str, Any], slot: str) -> EntityMapping:
    """What a `custom` mapping reads is unknown. Most often it is an entity named like the slot."""
    if mapping["type"] == "custom":
        return EntityMapping(slot)
    role, group = (None if mapping.get(k) is None else str(mapping[k]) for k in ("role", "group"))
    return EntityMapping(mapping["entity"], role, group)


def _named(mappings: Sequence[Mapping[str, Any]], key: str) -> set[str]:
    return {name for mapping in mappings for name in SlotMapping.to_list(mapping.get(key))}


def _refuses(mapping: Mapping[str, Any], intent: str) -> bool:
    return bool(mapping.get("intent")) or intent in _named([mapping], "not_intent")


def _applies(mapping: Mapping[str, Any], form: str, slot: str) -> bool:
    conditions = mapping.get("conditions")
    return not conditions or any(
        one.get("active_loop") == form and one.get("requested_slot") in (None, slot)
        for one in conditions
    )
