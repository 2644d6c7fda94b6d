"""From the tagger's labels to intents: a label is an intent, or an answer of a retrieval intent."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np

from rasa_joint_slu.data.frames import Array, IntentSpan, Ranking, normalised


@dataclass(frozen=True)
class IntentLabels:
    names: Sequence[str]
    """In the network's order."""
    intents: Sequence[str]
    """Each label's intent."""
    answering: Sequence[str] = ()
    """The intents like `inform`."""
    minor: Sequence[str] = ()
    """The intents of yes, no, greetings and thanks, which yield to a request beside them."""
    compounds: Sequence[str] = ()
    """The names like `a+b` in the bot's examples, stories and rules."""

    def ranking(self, probabilities: Array, most: int) -> Ranking:
        """A retrieval intent is as sure as its best answer, so a doubtful choice falls back."""
        ranking: Ranking = {}
        shares = probabilities.tolist()
        for index in np.argsort(-probabilities[:-1], kind="stable").tolist():
            ranking.setdefault(self.intents[index], shares[index])
            if len(ranking) == most:
                break
        return ranking

    def answers(self, probabilities: Array) -> bool:
        """Whether the likeliest intent is one like `inform`."""
        return bool(self.names) and self.intents[int(probabilities[:-1].argmax())] in self.answering

    def responses(self, probabilities: Array) -> Mapping[str, Ranking]:
        return {
            intent: normalised({self.names[at]: probabilities.item(at) + 1e-30 for at in places})
            for intent, places in self._answers.items()
        }

    def compounded(
        self, ranking: Ranking, expressed: list[IntentSpan]
    ) -> tuple[Ranking, list[IntentSpan]]:
        """The bot's one name for a message's intents, or for its requests, leads the ranking."""
        requests = [one for one in expressed if one.name not in self.minor]
        for parts in (expressed, requests):
            if name := self._compounds.get(frozenset(one.name for one in parts)):
                sure = prod(one.confidence for one in parts)
                others = {one: min(sure, share * (1 - sure)) for one, share in ranking.items()}
                start, end = min(one.start for one in parts), max(one.end for one in parts)
                beside = [one for one in expressed if one not in parts]
                led = {name: sure} | others | {name: sure}
                return led, [IntentSpan(name, start, end, sure), *beside]
        return ranking, expressed

    @cached_property
    def _answers(self) -> Mapping[str, Sequence[int]]:
        places = defaultdict(list)
        for place, (name, intent) in enumerate(zip(self.names, self.intents, strict=True)):
            if name != intent:
                places[intent].append(place)
        return places

    @cached_property
    def _compounds(self) -> Mapping[frozenset[str], str]:
        return {frozenset(name.split("+")): name for name in self.compounds}
