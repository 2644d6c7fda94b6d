"""Weighs every stored message, and remembers a fixed number of the most promising."""

import hashlib
import heapq
import math
import re
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from rasa_joint_slu.adapters.parse_data import as_ranking
from rasa_joint_slu.data.frames import Ranking
from rasa_joint_slu.diagnostics.traffic import Traffic
from rasa_joint_slu.diagnostics.trouble import SIGNS, StoredTurn
from rasa_joint_slu.evaluation.suite import wording
from rasa_joint_slu.evaluation.turns import FALLBACK_INTENT

# Messages are counted in a fixed number of counters, which a few of them will share.
_COUNTERS = 2**23
# No reading is so sure that signs of trouble cannot raise a doubt.
_LEAST_DOUBT = 0.03
_FREQUENCY = 0.25

Parse = Mapping[str, Any]


class Doubt(NamedTuple):
    chance: float
    """That the message was misread."""
    reasons: Sequence[str]


class _Entry(NamedTuple):
    chance: float
    sender: str
    position: int


def digest(text: str) -> str:
    """What copies of a message share. Letter case, punctuation and numbers make no difference."""
    plain = re.sub(r"\d+", "0", wording(text) or text)
    return hashlib.sha256(plain.encode(errors="surrogatepass")).hexdigest()[:16]


def ranking_of(parse: Parse) -> Ranking:
    """The intents under any fallback, the best first."""
    ranking = as_ranking(parse.get("intent_ranking") or [parse.get("intent") or {}])
    ranking.pop(FALLBACK_INTENT, None)
    return ranking


def worth(chance: float, count: int) -> float:
    return chance * (1 + _FREQUENCY * math.log(count))


class Shortlist:
    """For each message, the turn at which it was likeliest misread."""

    def __init__(self, size: int, done: Container[str]) -> None:
        self._size, self._done = size, done
        self._counts = np.zeros(_COUNTERS, np.uint32)
        self._traffic = Traffic()
        self._best: dict[str, _Entry] = {}

    def __len__(self) -> int:
        return len(self._best)

    def add(self, sender: str, turn: StoredTurn) -> None:
        message, parse = digest(turn.text), turn.event.parse_data
        if not self.count(message):  # Or a frequent mistake would vouch for itself.
            self._traffic.add(turn.action, ranking_of(parse))
        self._counts[int(message, 16) % _COUNTERS] += 1
        if message not in self._done:
            entry = _Entry(self.doubt(turn, parse).chance, sender, turn.index)
            if message not in self._best or entry.chance > self._best[message].chance:
                self._best[message] = entry
            if len(self._best) >= 2 * self._size:
                self._trim()

    def count(self, message: str) -> int:
        return int(self._counts[int(message, 16) % _COUNTERS])

    def doubt(self, turn: StoredTurn, parse: Parse) -> Doubt:
        """About a reading of the turn: the one on record, or a newer model's."""
        ranking, name = ranking_of(parse), (parse.get("intent") or {}).get("name")
        if not ranking:
            return Doubt(1.0, ())
        best = next(iter(ranking))
        likely = self._traffic.reweighed(turn.action, ranking, ranking_of(turn.event.parse_data))
        # A user who got a fallback was failed, whatever the traffic says.
        sure = min(likely[best], ranking[best]) if name == FALLBACK_INTENT else likely[best]
        sure *= 1 - _LEAST_DOUBT
        # The trouble followed another reading, if the model has changed its mind since.
        troubled = name in (turn.event.intent_name, FALLBACK_INTENT)
        reasons = [sign for sign in SIGNS if troubled and sign in turn.signs]
        wrong = (1 - sure) * math.prod(SIGNS[sign] for sign in reasons)
        if (usual := next(iter(likely))) != best:
            reasons.append(f"other users more often mean {usual} here")
        return Doubt(wrong / (wrong + sure), reasons)

    def by_sender(self) -> dict[str, set[tuple[int, str]]]:
        """Each message's place among its sender's events, with its digest."""
        self._trim()
        found = defaultdict(set)
        for message, (_, sender, position) in self._best.items():
            found[sender].add((position, message))
        return found

    def _trim(self) -> None:
        def key(item: tuple[str, _Entry]) -> float:
            return worth(item[1].chance, self.count(item[0]))

        self._best = dict(heapq.nlargest(self._size, self._best.items(), key=key))
