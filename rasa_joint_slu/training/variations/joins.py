"""Messages of several parts: courtesy around a request, two requests, and two values."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random

from rasa_joint_slu.data.frames import Entity, Example, IntentSpan
from rasa_joint_slu.training.languages import Language
from rasa_joint_slu.training.values import Values
from rasa_joint_slu.training.variations.edits import appended, open_ended, spliced

_PAUSES = (", ", ", ", ". ", "! ", " ")
_STOPS = (". ", "? ", ", ")


def joined(first: Example, between: str, second: Example, main: Example) -> Example:
    """One example after the other, under the label of `main`. Each keeps its intent as a span."""
    first = open_ended(first)
    both = appended(appended(first, between), second.text, second.entities)
    start = len(both.text) - len(second.text)
    spans: tuple[IntentSpan, ...] = ()
    if first.intent and second.intent and first.label != second.label:
        spans = (
            IntentSpan(first.intent, 0, len(first.text)),
            IntentSpan(second.intent, start, len(both.text)),
        )
    annotated = first.annotated and second.annotated
    return replace(
        main,
        text=both.text,
        entities=both.entities,
        annotated=annotated,
        intents=spans,
        vectors=both.vectors,
    )


class Joins:
    def __init__(
        self,
        examples: Sequence[Example],
        minor: Mapping[str, Example],
        answering: Sequence[str],
        language: Language,
        random: Random,
    ) -> None:
        self._language, self._random, self._answering = language, random, answering
        labels = {sample.label for sample in minor.values()}
        self._requests = [one for one in examples if one.label not in labels] or list(examples)

        def said(kind: str) -> list[Example]:
            """A phrase that the bot has no intent for is only a filler."""
            sample = minor.get(kind)
            if sample is None:
                return [Example(phrase, None) for phrase in getattr(language, kind)]
            return [one for one in examples if one.label == sample.label and not one.entities]

        self._greetings, self._thanks, self._farewells = map(
            said, ("greeting", "thanks", "farewell")
        )
        self._answers = [said(kind) for kind in ("agreement", "refusal") if kind in minor]
        self._openers, self._closers = said("openers"), said("closers")

    def courteous(self) -> Example:
        """A request with a greeting, an apology, a yes or a no before it, or thanks after it."""
        choose, request = self._random.choice, self._random.choice(self._requests)
        before = [self._greetings, self._openers, self._thanks, *self._answers]
        after = [self._thanks, self._closers, self._thanks + self._farewells]
        side = self._random.random()
        if side < 0.4 and (closings := choose(after)):
            request = joined(request, choose(_PAUSES), choose(closings), request)
        if side > 0.3 and (openings := choose(before)):
            opened = joined(choose(openings), choose(_PAUSES), request, request)
            by = len(opened.text) - len(request.text)
            later = [IntentSpan(one.name, one.start + by, one.end + by) for one in request.intents]
            request = replace(
                opened, intents=(*opened.intents[:1], *later) if later else opened.intents
            )
        return request

    def short_reply(self) -> Example | None:
        """Two phrases, as in "no, thank you" and "yes, go ahead"."""
        choose = self._random.choice
        kinds = [kind for kind in (*self._answers, self._thanks) if kind and kind[0].intent]
        if not kinds:
            return None
        kind = choose(kinds)
        first, second = choose(kind), choose(choose([kind, self._thanks, self._farewells]) or kind)
        return joined(first, choose(_PAUSES), second, first)

    def two_requests(self) -> Example:
        choose, joiners = self._random.choice, self._language.joiners
        first, second = choose(self._requests), choose(self._requests)
        if second.intent in self._answering:
            first, second = second, first
        between = choose(_STOPS)
        if joiners and self._random.random() < 0.7:
            between = f"{choose([' ', ' ', between])}{choose(joiners)} "
        return joined(first, between, second, second if first.intent in self._answering else first)

    def two_values(self, values: Values) -> Example | None:
        """One request for two things, which is not to be cut."""
        if not (values.holders and self._language.conjunctions):
            return None
        example, entity = self._random.choice(values.holders)
        word = f" {self._random.choice(self._language.conjunctions)} "
        text, other = values.phrase(entity.type, self._random)
        other = Entity(
            other.start + len(word), other.end + len(word), entity.type, entity.role, entity.group
        )
        return spliced(example, entity.end, entity.end, word + text, [other])
