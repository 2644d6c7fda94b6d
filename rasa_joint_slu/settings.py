"""How each network is built and trained. A preset is one set of these values."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, TypeVar

EPOCHS = 12
SEED = 1
MILD = 0.3

Encoder = Literal["blstm", "lstm_la", "lstm", "rnn"]
_Settings = TypeVar("_Settings", bound="Settings")


@dataclass(frozen=True)
class Schedule:
    epochs: int = EPOCHS
    batch_size: int = 64
    min_steps: int = 700
    """What `EPOCHS` epochs come to on small data, where that many passes would be too few."""
    optimiser: Literal["adam", "adagrad"] = "adam"
    learning_rate: float = 8e-3
    table_rate: float = 0.1
    table_start: float = 1e-6
    seed: int = SEED

    def size_of_batch(self, examples: int) -> int:
        """Small data learns more from many small steps than from few large ones."""
        return min(self.batch_size, max(32, examples // 100))

    def steps(self, examples: int) -> int:
        passes = self.epochs * examples / self.size_of_batch(examples)
        return math.ceil(max(passes, self.min_steps * min(1, self.epochs / EPOCHS)))


@dataclass(frozen=True)
class HistoryMix:
    """How often a training example is shown with each kind of history."""

    blank: float = 0.1
    """None at all, so that an empty tracker means "unknown" rather than "first turn"."""
    telling: float = 0.3
    """One that fits its intent, although its words are clear."""
    answer: float = 0.2
    """Answers, after the form's question for them. These come on top of the other draws."""
    interruption: float = 0.25
    """Among unrelated histories, a form's question."""
    unknown_action: float = 0.1
    mistaken: float = 0.1
    """One whose previous turn was partly or wholly misread."""
    story_prior: float = 10
    """The number of story turns at which they count as much as made-up ones."""
    clear: float = 0.6
    vague: float = 0.0


@dataclass(frozen=True)
class Variation:
    """How training examples are varied. All zeros leaves them as they are."""

    rare_word: float = 0.0
    """A word seen n times is shown as unknown in `rare_word / (rare_word + n)` of the draws."""
    any_word: float = 0.0
    entity_boost: float = 1.0
    style: float = 0.0
    match: float = 0.0
    swap: float = 0.0
    swap_within: float = 0.0
    invented: float = 0.0
    typo: float = 0.0
    punctuation: float = 0.0
    noise: float = 0.0
    """Made-up texts of no intent, as a share of the examples."""


VARIED = Variation(
    rare_word=0.5, any_word=0.1, entity_boost=1.5, style=0.3, match=0.3, swap=0.3,
    swap_within=0.5, punctuation=0.05, noise=0.1, invented=0.2, typo=0.04,
)  # fmt: skip


@dataclass(frozen=True)
class Settings:
    """What the two networks have in common."""

    schedule: Schedule = Schedule()
    variation: Variation = VARIED
    histories: HistoryMix = HistoryMix()
    context: tuple[str, ...] = ("intent", "domain", "action", "slot")
    """The parts of the context that the network reads."""
    words_only: bool = False
    """Read words and nothing else: no spelling, known values, vectors or linear model."""
    width: int = 96
    hidden: int = 96
    dropout: float = 0.45
    smoothing: float = 0.02
    network_weight: float = 0.7
    linear_weight: float = 3.5

    def for_size(self: _Settings, examples: int) -> _Settings:
        """Milder dropout and variation for large data, which is seen too few times to overfit."""
        schedule = self.schedule
        passes = schedule.steps(examples) * schedule.size_of_batch(examples) / examples
        share = 1.0 if self.words_only else min(1.0, max(MILD, passes / 30))
        rates = {name: share * getattr(self.variation, name) for name in ("any_word", "invented", "noise", "punctuation", "typo")}
        return replace(self, dropout=self.dropout * share**0.6, variation=replace(self.variation, **rates))

    @classmethod
    def from_state(cls: type[_Settings], state: Mapping[str, Any]) -> _Settings:
        """The settings that `dataclasses.asdict` made `state` of."""
        parts = {"schedule": Schedule, "variation": Variation, "histories": HistoryMix}
        nested = {name: part(**state[name]) for name, part in parts.items()}
        return cls(**{**state, **nested, "context": tuple(state["context"])})


@dataclass(frozen=True)
class TaggerSettings(Settings):
    encoder: Encoder = "blstm"
    intents: bool = True
    entities: bool = True
    crf: bool = True
    intent_at_eos: bool = False
    listed_bonus: float = 2.0


DEFAULT_CLASSIFIER = Settings(
    context=("domain", "action", "slot"), width=48, hidden=100, schedule=Schedule(min_steps=400)
)
PAPER_CLASSIFIER = Settings(
    schedule=Schedule(min_steps=500),
    variation=Variation(rare_word=0.25),
    histories=HistoryMix(mistaken=0),
    context=("domain",),
    words_only=True,
    width=50,
    hidden=100,
    dropout=0.5,
    smoothing=0,
    network_weight=1,
)
PAPER_TAGGER = TaggerSettings(
    schedule=Schedule(
        batch_size=10, min_steps=500, optimiser="adagrad", learning_rate=0.1, table_rate=0.1
    ),
    variation=Variation(rare_word=0.5),
    context=(),
    words_only=True,
    hidden=100,
    dropout=0,
    smoothing=0,
    network_weight=1,
    crf=False,
    intent_at_eos=True,
)
