"""Cuts a message where the network finds a new request, and chooses the main one."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from rasa_joint_slu.data.frames import Array, Entity, IntentSpan
from rasa_joint_slu.features.featurizer import Text
from rasa_joint_slu.features.gazetteer import NEGATOR
from rasa_joint_slu.features.tokens import CLAUSE_ENDS
from rasa_joint_slu.models.evidence import Evidence, softmax
from rasa_joint_slu.models.intents import IntentLabels

CUTS = ("goes on", "begins", "between")
GOES_ON, BEGINS, BETWEEN = range(len(CUTS))
# Each part is read again, so a long text stays whole.
_MOST_PARTS = 6
# A cut need not be likely, since its parts must be understood to count.
_LIKELY_CUT = _LIKELY_GAP = 0.15
# But "don't" and "cancel my order" are both understood, and together mean the opposite.
_SURE_CUT = 0.8
_UNDERSTOOD = 0.65


class Segment(NamedTuple):
    """A message or a part of one, as the ensemble read it."""

    text: Text
    offset: int
    probabilities: Array
    evidence: Evidence
    row: int
    """Its place in `evidence`."""


class _Found(NamedTuple):
    segment: Segment
    span: IntentSpan


def spans(text: Text, scores: Array, entities: Sequence[Entity]) -> list[tuple[int, int]]:
    """Where each part starts and ends, or nothing for a text in one part. No entity is cut."""
    shares, tokens = softmax(scores), text.tokens
    between = shares[:, BETWEEN] > _LIKELY_GAP
    begins = shares[:, BEGINS] > _LIKELY_CUT
    begins[1:] |= between[:-1] & ~between[1:]
    cuts = [
        at
        for at in begins.nonzero()[0].tolist()
        if at
        and not any(one.start < tokens[at].start < one.end for one in entities)
        and (shares[at, BEGINS] > _SURE_CUT or not _is_negated(text, at))
    ]
    if not 0 < len(cuts) < _MOST_PARTS:
        return []
    found = []
    for first, stop in pairwise([0, *cuts, len(tokens)]):
        while stop - 1 > first and stop < len(tokens) and between[stop - 1]:
            stop -= 1
        found.append((tokens[first].start, tokens[stop - 1].end))
    return found


def _is_negated(text: Text, at: int) -> bool:
    """Whether a negator stands before this token in its clause."""
    return any(
        label == NEGATOR
        and span.start < at
        and CLAUSE_ENDS.isdisjoint(token.word for token in text.tokens[span.stop : at])
        for span, label in text.matches
    )


def choose(
    whole: Segment, parts: Sequence[Segment], labels: IntentLabels
) -> tuple[Segment, list[IntentSpan]]:
    """The reading that ranks the intents, and each intent expressed, the main one first."""
    if not labels.names:
        return whole, []
    entire = _best(whole, labels)
    found: dict[str, _Found] = {}
    for one in (_best(part, labels) for part in parts):
        name = one.span.name
        detail = name in labels.answering and any(other not in labels.minor for other in found)
        if one.span.confidence > _UNDERSTOOD and not detail:
            found[name] = max(found.get(name, one), one, key=lambda one: one.span.confidence)
    if not found or entire.span.name in labels.compounds:
        return whole, [entire.span]
    requests = [one for name, one in found.items() if name not in labels.minor]
    named = found.get(entire.span.name)
    main = named or entire
    if requests and (main is entire or main.span.name in labels.minor):
        main = max(requests, key=lambda one: one.span.confidence)
        is_request = entire.span.name not in (*labels.minor, *labels.answering)
        if is_request and entire.span.confidence > main.span.confidence:
            return whole, [entire.span]  # A part that says something else has lost its sense.
    if main is named and entire.span.confidence > main.span.confidence:
        span = main.span
        main = _Found(whole, IntentSpan(span.name, span.start, span.end, entire.span.confidence))
    others = [one.span for name, one in found.items() if name != main.span.name]
    return main.segment, [main.span, *others]


def _best(segment: Segment, labels: IntentLabels) -> _Found:
    index, tokens = int(segment.probabilities[:-1].argmax()), segment.text.tokens
    start, end = segment.offset + tokens[0].start, segment.offset + tokens[-1].end
    sure = segment.probabilities.item(index)
    return _Found(segment, IntentSpan(labels.intents[index], start, end, sure))
