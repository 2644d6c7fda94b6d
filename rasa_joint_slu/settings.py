"""How each network is built and trained. A preset is one set of these values."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

EPOCHS = 12
SEED = 1
# More examples than this need fewer passes.
_PLENTY = 32_000

Encoder = Literal["blstm", "lstm_la", "lstm", "rnn"]
AnySettings = TypeVar("AnySettings", bound="Settings")


@dataclass(frozen=True)
class Schedule:
    epochs: int = EPOCHS
    batch_size: int = 128
    """The most. Small data learns more from many small steps than from few large ones."""
    min_steps: int = 660
    """What `EPOCHS` epochs come to on small data, where that many passes would be too few."""
    optimiser: Literal["adam", "adagrad"] = "adam"
    learning_rate: float = 8e-3
    table_rate: float = 0.1
    """The embedding table always takes AdaGrad, which touches only the rows in a batch."""
    adagrad_start: float = 1e-6
    """Where AdaGrad's sums of squares start."""
    balance: float = 0.5
    """From 0 to 1: how far intents with few examples are drawn as often as those with many."""
    seed: int = SEED

    def size_of_batch(self, examples: int) -> int:
        return min(self.batch_size, max(32, examples // 100))

    def steps(self, examples: int) -> int:
        seen = min(examples, math.sqrt(examples * _PLENTY))
        steps = self.epochs * seen / self.size_of_batch(examples)
        return math.ceil(max(steps, self.min_steps * min(1, self.epochs / EPOCHS)))


@dataclass(frozen=True)
class HistoryMix:
    """How often a training example is shown with each kind of history."""

    blank: float = 0.1
    """None at all, so that an empty tracker means "unknown" rather than "first turn"."""
    telling: float = 0.3
    """One that fits its intent, although its words are clear."""
    answer: float = 0.2
    """A form's question that it answers. These draws come on top of the others."""
    interruption: float = 0.25
    """Among unrelated histories, a form's question."""
    unknown_action: float = 0.1
    mistaken: float = 0.1
    """One whose previous turn was partly or wholly misread."""
    story_prior: float = 10
    """The number of story turns at which they count as much as made-up ones."""


@dataclass(frozen=True)
class Variation:
    """How often training examples are varied in each way. All zeros leaves them as they are."""

    rare_word: float = 0.0
    """A word seen n times is shown as unknown in `rare_word / (rare_word + n)` of the draws."""
    any_word: float = 0.0
    entity_boost: float = 1.0
    """How many times as often the words of an entity are hidden."""
    typo: float = 0.0
    """A word is shown as unknown, but keeps its n-grams."""
    style: float = 0.0
    """An example loses its capitals and spacing."""
    match: float = 0.0
    """An example's values are not recognised as known ones."""
    vectors: float = 0.0
    """An example loses its dense features."""
    swap: float = 0.0
    """An entity gets another annotated value; as often again, one from a lookup."""
    invented: float = 0.0
    """An entity of an open type gets a made-up value."""
    punctuation: float = 0.0
    chatter: float = 0.0
    """Made-up words come before an example, and as often after it."""
    noise: float = 0.0
    """Made-up texts of no intent, as a share of the examples."""


@dataclass(frozen=True)
class Settings:
    """What the two networks have in common."""

    schedule: Schedule = Schedule()
    histories: HistoryMix = HistoryMix()
    variation: Variation = Variation(
        rare_word=0.5,
        any_word=0.1,
        entity_boost=1.5,
        typo=0.04,
        style=0.3,
        match=0.3,
        vectors=0.3,
        swap=0.3,
        invented=0.2,
        punctuation=0.05,
        chatter=0.1,
        noise=0.1,
    )
    dropout: float = 0.45
    smoothing: float = 0.02
    context: tuple[str, ...] = ("intent", "domain", "action", "slot")
    """The parts of the context that the network reads."""
    words_only: bool = False
    """Read words and nothing else: no spelling, known values or linear model."""
    width: int = 96
    hidden: int = 96
    network_weight: float = 0.65
    linear_weight: float = 3.5
    """These two weigh the models' scores, and set how sure a confidence is."""

    def for_size(self: AnySettings, examples: int) -> AnySettings:
        """Milder dropout and variation for large data, which is seen too few times to overfit."""
        passes = self.schedule.steps(examples) * self.schedule.size_of_batch(examples) / examples
        share = 1.0 if self.words_only else min(1.0, max(0.3, passes / 30))
        names = ("any_word", "typo", "invented", "punctuation", "noise")
        rates = {name: share * getattr(self.variation, name) for name in names}
        rates["chatter"] = self.variation.chatter if share > 0.5 else 0
        variation = replace(self.variation, **rates)
        return replace(self, dropout=self.dropout * share**0.6, variation=variation)

    def state(self) -> dict[str, Any]:
        """What a trained model depends on. How it was trained is not part of the stored format."""
        training = {"schedule", "histories", "variation", "dropout", "smoothing"}
        return {name: value for name, value in vars(self).items() if name not in training}

    @classmethod
    def from_state(cls: type[AnySettings], state: Mapping[str, Any]) -> AnySettings:
        return replace(cls(**state), context=tuple(state["context"]))


@dataclass(frozen=True)
class TaggerSettings(Settings):
    encoder: Encoder = "blstm"
    intents: bool = True
    entities: bool = True
    crf: bool = True
    intent_at_eos: bool = False
    second_opinion: bool = False
    """Score the intents with a convolution too. Trained apart, it errs in other places."""

    def for_size(self, examples: int) -> "TaggerSettings":
        """Only small data gains enough from a second opinion to pay for its time."""
        wanted = self.intents and not self.words_only and examples <= 3000
        return replace(super().for_size(examples), second_opinion=wanted)

    def with_encoder(self, encoder: Encoder) -> "TaggerSettings":
        # Without gates, AdaGrad's first full-sized steps would saturate the recurrence.
        gateless = encoder == "rnn" and self.schedule.optimiser == "adagrad"
        schedule = replace(self.schedule, adagrad_start=0.1) if gateless else self.schedule
        return replace(self, encoder=encoder, schedule=schedule)


DEFAULT_TAGGER = TaggerSettings()
DEFAULT_CLASSIFIER = Settings(
    schedule=Schedule(min_steps=400), context=("domain", "action", "slot"), width=48, hidden=100
)
PAPER_TAGGER = TaggerSettings(
    schedule=Schedule(
        balance=0, batch_size=10, min_steps=500, optimiser="adagrad", learning_rate=0.1
    ),
    variation=Variation(rare_word=0.5),
    dropout=0,
    smoothing=0,
    context=(),
    words_only=True,
    hidden=100,
    crf=False,
    intent_at_eos=True,
)
PAPER_CLASSIFIER = Settings(
    schedule=Schedule(balance=0, batch_size=64, min_steps=500),
    histories=HistoryMix(mistaken=0),
    variation=Variation(rare_word=0.25),
    dropout=0.5,
    smoothing=0,
    context=("domain",),
    words_only=True,
    width=50,
    hidden=100,
)
