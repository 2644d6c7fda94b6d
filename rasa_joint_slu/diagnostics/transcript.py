"""A conversation as a person reads it."""

from collections.abc import Iterable, Iterator

from rasa.shared.core.constants import DEFAULT_ACTION_NAMES
from rasa.shared.core.events import ActionExecuted, BotUttered, Event, UserUttered


def transcript(events: Iterable[Event]) -> Iterator[str]:
    """An action stands by its name where it has said nothing."""
    silent = None
    for event in events:
        if isinstance(event, BotUttered) and event.text:
            silent = None
            yield f"bot:  {event.text}"
        elif isinstance(event, ActionExecuted | UserUttered):
            if silent:
                yield f"bot:  ({silent})"
            silent = None
            if isinstance(event, UserUttered):
                yield f"user: {event.text}  ({event.intent_name})"
            elif event.action_name not in DEFAULT_ACTION_NAMES:
                silent = event.action_name
    if silent:
        yield f"bot:  ({silent})"
