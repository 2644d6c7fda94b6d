"""The plain types that everything passes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from operator import itemgetter
from typing import Any

from numpy.typing import NDArray

Array = NDArray[Any]
Ranking = dict[str, float]
"""Labels with their confidences, the best first."""
IntentDomains = Mapping[str, str | None]
"""Each intent's domain, or None for a shared intent."""

MAX_CHARACTERS = 10_000
NEGATED = "negated"
"""The role of a value that the user rejects."""


@dataclass(frozen=True)
class Entity:
    start: int
    end: int
    type: str
    role: str | None = None
    group: str | None = None
    confidences: Mapping[str, float] = field(default_factory=dict, compare=False)
    """For a prediction: the confidence in its `entity`, `role` and `group`."""


@dataclass(frozen=True)
class Vectors:
    """What the pipeline's dense featurizers made of a text."""

    spans: Sequence[tuple[int, int]] = ()
    tokens: Array | None = None  # (spans, width)
    sentence: Array | None = None  # (width,)


@dataclass(frozen=True)
class IntentSpan:
    """One of the intents that a message expresses, with the characters that express it."""

    name: str
    start: int
    end: int
    confidence: float = field(default=1.0, compare=False)


@dataclass(frozen=True)
class Context:
    """What the conversation says before a message. It is empty where there is no history."""

    intents: Mapping[str, float] = field(default_factory=dict)
    domains: Mapping[str, float] = field(default_factory=dict)
    action: str | None = None
    slot: str | None = None
    """The slot that `action`, a form, is asking for."""
    opening: bool = field(default=False, compare=False)
    """The message opens a conversation. One that is parsed alone may stand anywhere in one."""


@dataclass(frozen=True)
class Example:
    text: str
    intent: str | None
    """None marks text that belongs to no intent."""
    entities: tuple[Entity, ...] = ()
    annotated: bool = True
    """False where the lack of entities means nothing, as in a story's text."""
    vectors: Vectors = field(default=Vectors(), compare=False)
    response_key: str | None = None
    """For a retrieval intent, the answer's whole name, as in `faq/opening_hours`."""
    intents: tuple[IntentSpan, ...] = ()
    """Where the text expresses several intents, each of them."""
    context: Context | None = field(default=None, compare=False)
    """The conversation that it was said in, where that is known."""
    weight: float = 1.0

    @property
    def label(self) -> str | None:
        """What the tagger chooses among: the answer of a retrieval intent, or else the intent."""
        return self.response_key or self.intent


@dataclass(frozen=True)
class Glossary:
    """The values and patterns that a bot lists beside its examples."""

    lookups: Mapping[str, Sequence[str]] = field(default_factory=dict)
    regexes: Mapping[str, Sequence[str]] = field(default_factory=dict)
    synonyms: Mapping[str, str] = field(default_factory=dict)
    """Each spelling, with the value that it stands for."""
    fuzzy: Sequence[str] = ()
    """The entity types whose values count when they are misspelt."""


@dataclass(frozen=True)
class Frame:
    intents: Ranking = field(default_factory=dict)
    domains: Ranking = field(default_factory=dict)
    entities: tuple[Entity, ...] = ()
    responses: Mapping[str, Ranking] = field(default_factory=dict)
    """For each retrieval intent, its response keys, with their confidences given that intent."""
    expressed: tuple[IntentSpan, ...] = ()
    """Every intent that the message expresses, the main one first."""


def ranked(scores: Mapping[str, float]) -> Ranking:
    """Sort by falling score. Ties keep their order."""
    return dict(sorted(scores.items(), key=itemgetter(1), reverse=True))


def top(ranking: Ranking, most: int) -> Ranking:
    """The `most` best or, for 0, all."""
    return dict(islice(ranking.items(), most or None))


def normalised(scores: Mapping[str, float]) -> Ranking:
    total = sum(scores.values())
    return {name: score / total for name, score in ranked(scores).items() if score > 0}
