"""Two layers that weigh a message's words against its context."""

from collections.abc import Sequence

import tensorflow as tf

from rasa_joint_slu.networks.layers import dense, dense_parameters
from rasa_joint_slu.networks.parameters import Parameter, Tensors


class Staying:
    """Favours the labels that go on with the previous turn, as far as the wording suggests.

    "What about" or "that one" mean the same after any domain. One gate for all labels learns
    that from a few examples, where weights for each pair of labels would need thousands.
    """

    def __init__(self, contexts: Sequence[str], kin: Sequence[Sequence[str]], size: int) -> None:
        """`kin` has rows that name, for each label, a context feature that it would continue."""
        index = {name: position for position, name in enumerate(contexts)}
        self._kin = [[index.get(name, len(index)) for name in row] for row in kin]
        self.parameters: dict[str, Parameter] = dense_parameters("stay", size, len(kin), 0)

    def scores(self, weights: Tensors, summary: tf.Tensor, context: tf.Tensor) -> tf.Tensor:
        shares = tf.gather(tf.pad(context, [[0, 0], [0, 1]]), self._kin, axis=1)
        gates = dense(weights, "stay", summary)  # (batch, rows)
        return tf.reduce_sum(gates[:, :, None] * shares, axis=1)


def with_linear(scores: tf.Tensor, batch: Tensors, weight: float) -> tf.Tensor:
    """In service, add the linear model's scores as far as the context leaves the network unmoved.

    The linear model sees no context, and would outvote it on "yes, that one". The batch's last
    row is the message without its context.
    """
    if "linear" not in batch:
        return scores
    shares = tf.nn.softmax(scores)
    unmoved = tf.reduce_sum(tf.minimum(shares, shares[-1:]), axis=1, keepdims=True) ** 2
    return (1 - unmoved) * scores + unmoved * (weight * scores + batch["linear"])
