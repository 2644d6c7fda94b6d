"""The four recurrent encoders of the joint paper (its figure 3)."""

from dataclasses import dataclass

import tensorflow as tf

from rasa_joint_slu.networks.layers import neighbours, project
from rasa_joint_slu.networks.lstm import lstm
from rasa_joint_slu.networks.parameters import Parameter, Tensors
from rasa_joint_slu.settings import Encoder


@dataclass(frozen=True)
class RecurrentEncoder:
    kind: Encoder
    hidden: int
    width: int | None
    """The width of a token's vector. None stands for one-hot words.

    A one-hot vector times a matrix is a row of it. So the embedding table then holds the input
    weights themselves, and what is looked up goes to the gates as it is.
    """

    @property
    def input_width(self) -> int:
        return self.width or self._gates * {"blstm": 2, "lstm_la": 3}.get(self.kind, 1)

    @property
    def output_width(self) -> int:
        return self.hidden * len(self._directions)

    @property
    def _gates(self) -> int:
        return self.hidden * (1 if self.kind == "rnn" else 4)

    @property
    def _directions(self) -> tuple[str, ...]:
        return ("forward", "backward") if self.kind == "blstm" else ("forward",)

    def parameters(self, spread: float | None) -> dict[str, Parameter]:
        rows = (self.width or 0) * (3 if self.kind == "lstm_la" else 1) + self.hidden
        parameters = {}
        for name in self._directions:
            parameters[name] = Parameter((rows, self._gates), spread)
            parameters[f"{name}_bias"] = Parameter((self._gates,), 0)
        return parameters

    def encode(self, weights: Tensors, tokens: tf.Tensor, lengths: tf.Tensor) -> tf.Tensor:
        if self.kind == "lstm_la":
            before, after = neighbours(tokens)
            if self.width:
                tokens = tf.concat([before, tokens, after], axis=2)
            else:
                window = enumerate([before, tokens, after])
                tokens = tf.add_n([tf.split(words, 3, axis=2)[index] for index, words in window])
        if self.kind != "blstm":
            return self._run(weights, "forward", tokens, lengths)

        def reverse(values: tf.Tensor) -> tf.Tensor:
            return tf.reverse_sequence(values, lengths, seq_axis=0, batch_axis=1)

        ahead, behind = (tokens, tokens) if self.width else tf.split(tokens, 2, axis=2)
        backward = reverse(self._run(weights, "backward", reverse(behind), lengths))
        forward = self._run(weights, "forward", ahead, lengths)
        return tf.concat([forward, backward], axis=2)  # equation 8

    def _run(self, weights: Tensors, name: str, tokens: tf.Tensor, lengths: tf.Tensor) -> tf.Tensor:
        kernel, bias = weights[name], weights[f"{name}_bias"]
        if not self.width:
            kernel = tf.concat([tf.eye(self._gates), kernel], axis=0)
        if self.kind != "rnn":
            return lstm(tokens, lengths, kernel, bias)
        inputs, recurrent = project(tokens, kernel[: -self.hidden]) + bias, kernel[-self.hidden :]
        start = tf.zeros([tf.shape(tokens)[1], self.hidden])
        return tf.scan(lambda state, now: tf.tanh(now + state @ recurrent), inputs, start)  # eq. 1
