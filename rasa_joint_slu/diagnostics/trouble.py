"""The user's turns in a stored conversation, with the signs of trouble in what followed each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from rapidfuzz import fuzz
from rasa.shared.constants import INTENT_MESSAGE_PREFIX
from rasa.shared.core import constants
from rasa.shared.core.events import (
    ActionExecuted,
    ActiveLoop,
    Event,
    Restarted,
    SessionStarted,
    SlotSet,
    UserUttered,
)

from rasa_joint_slu.data.frames import MAX_CHARACTERS
from rasa_joint_slu.evaluation.suite import wording
from rasa_joint_slu.evaluation.turns import FALLBACK_INTENT
from rasa_joint_slu.features.tokens import has_tokens

REPHRASED = "the user rephrased it"
FALLBACK = "a fallback followed"
ASKED_AGAIN = "the form asked again"
ABANDONED = "the form was abandoned"
# What each sign multiplies the odds of a mistake by.
SIGNS = {REPHRASED: 5, FALLBACK: 3, ASKED_AGAIN: 3, ABANDONED: 3}

_FALLBACK_ACTIONS = {
    constants.ACTION_DEFAULT_FALLBACK_NAME,
    constants.ACTION_TWO_STAGE_FALLBACK_NAME,
    constants.ACTION_UNLIKELY_INTENT_NAME,
}
_WAITING = (constants.ACTION_LISTEN_NAME, constants.ACTION_SESSION_START_NAME)
_SIMILAR = 70


@dataclass
class StoredTurn:
    index: int
    """Its place among the conversation's events."""
    event: UserUttered
    action: str | None
    """What the bot had just done."""
    asked: str | None
    """The slot that a form was asking for."""
    asked_next: str | None = None
    actions: set[str] = field(default_factory=set)
    signs: set[str] = field(default_factory=set)

    @property
    def text(self) -> str:
        return str(self.event.text or "").strip()

    @property
    def is_typed(self) -> bool:
        """Not a button's payload, a triggered intent, or a text that the tagger leaves unread."""
        sent = self.text.startswith((INTENT_MESSAGE_PREFIX, constants.EXTERNAL_MESSAGE_PREFIX))
        return not sent and len(self.text) <= MAX_CHARACTERS and has_tokens(self.text)


def stored_turns(events: Sequence[Event]) -> Iterator[StoredTurn]:
    for turns in _sessions(events):
        for turn, following in zip_longest(turns, turns[1:]):
            if turn.is_typed:
                turn.signs.update(_signs(turn, following))
                yield turn


def _sessions(events: Sequence[Event]) -> Iterator[list[StoredTurn]]:
    turns: list[StoredTurn] = []
    action = asked = None
    for index, event in enumerate(events):
        if isinstance(event, SessionStarted | Restarted):
            yield turns
            turns, action, asked = [], None, None
        elif isinstance(event, UserUttered):
            turns.append(StoredTurn(index, event, action, asked))
        elif isinstance(event, SlotSet) and event.key == constants.REQUESTED_SLOT:
            asked = event.value
        elif isinstance(event, ActiveLoop) and not event.name:
            asked = None
        elif isinstance(event, ActionExecuted) and event.action_name not in _WAITING:
            action = event.action_name
            if turns:
                turns[-1].actions.add(event.action_name)
        if turns:
            turns[-1].asked_next = asked
    yield turns


def _signs(turn: StoredTurn, following: StoredTurn | None) -> Iterator[str]:
    if turn.actions & _FALLBACK_ACTIONS or (
        following and following.event.intent_name == FALLBACK_INTENT
    ):
        yield FALLBACK
    if turn.asked and turn.asked == turn.asked_next:
        yield ASKED_AGAIN
    stopped = not following or constants.ACTION_DEACTIVATE_LOOP_NAME in following.actions
    if turn.asked_next and stopped:
        yield ABANDONED
    # Two like answers to two questions are no rephrasing, and nor are "yes" and "yes".
    moved_on = turn.asked_next not in (None, turn.asked) and turn.asked
    if following and following.is_typed and not moved_on:
        first, second = wording(turn.text), wording(following.text)
        if " " in first and fuzz.token_sort_ratio(first, second) >= _SIMILAR:
            yield REPHRASED
