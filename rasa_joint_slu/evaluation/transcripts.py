"""The conversations and messages in which a model made a mistake, laid out for reading."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rasa.shared.core.events import ActionExecuted, BotUttered

from rasa_joint_slu.evaluation.outcomes import Outcome
from rasa_joint_slu.evaluation.turns import Conversation, Span, Turn


class BotLine(NamedTuple):
    action: str
    text: str | None = None


class Piece(NamedTuple):
    """A stretch of a message: its entity, if any, and whether the other reading has it too."""

    text: str
    span: Span | None = None
    agreed: bool = True


@dataclass(frozen=True)
class Exchange:
    turn: Turn
    outcome: Outcome | None

    @property
    def faults(self) -> list[str]:
        outcome = self.outcome
        if outcome is None:
            return []
        if self.turn.out_of_scope:
            return [] if outcome.prediction.fell_back else ["intent"]
        wrong = {
            "intent": not (outcome.answer_right and outcome.intents_found),
            "fallback": outcome.answer_right and outcome.prediction.fell_back,
            "domain": outcome.domain_wrong,
            "entities": not outcome.entities_right,
        }
        return [fault for fault, found in wrong.items() if found]

    @property
    def bot_lines(self) -> list[BotLine]:
        lines: list[BotLine] = []
        for event in self.turn.events:
            if isinstance(event, ActionExecuted):
                lines.append(BotLine(event.action_name or ""))
            elif isinstance(event, BotUttered) and lines:
                lines[-1] = lines[-1]._replace(text=event.text)
        return lines


@dataclass(frozen=True)
class Transcript:
    name: str
    exchanges: list[Exchange]

    @property
    def mistakes(self) -> int:
        return sum(bool(exchange.faults) for exchange in self.exchanges)


def of_stories(stories: Sequence[Conversation], outcomes: Iterable[Outcome]) -> list[Transcript]:
    remaining = iter(outcomes)
    transcripts = [
        Transcript(s.name, [Exchange(t, next(remaining) if t.scored else None) for t in s.turns])
        for s in stories
    ]
    return _worst_first(transcripts)


def of_messages(outcomes: Iterable[Outcome]) -> list[Transcript]:
    """The misread messages of each true intent."""
    by_intent: dict[str, list[Exchange]] = {}
    for outcome in outcomes:
        if (exchange := Exchange(outcome.turn, outcome)).faults:
            by_intent.setdefault(str(outcome.turn.intent), []).append(exchange)
    return _worst_first([Transcript(*group) for group in by_intent.items()])


def pieces(text: str, spans: frozenset[Span], agreed: frozenset[Span]) -> Iterator[Piece]:
    done = 0
    for span in sorted(spans, key=lambda span: (span.place, repr(span))):
        # Where two extractors overlap, the shared words are shown once for each.
        yield Piece(text[done : span.start] if span.start >= done else " ")
        yield Piece(text[span.start : span.end], span, span in agreed)
        done = max(done, span.end)
    yield Piece(text[done:])


def _worst_first(transcripts: Iterable[Transcript]) -> list[Transcript]:
    return sorted((t for t in transcripts if t.mistakes), key=lambda t: -t.mistakes)
