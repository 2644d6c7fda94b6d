"""What users mean after each of the bot's actions, counted from the parses in the store.

The model has only the stories to tell it that. Where the traffic favours its runner-up, it is
wrong more often than its confidence says.
"""

from collections import Counter, defaultdict

from rasa_joint_slu.data.frames import Ranking, ranked

# How many messages the whole traffic counts for, beside those after one action.
_PSEUDO_MESSAGES = 8


class Traffic:
    def __init__(self) -> None:
        self._overall: Counter[str] = Counter()
        self._after: dict[str | None, Counter[str]] = defaultdict(Counter)

    def add(self, action: str | None, ranking: Ranking) -> None:
        self._overall.update(ranking)
        self._after[action].update(ranking)

    def reweighed(self, action: str | None, ranking: Ranking, counted: Ranking) -> Ranking:
        """`counted` is what this very message has added, which is no evidence about it."""
        total = self._overall.total() + len(self._overall) or 1

        def weight(intent: str) -> float:
            others = max(0.0, self._after[action][intent] - counted.get(intent, 0))
            return others + _PSEUDO_MESSAGES * (self._overall[intent] + 1) / total

        weighed = {intent: share * weight(intent) for intent, share in ranking.items()}
        scale = sum(ranking.values()) / (sum(weighed.values()) or 1)
        return ranked({intent: scale * share for intent, share in weighed.items()})
