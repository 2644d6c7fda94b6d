"""What a user is likely to say next, counted from the bot's stories, rules and forms.

Each estimate starts from a more general one, and leaves it as far as its own counts allow: what
follows this action, from what follows any action, from the examples' shares.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from rasa_joint_slu.data.domains import domain_names
from rasa_joint_slu.data.frames import Array, Context, IntentDomains

# How many turns a more general estimate counts for.
_PSEUDO_TURNS = 8
# Stories leave out most of what users do. This share is kept for it, however many there are.
_UNSCRIPTED = 0.3
# An intent's openings count up to this. Authors begin every story with a greeting; users do not.
_MOST_OPENINGS = 2
# The share of answers after a form's question, which stories skip.
_ANSWERED = 0.7
# Without stories: the share of requests that stay in the domain, and of those that go on with
# the previous request.
_STAY, _REPEAT = 0.85, 0.5

ANY_ACTION = ""


@dataclass(frozen=True)
class Counts:
    """The keys of `intents` and `moves` are the bot's actions, and `ANY_ACTION`."""

    shares: Mapping[str, float]
    """Each intent's share of the examples, as they are weighed in training."""
    intents: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    moves: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    """Requests that `stay` in the domain or `switch`, and that `repeat` the last or `change` it."""
    answers: Mapping[str, Mapping[str, Sequence[str]]] = field(default_factory=dict)
    """By form and slot, the intents that answer the question."""
    openers: Mapping[str, int] = field(default_factory=dict)
    """How many stories and rules each intent begins."""


class _Expected(NamedTuple):
    shares: Array
    stay: float
    repeat: float


class Prior:
    def __init__(self, counts: Counts, domains: IntentDomains) -> None:
        self._counts, self.intents = counts, sorted(domains)
        self._index = {name: place for place, name in enumerate(self.intents)}
        self._domains = {name: place for place, name in enumerate(domain_names(domains))}
        # A shared intent has the last place, in which no conversation is.
        shared = len(self._domains)
        self._homes = np.array([self._domains.get(domains[i] or "", shared) for i in self.intents])
        self._requests = self._homes < shared
        self.base = _normalised(self._vector(counts.shares) + 1e-9)
        overall = self._counted(ANY_ACTION, _Expected(self.base, _STAY, _REPEAT))
        self._overall = overall._replace(shares=self._with_unscripted(overall.shares))
        openers = np.minimum(self._vector(counts.openers), _MOST_OPENINGS)
        self._opening = self._with_unscripted(_normalised(openers + _PSEUDO_TURNS * self.base))
        self._after = lru_cache(1024)(self._expected)

    def shares(self, context: Context) -> Array:
        """The probability of each of `intents`, before the message is read."""
        if context.opening:
            return self._opening
        shares, stay, repeat = self._after(context.action, context.slot)
        if not context.domains:
            return shares
        # The requests' share is dealt out anew: to the same request, its domain, and the others.
        belief = np.zeros(len(self._domains) + 1)
        for name, share in context.domains.items():
            belief[self._domains[name]] = share
        requests, inside = shares * self._requests, belief[self._homes]
        staying = inside * shares / np.bincount(self._homes, shares)[self._homes]
        again = repeat * self._vector(context.intents) * self._requests
        moved = stay * (again + (1 - again.sum()) * staying)
        moved += (1 - stay) * _normalised(requests * (1 - inside))
        expected: Array = shares - requests + requests.sum() * _normalised(moved)
        return expected

    def _with_unscripted(self, shares: Array) -> Array:
        mixed: Array = _UNSCRIPTED * self.base + (1 - _UNSCRIPTED) * shares
        return mixed

    def _expected(self, action: str | None, slot: str | None) -> _Expected:
        expected = self._counted(action, self._overall) if action else self._overall
        answers = self._counts.answers.get(action or "", {}).get(slot or "")
        if not answers:
            return expected
        answered = self._vector(dict.fromkeys(answers, 1 / len(answers)))
        return expected._replace(shares=_ANSWERED * answered + (1 - _ANSWERED) * expected.shares)

    def _counted(self, action: str, general: _Expected) -> _Expected:
        moves = Counter(self._counts.moves.get(action, {}))

        def rate(yes: str, no: str, usual: float) -> float:
            return (moves[yes] + _PSEUDO_TURNS * usual) / (moves[yes] + moves[no] + _PSEUDO_TURNS)

        seen = self._vector(self._counts.intents.get(action, {}))
        return _Expected(
            _normalised(seen + _PSEUDO_TURNS * general.shares),
            rate("stay", "switch", general.stay),
            rate("repeat", "change", general.repeat),
        )

    def _vector(self, values: Mapping[str, float]) -> Array:
        vector = np.zeros(len(self.intents))
        for name, value in values.items():
            vector[self._index[name]] = value
        return vector


def _normalised(values: Array) -> Array:
    shares: Array = values / (values.sum() or 1)
    return shares
