"""A trained network with its reader and its linear model: what both models are built on."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from rasa_joint_slu.frames import Array, Context, Vectors
from rasa_joint_slu.models.course import Course
from rasa_joint_slu.models.linear import LinearModel
from rasa_joint_slu.models.reader import Reader, Text
from rasa_joint_slu.networks.layers import Inputs
from rasa_joint_slu.networks.parameters import Arrays, Network, carry_over, initial_weights
from rasa_joint_slu.networks.session import serve
from rasa_joint_slu.networks.training import train
from rasa_joint_slu.settings import Settings

# The linear model has no "none of these". A text that it scores lower everywhere votes for that.
_NO_LABEL = np.float32(-0.45)
# Unknown words lead a network astray, and leave a linear model as it was. So as the trust in the
# network falls from 1, the linear model gains weight.
_LEAST_TRUST = 0.2
_LINEAR_IF_TRUSTED, _LINEAR_GAIN = 1.05, 0.85


def softmax(scores: Array) -> Array:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    probabilities: Array = raised / raised.sum(axis=-1, keepdims=True)
    return probabilities


class Scorer:
    def __init__(
        self,
        settings: Settings,
        build: Callable[[Inputs], Network],
        state: Mapping[str, Any],
        arrays: Arrays,
    ) -> None:
        """A new model and a loaded one are both made from the stored form, and so agree."""
        self.settings, self.state = settings, {key: state[key] for key in ("reader", "linear")}
        self.reader = Reader.from_state(state["reader"])
        self.network = build(self.reader.inputs)
        self.weights = dict(arrays)
        names = state["linear"]
        self._linear = None if names is None else LinearModel.from_arrays(names, arrays)
        weights = {name: arrays[name].astype(np.float32) for name in self.network.parameters}
        sample = self._batch(self.reader.read("?", Vectors()), Context())
        self._session = serve(self.network, weights, sample)

    @classmethod
    def fit(
        cls,
        settings: Settings,
        build: Callable[[Inputs], Network],
        course: Course,
        title: str,
        start: "Scorer | None",
    ) -> "Scorer":
        network, linear = build(course.reader.inputs), course.linear
        weights = initial_weights(network, settings.schedule.seed)
        if start:
            carry_over(start.network, start.weights, network, weights)
        weights = train(network, weights, iter(course.batches), course.steps, settings, title)
        arrays = {name: array.astype(np.float16) for name, array in weights.items()}
        state = {"reader": course.reader.state(), "linear": linear.names if linear else None}
        return cls(settings, build, state, arrays | linear.arrays() if linear else arrays)

    def scores(self, text: Text, context: Context) -> dict[str, Array]:
        """The network's outputs. `mixed` has its label scores with the linear model's."""
        return self._session(self._batch(text, context))

    def _batch(self, text: Text, context: Context) -> dict[str, Array]:
        compared = self._linear and self.reader.inputs.contexts and context != Context()
        batch = self.reader.batch(text, [context, Context()] if compared else [context])
        if self._linear:
            scores = self._linear.scores(text, self.reader.vectors.sentence(text.vectors))
            trust = max(self.reader.familiarity(text) ** 2, _LEAST_TRUST)
            weight = self.settings.linear_weight * (_LINEAR_IF_TRUSTED + _LINEAR_GAIN * (1 - trust))
            batch["linear"] = weight * np.append(scores, _NO_LABEL)[None]
            batch["trust"] = np.array(trust, np.float32)
        return batch
