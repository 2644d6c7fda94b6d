"""Reads a message's context from the tracker, which holds all of the networks' state."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from rasa.shared.constants import DEFAULT_NLU_FALLBACK_INTENT_NAME
from rasa.shared.core import events
from rasa.shared.core.constants import ACTION_LISTEN_NAME, REQUESTED_SLOT
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_joint_slu.adapters.parse_data import DOMAIN_RANKING, as_ranking
from rasa_joint_slu.data.frames import Context
from rasa_joint_slu.data.history import ActiveForm, ContextBuilder, PastTurn

# The previous turn is a few events back. Only a long run of buttons or fallbacks gets this far.
MOST_EVENTS = 500


def read_context(tracker: DialogueStateTracker | None, context_builder: ContextBuilder) -> Context:
    if tracker is None or not tracker.events:
        return Context()
    form = None
    if name := tracker.active_loop_name:
        slot = tracker.slots.get(REQUESTED_SLOT)
        trigger = tracker.active_loop.trigger_message or {}
        form = ActiveForm(
            name, slot.value if slot else None, _past_turn(trigger.get("intent"), trigger)
        )
    context = context_builder.context(_past(tracker), form)
    return Context(opening=True) if context == Context() else context


def unanswered_message(tracker: DialogueStateTracker) -> tuple[events.UserUttered | None, set[str]]:
    """The latest message if no action has followed it, and the slots that were set since."""
    slots: set[str] = set()
    for event in reversed(tracker.events):
        if isinstance(event, events.UserUttered):
            return event, slots
        if isinstance(event, events.ActionExecuted):
            break
        if isinstance(event, events.SlotSet):
            slots.add(event.key)
    return None, slots


def fallback_before(
    tracker: DialogueStateTracker, message: events.UserUttered
) -> events.UserUttered | None:
    """The message before this one, even if rewound, if it was not understood."""
    recent = islice(reversed(tracker.events), MOST_EVENTS)
    said = (one for one in recent if isinstance(one, events.UserUttered))
    # The two-stage fallback leaves the clarification on the tracker twice.
    before = next((one for one in said if one.text != message.text), None)
    return before if before and before.intent_name == DEFAULT_NLU_FALLBACK_INTENT_NAME else None


def _past(tracker: DialogueStateTracker) -> Iterator[PastTurn | str]:
    """The turns that still stand, the latest first.

    `tracker.applied_events` would walk the whole conversation, and drop the turns inside forms.
    """
    undoing: list[type[events.Event]] = []
    form_ran = False
    for event in islice(reversed(tracker.events), MOST_EVENTS):
        if isinstance(event, events.Restarted | events.SessionStarted):
            return
        if isinstance(event, events.UserUtteranceReverted):
            undoing += [events.ActionExecuted, events.UserUttered]
        elif isinstance(event, events.ActionReverted):
            undoing.append(events.ActionExecuted)
        elif undoing:
            if isinstance(event, undoing[-1]):
                undoing.pop()
        elif isinstance(event, events.UserUttered):
            # A form may take or pass over what nobody understood, and the conversation moves on.
            if (heard := _past_turn(event.intent, event.parse_data)) != PastTurn() or not form_ran:
                yield heard
            form_ran = False
        elif isinstance(event, events.SlotSet):
            form_ran |= event.key == REQUESTED_SLOT
        elif isinstance(event, events.ActionExecuted) and event.action_name != ACTION_LISTEN_NAME:
            yield event.action_name or event.action_text or ""


def _past_turn(intent: Mapping[str, Any] | None, parse_data: Mapping[str, Any]) -> PastTurn:
    name = (intent or {}).get("name")
    if name == DEFAULT_NLU_FALLBACK_INTENT_NAME:
        return PastTurn()
    intents = as_ranking(parse_data.get("intent_ranking"))
    if name and name != next(iter(intents), None):
        # Someone corrected the intent, so the rankings are those of a wrong parse.
        return PastTurn({name: 1.0})
    if name and not intents[name]:
        intents = {name: 1.0}
    return PastTurn(intents, as_ranking(parse_data.get(DOMAIN_RANKING)))
