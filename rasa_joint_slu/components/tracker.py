"""Reads a message's context from the tracker, which holds all of the networks' state."""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

from rasa.shared.constants import DEFAULT_NLU_FALLBACK_INTENT_NAME
from rasa.shared.core import events
from rasa.shared.core.constants import ACTION_LISTEN_NAME, REQUESTED_SLOT
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_joint_slu.components.parse_data import DOMAIN_RANKING, as_ranking
from rasa_joint_slu.context.recall import ActiveForm, Heard, Recall
from rasa_joint_slu.frames import Context

# The previous turn is a few events back. Only a long run of buttons or fallbacks gets this far.
MOST_EVENTS = 500


def read_context(tracker: DialogueStateTracker | None, recall: Recall) -> Context:
    if tracker is None:
        return Context()
    form = None
    if name := tracker.active_loop_name:
        slot = tracker.slots.get(REQUESTED_SLOT)
        trigger = tracker.active_loop.trigger_message or {}
        form = ActiveForm(
            name, slot.value if slot else None, _heard(trigger.get("intent"), trigger)
        )
    return recall.context(_past(tracker), form)


def _past(tracker: DialogueStateTracker) -> Iterator[Heard | str]:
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
            if (heard := _heard(event.intent, event.parse_data)) != Heard() or not form_ran:
                yield heard
            form_ran = False
        elif isinstance(event, events.SlotSet):
            form_ran |= event.key == REQUESTED_SLOT
        elif isinstance(event, events.ActionExecuted) and event.action_name != ACTION_LISTEN_NAME:
            yield event.action_name or event.action_text or ""


def _heard(intent: Mapping[str, Any] | None, parse_data: Mapping[str, Any]) -> Heard:
    name = (intent or {}).get("name")
    if name == DEFAULT_NLU_FALLBACK_INTENT_NAME:
        return Heard()
    intents = as_ranking(parse_data.get("intent_ranking"))
    if name and name != next(iter(intents), None):
        # Someone corrected the intent, so the rankings are those of a wrong parse.
        return Heard({name: 1.0})
    if name and not intents[name]:
        intents = {name: 1.0}
    return Heard(intents, as_ranking(parse_data.get(DOMAIN_RANKING)))
