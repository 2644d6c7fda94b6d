"""Chooses the stored turns that are most worth labelling.

The store is read twice. The parses on record shortlist the messages, in bounded memory. The model
then reads each of those again in its conversation, so that what it has since learnt drops out.
"""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from rapidfuzz import fuzz, process
from rasa.core.channels import UserMessage
from rasa.core.processor import MessageProcessor
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import Event, Restarted, SessionStarted
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_joint_slu.adapters.tracker import read_context
from rasa_joint_slu.data.frames import Context
from rasa_joint_slu.data.history import ContextBuilder
from rasa_joint_slu.diagnostics.shortlist import Doubt, Parse, Shortlist, digest, ranking_of, worth
from rasa_joint_slu.diagnostics.stores import Conversations
from rasa_joint_slu.diagnostics.transcript import transcript
from rasa_joint_slu.diagnostics.trouble import StoredTurn, stored_turns
from rasa_joint_slu.evaluation.suite import wording
from rasa_joint_slu.evaluation.turns import FALLBACK_INTENT

SHORTLIST = 3000
_NEAR_COPY, _SURE = 90, 0.5
_EVENTS_AROUND, _LINES_BEFORE, _LINES_AFTER = 40, 4, 3


@dataclass
class Candidate:
    sender: str
    text: str
    parse: Parse
    """The model's reading of it in its conversation."""
    context: Context
    doubt: Doubt
    before: Sequence[str]
    after: Sequence[str]
    count: int
    digests: list[str]
    """Its own, and those of its near copies."""

    @property
    def confidence(self) -> float:
        return next(iter(ranking_of(self.parse).values()), 0.0)

    @property
    def worth(self) -> float:
        return worth(self.doubt.chance, self.count)

    @property
    def reason(self) -> str:
        fell_back = self.parse["intent"]["name"] == FALLBACK_INTENT
        unsure = f"{'fell back at' if fell_back else 'confidence'} {self.confidence:.2f}"
        often = [f"sent {self.count:,} times"] if self.count > 1 else []
        return "; ".join([unsure, *self.doubt.reasons, *often])


async def find_candidates(
    store: Conversations,
    processor: MessageProcessor,
    done: Container[str],
    track: Callable[[Sequence[str], str], Iterable[str]],
    size: int = SHORTLIST,
) -> list[Candidate]:
    """The best first. `done` has the digests of the messages that are not to be offered."""
    shortlist = Shortlist(size, done)
    for sender in track(await store.senders(), "Reading conversations"):
        for turn in stored_turns(await store.events(sender)):
            shortlist.add(sender, turn)
    wanted, found = shortlist.by_sender(), []
    for sender in track(sorted(wanted), "Parsing"):
        events = await store.events(sender)
        # The bot may have changed the conversation since the first pass.
        turns = (t for t in stored_turns(events) if (t.index, digest(t.text)) in wanted[sender])
        for turn, tracker in _in_conversation(turns, events, processor.domain):
            context = read_context(tracker, ContextBuilder({}, {}))
            parse = await processor.parse_message(UserMessage(turn.text), tracker)
            before = transcript(events[max(0, turn.index - _EVENTS_AROUND) : turn.index])
            after = transcript(events[turn.index + 1 : turn.index + _EVENTS_AROUND])
            candidate = Candidate(
                sender,
                turn.text,
                parse,
                Context(action=context.action, slot=context.slot),
                shortlist.doubt(turn, parse),
                list(before)[-_LINES_BEFORE:],
                list(islice(after, _LINES_AFTER)),
                shortlist.count(digest(turn.text)),
                [digest(turn.text)],
            )
            found.append(candidate)
    return _without_near_copies(found)


def _in_conversation(
    turns: Iterable[StoredTurn], events: Sequence[Event], domain: Domain
) -> Iterator[tuple[StoredTurn, DialogueStateTracker]]:
    """Each turn with the tracker as it stood when the turn came."""
    tracker, played = DialogueStateTracker("review", domain.slots), 0
    for turn in turns:
        for event in events[played : turn.index]:
            if isinstance(event, SessionStarted | Restarted):
                tracker = tracker.init_copy()
            tracker.update(event)
        played = turn.index
        yield turn, tracker


def _without_near_copies(candidates: list[Candidate]) -> list[Candidate]:
    kept: list[Candidate] = []
    wordings: list[str] = []
    for one in sorted(candidates, key=lambda one: -one.worth):
        words = wording(one.text) or one.text
        near = process.extract(words, wordings, scorer=fuzz.ratio, score_cutoff=_NEAR_COPY)
        if first := next((kept[at] for *_, at in near if not _told_apart(one, kept[at])), None):
            first.count += one.count
            first.digests += one.digests
        else:
            kept.append(one)
            wordings.append(words)
    return sorted(kept, key=lambda one: (-one.worth, one.sender, one.text))


def _told_apart(one: Candidate, other: Candidate) -> bool:
    """As "turn it on" and "turn it off" are, which are no copies."""
    differ = one.parse["intent"]["name"] != other.parse["intent"]["name"]
    return differ and min(one.confidence, other.confidence) > _SURE
