"""Examples that nobody wrote, made of the bot's own and of a language's everyday phrases."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from random import Random
from typing import NamedTuple

from rasa_joint_slu.data.dataset import Dataset
from rasa_joint_slu.data.dialogues import Question
from rasa_joint_slu.data.frames import Example
from rasa_joint_slu.settings import LISTED_EXAMPLES
from rasa_joint_slu.training.fake_words import FakeWords
from rasa_joint_slu.training.languages import language_of
from rasa_joint_slu.training.values import Values
from rasa_joint_slu.training.variations import implied
from rasa_joint_slu.training.variations.answers import bare_answers
from rasa_joint_slu.training.variations.asides import asides
from rasa_joint_slu.training.variations.embedding import possessives, quotations
from rasa_joint_slu.training.variations.joins import Joins
from rasa_joint_slu.training.variations.negation import Negations
from rasa_joint_slu.training.variations.phrases import minor_intents, phrases

# A kind has this many times the examples that a pass draws of it, for a bot within these sizes.
_VARIETY = 3
_FEWEST, _MOST = 500, 3000
_LONGEST = 200
# A made-up example never counts for more than this part of one of the bot's own.
_HEAVIEST = 0.5


class Sources(NamedTuple):
    dataset: Dataset
    examples: Sequence[Example]
    """Those of the dataset's that may be varied. A held-out example may not."""
    questions: Sequence[Question]
    answering: Sequence[str]
    fake_words: FakeWords


class Varied(NamedTuple):
    examples: Mapping[str, Sequence[Example]]
    """By kind, each with its weight."""
    minor: Sequence[str]
    """The intents of yes, no, greetings, thanks and farewells."""


def vary(sources: Sources, shares: Mapping[str, float], random: Random) -> Varied:
    """`shares` has the kinds that are wanted, as `Settings.made_up` does."""
    own = sources.dataset.examples
    minor = minor_intents(own, language_of(sources.dataset.language))
    makers, written = _makers(sources, minor, random), {one.text.casefold() for one in own}
    made = {}
    for kind, share in shares.items():
        count = round(share * _VARIETY * min(max(len(own), _FEWEST), _MOST))
        found = filter(None, makers[kind](count) if share else ())
        kept = [one for one in found if one.context or one.text.casefold() not in written]
        drawn = min(_HEAVIEST, share * len(own) / max(len(kept), 1))
        made[kind] = [
            replace(one, weight=share if kind in LISTED_EXAMPLES else drawn) for one in kept
        ]
    return Varied(made, sorted({sample.intent for sample in minor.values() if sample.intent}))


def late_opposites(sources: Sources, varied: Varied, random: Random) -> list[Example]:
    """The opposites of the held-out examples, to be learnt once those are.

    An intent has few wordings, and the negation of each must turn it. Of a large bot, only a
    sample is varied anyway.
    """
    own, made = sources.dataset.examples, varied.examples.get("opposites")
    if not made or len(own) > _MOST:
        return []
    kept, written = set(sources.examples), {one.text.casefold() for one in own}
    others = {*varied.minor, *sources.answering}
    requests = [one for one in own if one.intent not in others and len(one.text) <= _LONGEST]
    negations = Negations(own, language_of(sources.dataset.language), random)
    found, _ = negations.requests([one for one in requests if one not in kept], among=requests)
    return [
        replace(one, weight=made[0].weight) for one in found if one.text.casefold() not in written
    ]


def _makers(
    sources: Sources, minor: Mapping[str, Example], random: Random
) -> Mapping[str, Callable[[int], Iterable[Example | None]]]:
    """For each kind, what makes about so many examples of it, or all that there are."""
    dataset, examples, questions, answering, fake_words = sources
    language = language_of(dataset.language)
    short = [one for one in examples if len(one.text) <= _LONGEST]
    short = random.sample(short, min(len(short), _MOST))
    said, values = phrases(dataset.examples, minor, language), Values(short, language)
    joins = Joins([*short, *said], minor, answering, language, random)
    labels = {sample.label for sample in minor.values()}
    requests = [one for one in short if one.label not in labels and one.intent not in answering]
    negations = Negations(dataset.examples, language, random)
    negated = cache(lambda: negations.requests(requests))

    def repeated(make: Callable[[], Example | None]) -> Callable[[int], Iterable[Example | None]]:
        return lambda count: (make() for _ in range(count if short else 0))

    return {
        "names": lambda _: implied.intent_names(dataset.examples),
        "follow-ups": lambda _: implied.follow_ups(examples, dataset.domains),
        "phrases": lambda _: said,
        "courtesy": repeated(joins.courteous),
        "short replies": repeated(joins.short_reply),
        "two requests": repeated(joins.two_requests),
        "two values": repeated(lambda: joins.two_values(values)),
        "opposites": lambda _: negated()[0],
        "negated requests": lambda _: negated()[1],
        "negative questions": lambda _: negations.questions(requests),
        "negated values": lambda count: negations.values(values, answering, 2 * count),
        "quotations": lambda count: quotations(short, values, count, random),
        "possessives": lambda _: possessives(short, values, language, random),
        "bare answers": lambda n: bare_answers(questions, answering, values, fake_words, n, random),
        "asides": lambda count: asides(requests, language, dataset.language, 3 * count, random),
        "noise": lambda count: (Example(text, None) for text in fake_words.noise(3 * count)),
    }
