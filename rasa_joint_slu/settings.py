"""How each network is built and trained. A preset is one set of these values."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeVar

EPOCHS = 12
SEED = 1
# More examples than this need fewer passes.
_PLENTY = 32_000
_FEW, _NARROW = 3000, 64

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
class FineTuning:
    """Of a pretrained encoder's top layers, before the network is trained on its vectors."""

    batch_size: int = 16
    learning_rate: float = 3e-4
    dropout: float = 0.1
    kept: float = 0.6
    """The share of each weight's change that is kept, as traffic is unlike the examples."""
    passes: int = 3
    fewest: int = 3200
    most: int = 16_000

    def draws(self, examples: int, epochs: int) -> int:
        """How many varied examples it learns from."""
        return math.ceil(min(max(self.passes * examples, self.fewest), self.most) * epochs / EPOCHS)


@dataclass(frozen=True)
class HistoryMix:
    """How often a training example is shown with each kind of history."""

    blank: float = 0.2
    """None at all: the network's scores without history are its reading of the words."""
    answer: float = 0.2
    """A form's question that it answers. These draws come on top of the others."""
    interruption: float = 0.25
    """Among unrelated histories, a form's question."""
    mistaken: float = 0.1
    """One whose previous turn was partly or wholly misread."""
    story_prior: float = 10
    """The number of story turns at which an intent is shown in them as often as elsewhere."""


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
    borrowed: float = 0.0
    """An entity gets a value of another type that shares values with its own."""
    invented: float = 0.0
    """An entity of an open type gets a made-up value."""
    punctuation: float = 0.0
    chatter: float = 0.0
    """Made-up words come before an example, and as often after it."""


# Made-up examples by kind. Those of a list have this weight each, where the bot's own have 1.
LISTED_EXAMPLES = {"names": 1.0, "follow-ups": 1.0, "phrases": 0.25}
# Those that are drawn at random have, together, this share of the weight of the bot's own.
DRAWN_EXAMPLES = {
    "courtesy": 0.2,
    "short replies": 0.03,
    "two requests": 0.13,
    "two values": 0.02,
    "negated requests": 0.06,
    "opposites": 0.15,
    "negative questions": 0.04,
    "quotations": 0.05,
    "possessives": 0.02,
    "negated values": 0.09,
    "bare answers": 0.1,
    "asides": 0.06,
    "noise": 0.1,
}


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
        swap=0.45,
        borrowed=0.3,
        invented=0.25,
        punctuation=0.05,
        chatter=0.1,
    )
    made_up: Mapping[str, float] = field(default_factory=lambda: LISTED_EXAMPLES | DRAWN_EXAMPLES)
    """The kinds of made-up example, with how much each counts."""
    token_vectors: bool = True
    """Of a pretrained encoder, read the tokens' vectors too, and not only the sentence's."""
    fine_tuning: FineTuning | None = None
    dropout: float = 0.45
    smoothing: float = 0.02
    context: tuple[str, ...] = ("intent", "domain", "action", "slot")
    """The parts of the context that the network reads."""
    words_only: bool = False
    """Read words and nothing else: no spelling, known values or linear model."""
    width: int = 96
    hidden: int = 96
    held_out: float = 0.2
    """The share of the examples and stories that the ensemble's weights are fitted on."""
    held_until: float = 0.5
    """The share of the network's steps that are taken without them."""

    def for_size(self: AnySettings, examples: int) -> AnySettings:
        """Milder dropout and variation for large data, which is seen too few times to overfit."""
        passes = self.schedule.steps(examples) * self.schedule.size_of_batch(examples) / examples
        share = 1.0 if self.words_only else min(1.0, max(0.3, passes / 30))
        names = ("any_word", "typo", "borrowed", "invented", "punctuation")
        rates = {name: share * getattr(self.variation, name) for name in names}
        rates["chatter"] = self.variation.chatter if share > 0.5 else 0
        variation = replace(self.variation, **rates)
        drawn = dict.fromkeys(DRAWN_EXAMPLES, share**1.5)
        made_up = {kind: one * drawn.get(kind, 1) for kind, one in self.made_up.items()}
        return replace(
            self, dropout=self.dropout * share**0.6, variation=variation, made_up=made_up
        )

    def state(self) -> dict[str, Any]:
        """What a trained model depends on. How it was trained is not part of the stored format."""
        training = {"schedule", "histories", "variation", "made_up", "token_vectors"}
        training |= {"fine_tuning", "dropout", "smoothing", "held_out", "held_until"}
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
    cuts: bool = True
    """Find where a second request begins."""
    keywords: int = 0
    """The width of a second reading of the intent, from single tokens, for small data."""

    def for_size(self, examples: int) -> "TaggerSettings":
        """Small data is learnt as well by a narrower network, in two thirds of the time."""
        sized = super().for_size(examples)
        if examples > _FEW or self.words_only:
            return replace(sized, keywords=0)
        # It has fewer units to spare. And with few stories, its reading without history counts.
        histories = replace(self.histories, blank=1.5 * self.histories.blank)
        dropout = 0.8 * sized.dropout
        return replace(sized, width=_NARROW, hidden=_NARROW, dropout=dropout, histories=histories)

    def with_encoder(self, encoder: Encoder) -> "TaggerSettings":
        # Without gates, AdaGrad's first full-sized steps would saturate the recurrence.
        gateless = encoder == "rnn" and self.schedule.optimiser == "adagrad"
        schedule = replace(self.schedule, adagrad_start=0.1) if gateless else self.schedule
        return replace(self, encoder=encoder, schedule=schedule)


DEFAULT_TAGGER = TaggerSettings(fine_tuning=FineTuning(), keywords=48)
DEFAULT_CLASSIFIER = Settings(
    schedule=Schedule(min_steps=200),
    context=("domain", "action", "slot"),
    width=48,
    hidden=100,
    token_vectors=False,
    made_up=LISTED_EXAMPLES
    | {kind: DRAWN_EXAMPLES[kind] for kind in ("negated requests", "opposites", "noise")},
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
    held_out=0,
    made_up={},
    hidden=100,
    crf=False,
    intent_at_eos=True,
    cuts=False,
)
PAPER_CLASSIFIER = Settings(
    schedule=Schedule(balance=0, batch_size=64, min_steps=500),
    histories=HistoryMix(blank=0.1, mistaken=0),
    variation=Variation(rare_word=0.25),
    dropout=0.5,
    smoothing=0,
    context=("domain",),
    words_only=True,
    held_out=0,
    made_up={},
    width=50,
    hidden=100,
)
