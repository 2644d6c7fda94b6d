"""A layer that weighs a message's words against its context."""

from collections.abc import Sequence

import tensorflow as tf

from rasa_joint_slu.networks.layers import dense, dense_parameters
from rasa_joint_slu.networks.parameters import Parameter, Tensors

Kin = Sequence[Sequence[tuple[str, ...]]]
"""Rows, each with a gate. A row has, for every label, the context features that it goes on with."""


class Staying:
    """Favours the labels that go on with the previous turn, as far as the wording suggests.

    "What about" or "that one" mean the same after any domain. One gate for all labels learns
    that from a few examples, where weights for each pair of labels would need thousands.
    """

    def __init__(self, contexts: Sequence[str], kin: Kin, size: int) -> None:
        groups = list(dict.fromkeys(names for row in kin for names in row))
        index = {name: position for position, name in enumerate(contexts)}
        self._members = [index[name] for names in groups for name in names if name in index]
        self._groups = [at for at, names in enumerate(groups) for name in names if name in index]
        places = {names: at for at, names in enumerate(groups)}
        self._kin = [[places[names] for names in row] for row in kin]
        self._count = len(groups)
        self.parameters: dict[str, Parameter] = dense_parameters("stay", size, len(kin), 0)

    def scores(self, weights: Tensors, summary: tf.Tensor, context: tf.Tensor) -> tf.Tensor:
        members = tf.gather(tf.transpose(context), tf.constant(self._members, tf.int32))
        sums = tf.math.unsorted_segment_sum(
            members, tf.constant(self._groups, tf.int32), self._count
        )
        shares = tf.gather(tf.transpose(sums), self._kin, axis=1)  # (batch, rows, labels)
        return tf.reduce_sum(dense(weights, "stay", summary)[:, :, None] * shares, axis=1)
