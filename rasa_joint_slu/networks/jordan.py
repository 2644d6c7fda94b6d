"""The domain paper's CNN, with the Jordan connections of its figure 2."""

from collections.abc import Sequence

import tensorflow as tf

from rasa_joint_slu.features.grid import Inputs
from rasa_joint_slu.networks import layers
from rasa_joint_slu.networks.continuity import Staying
from rasa_joint_slu.networks.layers import dense, dense_parameters, drop
from rasa_joint_slu.networks.parameters import Parameter, Tensors
from rasa_joint_slu.settings import Settings


class JordanNetwork:
    """Scores one turn. The recurrence is closed by whoever hands it the last turn's output."""

    def __init__(self, settings: Settings, inputs: Inputs, domains: Sequence[str]) -> None:
        self._smoothing = settings.smoothing
        self.parameters = {
            **layers.embedding_parameters(inputs, settings.width, 0.05),
            **dense_parameters("window", 3 * settings.width, settings.hidden),
            **dense_parameters("output", settings.hidden, domains),
        }
        if inputs.contexts:
            self.parameters["context_window"] = Parameter((inputs.contexts, settings.hidden))
            self.parameters["context_output"] = Parameter((inputs.contexts, domains), 0)
        if inputs.sentence_vectors:
            self.parameters["sentence_output"] = Parameter((inputs.sentence_vectors, domains), 0)
        if inputs.contexts and not settings.words_only:
            kin = [[(f"domain:{name}",) for name in domains]]
            self._staying = Staying(inputs.contexts, kin, settings.hidden)
            self.parameters |= self._staying.parameters

    def forward(self, weights: Tensors, batch: Tensors, dropout: float) -> Tensors:
        """The paper's decision, with the default preset's gate."""
        outputs = self.decide(weights, self.convolve(weights, batch), batch, dropout)
        scores = outputs["label"]
        if "stay" in weights:
            scores += self._staying.scores(weights, outputs["hidden"], batch["context"])
        return {"label": scores}

    def convolve(self, weights: Tensors, batch: Tensors) -> tf.Tensor:
        """(batch, hidden): the words' share of T, at its highest over the windows."""
        mask = layers.mask_of(batch["lengths"])
        return layers.convolve(weights, layers.embed(weights, batch), mask)

    def decide(self, weights: Tensors, words: tf.Tensor, batch: Tensors, dropout: float) -> Tensors:
        # Joining the context to a vector and transforming both is the sum of two transforms.
        # The context's share of T is the same in every window, so it can wait for the pooling.
        if "context_window" in weights:
            words += batch["context"] @ weights["context_window"]
        hidden = tf.nn.relu(words)
        scores = dense(weights, "output", drop(hidden, dropout))
        if "context_output" in weights:
            scores += batch["context"] @ weights["context_output"]
        if "sentence_output" in weights:
            scores += drop(batch["sentence_vectors"], dropout) @ weights["sentence_output"]
        return {"label": scores, "hidden": hidden}

    def loss(self, weights: Tensors, batch: Tensors, scores: Tensors) -> tf.Tensor:
        return tf.reduce_mean(
            layers.cross_entropy(batch["label"], scores["label"], self._smoothing)
        )
