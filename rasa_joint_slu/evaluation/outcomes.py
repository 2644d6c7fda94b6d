"""Whether a prediction is right for a turn, part by part."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from rasa_joint_slu.data.frames import NEGATED
from rasa_joint_slu.evaluation.turns import Prediction, Span, Turn


def trimmed(text: str, spans: Iterable[Span]) -> frozenset[Span]:
    """The spans less punctuation at their edges, on which tokenizers disagree."""
    kept = set()
    for span in spans:
        if core := re.search(r"\w(.*\w)?", text[span.start : span.end], re.DOTALL):
            kept.add(span._replace(start=span.start + core.start(), end=span.start + core.end()))
    return frozenset(kept)


@dataclass(frozen=True)
class Outcome:
    """A scored turn beside a model's prediction for it."""

    turn: Turn
    prediction: Prediction

    @cached_property
    def true_spans(self) -> frozenset[Span]:
        return trimmed(self.turn.text or "", self.turn.entities)

    @cached_property
    def found_spans(self) -> frozenset[Span]:
        return trimmed(self.turn.text or "", self.prediction.entities)

    @cached_property
    def true_slots(self) -> set[tuple[int, int, str]]:
        return {span.place for span in self.true_spans}

    @cached_property
    def found_slots(self) -> set[tuple[int, int, str]]:
        return {span.place for span in self.found_spans}

    @cached_property
    def agreed_spans(self) -> frozenset[Span]:
        """The true spans that were found as labelled, and the found ones that match them."""
        pairs = ((t, f) for t in self.true_spans for f in self.found_spans if _matches(t, f))
        return frozenset(span for pair in pairs for span in pair)

    @property
    def entities_right(self) -> bool:
        return self.true_spans | self.found_spans == self.agreed_spans

    @property
    def intent_right(self) -> bool:
        turn = self.turn
        return not turn.out_of_scope and self.prediction.intent in (turn.intent, *turn.also)

    @property
    def answer_right(self) -> bool:
        """The intent is right, and so is the response where the test names one."""
        key = self.turn.response_key
        return self.intent_right and (key is None or key in self.prediction.response_keys)

    @property
    def intents_found(self) -> bool:
        """None is missed of the intents of a message that has several."""
        intents = self.turn.intents
        return len(intents) < 2 or set(intents) <= set(self.prediction.expressed)

    @property
    def delivered(self) -> bool:
        """The user gets the right thing. For an out-of-scope message, that is a fallback."""
        if self.prediction.fell_back:
            return self.turn.out_of_scope
        return self.answer_right and self.intents_found

    @property
    def domain_wrong(self) -> bool:
        return self.turn.domain is not None and self.prediction.domain != self.turn.domain


def _matches(true: Span, found: Span) -> bool:
    # A test may leave out a role, but a value taken as negated fills no slot.
    role_right = found.role != NEGATED if true.role is None else found.role == true.role
    return (
        true.place == found.place
        and role_right
        and true.group in (None, found.group)
        and (true.value is None or _composed(true.value) == _composed(found.value or ""))
    )


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)
