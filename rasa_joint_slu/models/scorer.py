"""A trained network with its reader and its linear model: what both models are built on."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rasa_joint_slu.frames import Array, Context, Vectors
from rasa_joint_slu.models.course import Course
from rasa_joint_slu.models.linear import LinearModel
from rasa_joint_slu.models.reader import Reader, Text
from rasa_joint_slu.networks.parameters import Arrays, Network, carry_over, initial_weights
from rasa_joint_slu.networks.session import serve
from rasa_joint_slu.networks.training import train
from rasa_joint_slu.settings import Settings


def softmax(scores: Array) -> Array:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    probabilities: Array = raised / raised.sum(axis=-1, keepdims=True)
    return probabilities


NONE = -0.45


class Scorer:
    """The network's last label is "none of these", which the linear model does not have."""

    def __init__(
        self,
        settings: Settings,
        reader: Reader,
        network: Network,
        arrays: Arrays,
        linear_names: list[str] | None,
    ) -> None:
        self.settings, self.reader, self.network = settings, reader, network
        self.weights = {name: arrays[name].astype(np.float32) for name in network.parameters}
        self.linear = None
        if linear_names is not None:
            rarity, weights = (arrays[name].astype(np.float32) for name in ("rarity", "linear"))
            self.linear = LinearModel(linear_names, rarity, weights)
        sample = self._batch(reader.read("?", Vectors()), Context())
        self._session = serve(network, self.weights, sample)

    @classmethod
    def fit(
        cls,
        settings: Settings,
        course: Course,
        network: Network,
        title: str,
        start: "Scorer | None",
    ) -> "Scorer":
        weights = initial_weights(network, settings.schedule.seed)
        if start:
            carry_over(start.network, start.weights, network, weights)
        weights = train(network, weights, iter(course.batches), course.steps, settings, title)
        names = list(course.linear.names) if course.linear else None
        return cls(settings, course.reader, network, _stored(weights, course.linear), names)

    def scores(self, text: Text, context: Context) -> dict[str, Array]:
        """The network's outputs, and under `mixed` its label scores with the linear model's."""
        return self._session(self._batch(text, context))

    def _batch(self, text: Text, context: Context) -> dict[str, Array]:
        contexts = [context, Context()] if self.linear and context != Context() else [context]
        batch = self.reader.batch(text, contexts)
        if self.linear:
            sentence = self.reader.sentence_vector(text)
            scores = self.settings.linear_weight * self.linear.scores(text, sentence)
            batch["linear"] = np.append(scores, np.float32(NONE * self.settings.linear_weight))[
                None
            ]
        return batch

    def state(self) -> tuple[dict[str, Any], Arrays]:
        state = {"reader": self.reader.state(), "linear": self.linear and self.linear.names}
        return state, _stored(self.weights, self.linear)


def _stored(weights: Arrays, linear: LinearModel | None) -> Mapping[str, Array]:
    """Half precision halves a model and changes no answer that matters."""
    extra = {"rarity": linear.rarity, "linear": linear.weights} if linear else {}
    return {name: array.astype(np.float16) for name, array in {**weights, **extra}.items()}
