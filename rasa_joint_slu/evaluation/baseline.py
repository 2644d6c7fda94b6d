"""Whether a model is worse than a baseline beyond noise, on the same tests."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.stats import binom

from rasa_joint_slu.evaluation.outcomes import Outcome
from rasa_joint_slu.evaluation.turns import Span

SIGNIFICANCE = 0.05
# Another seed is not quite a fair coin: it moves whole groups of similar messages one way. Up to
# this share of the messages that changed may be breaks, and no amount of tests makes that a loss.
BREAKS_BY_CHANCE = 0.55
RESAMPLES = 10_000
FEWEST_BREAKS = int(np.ceil(np.log(SIGNIFICANCE) / np.log(BREAKS_BY_CHANCE)))


@dataclass(frozen=True)
class Pair:
    """A message's outcomes under the baseline and the model. A single message has no story."""

    story: str | None
    before: Outcome
    after: Outcome


@dataclass(frozen=True)
class Measure:
    """One way in which a message can be right, and how to say what was wanted and given."""

    name: str
    right: Callable[[Outcome], bool]
    wanted: Callable[[Outcome], str]
    given: Callable[[Outcome], str]

    def gain(self, pair: Pair) -> int:
        return self.right(pair.after) - self.right(pair.before)

    def describe(self, pair: Pair) -> dict[str, str | None]:
        return {
            "story": pair.story,
            "text": pair.after.turn.text,
            "expected": self.wanted(pair.after),
            "baseline": self.given(pair.before),
            "model": self.given(pair.after),
        }


def _answer(outcome: Outcome) -> str:
    return "a fallback" if outcome.prediction.fell_back else outcome.prediction.label or "nothing"


def _entities(outcome: Outcome, spans: Iterable[Span]) -> str:
    text = outcome.turn.text or ""
    found = sorted((s.start, words := text[s.start : s.end], s.describe(words)) for s in spans)
    return " ".join(f"[{words}]({label})" for _, words, label in found) or "none"


DELIVERED = Measure(
    "delivered",
    right=lambda outcome: outcome.delivered,
    wanted=lambda outcome: "a fallback" if outcome.turn.out_of_scope else str(outcome.turn.label),
    given=_answer,
)
ENTITIES = Measure(
    "entities",
    right=lambda outcome: outcome.turn.out_of_scope or outcome.entities_right,
    wanted=lambda outcome: _entities(outcome, outcome.true_spans),
    given=lambda outcome: _entities(outcome, outcome.found_spans),
)


@dataclass(frozen=True)
class Comparison:
    measure: Measure
    broke: list[Pair]
    mended: list[Pair]
    p_value: float

    @property
    def worse(self) -> bool:
        return self.p_value < SIGNIFICANCE


def compare(conversations: Sequence[Sequence[Pair]]) -> list[Comparison]:
    """Compare what users get and, where the tests label any, the entities."""
    labelled = any(pair.after.true_spans for pairs in conversations for pair in pairs)
    measures = [DELIVERED, ENTITIES] if labelled else [DELIVERED]
    return [_compare(measure, conversations) for measure in measures]


def paired(
    stories: Sequence[tuple[str, int]], before: Sequence[Outcome], after: Sequence[Outcome]
) -> Iterator[list[Pair]]:
    """Group two models' outcomes by story, given its name and size. The rest each stand alone."""
    pairs = zip(before, after, strict=True)
    for name, size in stories:
        yield [Pair(name, *next(pairs)) for _ in range(size)]
    yield from ([Pair(None, *pair)] for pair in pairs)


def _compare(measure: Measure, conversations: Sequence[Sequence[Pair]]) -> Comparison:
    broke = [pair for pairs in conversations for pair in pairs if measure.gain(pair) < 0]
    mended = [pair for pairs in conversations for pair in pairs if measure.gain(pair) > 0]
    # One mistake leads to the next, so conversations are the units. Resampling a few of them
    # understates the noise, which is never less than that of independent messages.
    by_conversation = _bootstrap([sum(map(measure.gain, pairs)) for pairs in conversations])
    by_message = binom.sf(len(broke) - 1, len(broke) + len(mended), BREAKS_BY_CHANCE)
    return Comparison(measure, broke, mended, max(by_conversation, float(by_message)))


def _bootstrap(gains: Sequence[int]) -> float:
    """The share of resamples of the conversations in which the model loses nothing."""
    values, counts = np.array(sorted(Counter(gains).items())).T
    drawn = np.random.default_rng(0).multinomial(len(gains), counts / len(gains), RESAMPLES)
    return float(np.mean(drawn @ values >= 0))
