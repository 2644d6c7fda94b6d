"""A network, a linear model and a counted prior, with their weights: what both models are."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from rasa_joint_slu.data.frames import Array, Context, IntentDomains, Vectors
from rasa_joint_slu.features.featurizer import Featurizer, Text
from rasa_joint_slu.features.grid import Inputs
from rasa_joint_slu.models.calibration import Calibration
from rasa_joint_slu.models.evidence import Evidence, Weights, softmax
from rasa_joint_slu.models.linear import LinearModel
from rasa_joint_slu.models.neighbours import Neighbours
from rasa_joint_slu.models.prior import Counts, Prior
from rasa_joint_slu.networks.parameters import Arrays, Network
from rasa_joint_slu.networks.runtime import Session, serve

_NO_HISTORY = Context()


@dataclass(frozen=True)
class Task:
    """What an ensemble chooses among. The last label is "none of these"."""

    members: Sequence[Sequence[str]]
    """The intents that each label stands for."""
    domains: IntentDomains
    network: Callable[[Inputs], Network]


class Reading(NamedTuple):
    evidence: Evidence
    outputs: Mapping[str, Array]
    """The network's own, in which the messages in their contexts come first."""


class Ensemble:
    def __init__(self, task: Task, state: Mapping[str, Any], arrays: Arrays) -> None:
        """A new model and a loaded one are both made from the stored form, and so agree."""
        self.state, self.arrays = state, arrays
        self.weights = Weights(**state["weights"])
        self.calibration = state["calibration"] and Calibration(**state["calibration"])
        self.featurizer = Featurizer.from_state(state["featurizer"])
        self.network = task.network(self.featurizer.inputs)
        self.prior = Prior(Counts(**state["prior"]), task.domains)
        names = state["linear"]
        self.linear = None if names is None else LinearModel.from_arrays(names, arrays)
        self._neighbours = Neighbours.from_arrays(arrays)
        places = {name: place for place, name in enumerate(self.prior.intents)}
        pairs = [(at, places[name]) for at, names in enumerate(task.members) for name in names]
        self._labels, self._intents = np.array(pairs, int).reshape(-1, 2).T
        self._size, self._last_has_intents = len(task.members), bool(task.members[-1])
        self._base = self._by_label(self.prior.base)
        alike = defaultdict(list)
        for label, intent in pairs:
            alike[intent].append(label)
        self._peers = {label: row for row in alike.values() if row[1:] for label in row}

    def read(self, texts: Sequence[Text], contexts: Sequence[Context]) -> Reading:
        size, nothing = len(texts), np.zeros((len(texts), self._size), np.float32)
        compared = self.featurizer.inputs.contexts and contexts.count(_NO_HISTORY) < size
        batch = self.featurizer.batch(texts, [*contexts, *[_NO_HISTORY] * size * bool(compared)])
        outputs = self._session(batch)
        words, neighbours = outputs["label"][-size:], self._neighbours
        linear, familiarity = (
            self.linear.read(texts) if self.linear else (nothing, nothing[:, :1] + 1)
        )
        evidence = Evidence(
            network=(words + outputs["keywords"][-size:]) / 2 if "keywords" in outputs else words,
            linear=linear,
            encoder=neighbours.scores(batch["sentence_vectors"][:size]) if neighbours else nothing,
            prior=np.array([self._prior(one) for one in contexts]),
            context=outputs["label"][:size] - words,
            familiarity=familiarity,
            asked=np.array([[bool(one.slot)] for one in contexts], float),
        )
        return Reading(evidence, outputs)

    def probabilities(self, evidence: Evidence) -> list[Array]:
        """Each message's confidences. An ensemble of the network alone has the papers' softmax."""
        rows, calibration = self.weights.scores(evidence), self.calibration
        return [
            calibration.probabilities(row, self._peers) if calibration else softmax(row)
            for row in rows
        ]

    def expected(self, context: Context) -> dict[str, float]:
        """How many times likelier the conversation makes each intent, at the prior's weight.

        A form's question is left out: it would outvote a classifier whose confidence is unknown.
        """
        if context == _NO_HISTORY:
            return {}
        ratios = (
            self.prior.shares(replace(context, slot=None)) / self.prior.base
        ) ** self.weights.prior
        return dict(zip(self.prior.intents, ratios.tolist(), strict=True))

    def _prior(self, context: Context) -> Array:
        if context == _NO_HISTORY and not context.opening:
            return np.zeros(self._size)
        ratios: Array = np.log(self._by_label(self.prior.shares(context)) / self._base)
        if context.slot and not self._last_has_intents:
            ratios[-1] = ratios.min()  # It is no answer, and as unexpected as any other.
        return ratios

    def _by_label(self, shares: Array) -> Array:
        """A label without intents, as "none of these" is, is equally likely in any context."""
        sums: Array = np.bincount(self._labels, shares[self._intents], self._size) + 1e-9
        return sums

    @cached_property
    def _session(self) -> Session:
        """Built on first use: `rasa train` stores a model without running it."""
        weights = {name: self.arrays[name].astype(np.float32) for name in self.network.parameters}
        sample = self.featurizer.batch([self.featurizer.read("?", Vectors())], [_NO_HISTORY])
        return serve(self.network, weights, sample)
