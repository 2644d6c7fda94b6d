"""The layers that both networks are made of."""

from collections.abc import Collection

import tensorflow as tf

from rasa_joint_slu.features.grid import Inputs
from rasa_joint_slu.networks.parameters import Axis, Parameter, Tensors


def embedding_parameters(inputs: Inputs, width: int, spread: float) -> dict[str, Parameter]:
    parameters = {"table": Parameter((inputs.features, width), spread)}
    if inputs.token_vectors:
        parameters["token_vectors"] = Parameter((inputs.token_vectors, width))
    return parameters


def embed(weights: Tensors, batch: Tensors) -> tf.Tensor:
    """Sum the vectors of each token's features. Padding has none."""
    steps, size = tf.reduce_max(batch["lengths"]), tf.size(batch["lengths"])
    # Each row is gathered once, so that the optimiser can update just those rows.
    ids, columns = tf.unique(batch["ids"], tf.int64)
    bags = tf.SparseTensor(
        tf.stack([batch["positions"], columns], axis=1),
        batch["strengths"],
        tf.cast([steps * size, tf.size(ids)], tf.int64),
    )
    summed = tf.sparse.sparse_dense_matmul(bags, tf.gather(weights["table"], ids))
    tokens = tf.reshape(summed, [steps, size, weights["table"].shape[1]])
    if "token_vectors" in weights:
        tokens += project(batch["token_vectors"], weights["token_vectors"])
    return tokens


def project(values: tf.Tensor, kernel: tf.Tensor) -> tf.Tensor:
    """(tokens, batch, n) times (n, m), as one matrix product."""
    return tf.einsum("tbn,nm->tbm", values, kernel)


def dense_parameters(
    name: str, size: Axis, outputs: Axis, spread: float | None = None
) -> dict[str, Parameter]:
    return {name: Parameter((size, outputs), spread), f"{name}_bias": Parameter((outputs,), 0)}


def dense(weights: Tensors, name: str, values: tf.Tensor) -> tf.Tensor:
    product = project(values, weights[name]) if values.shape.rank == 3 else values @ weights[name]
    return tf.nn.bias_add(product, weights[f"{name}_bias"])


def dense_heads(weights: Tensors, names: Collection[str], values: tf.Tensor) -> Tensors:
    """Several layers on the same tokens. One product costs little more than each of theirs."""
    if not names:
        return {}
    kernels, biases = ([weights[name + part] for name in names] for part in ("", "_bias"))
    scores = tf.nn.bias_add(project(values, tf.concat(kernels, 1)), tf.concat(biases, 0))
    return dict(zip(names, tf.split(scores, [one.shape[0] for one in biases], 2), strict=True))


def drop(values: tf.Tensor, rate: float) -> tf.Tensor:
    """Dropout. All tokens of a text lose the same units, which takes far fewer random numbers."""
    if not rate:
        return values
    return values * tf.nn.dropout(tf.ones(tf.shape(values)[-2:]), rate)


def mask_of(lengths: tf.Tensor) -> tf.Tensor:
    """(tokens, batch): 1 on a token and 0 on padding."""
    return tf.cast(tf.range(tf.reduce_max(lengths))[:, None] < lengths, tf.float32)


def neighbours(tokens: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
    """The vectors before and after each token, with zeros at the ends."""
    # The gradient of a split is a plain copy. That of a slice takes ten times as long.
    (earlier, last), (_, later) = tf.split(tokens, [-1, 1]), tf.split(tokens, [1, -1])
    zeros = tf.zeros_like(last)
    return tf.concat([zeros, earlier], axis=0), tf.concat([later, zeros], axis=0)


def max_pool(states: tf.Tensor, mask: tf.Tensor) -> tf.Tensor:
    return tf.reduce_max(states + 1e4 * (mask[:, :, None] - 1), axis=0)


def convolve(weights: Tensors, tokens: tf.Tensor, mask: tf.Tensor) -> tf.Tensor:
    """The `window` layer on every three tokens in a row, at its highest for each unit."""
    before, after = neighbours(tokens)
    return max_pool(dense(weights, "window", tf.concat([before, tokens, after], axis=2)), mask)


def cross_entropy(labels: tf.Tensor, scores: tf.Tensor, smoothing: float = 0) -> tf.Tensor:
    count = scores.shape[-1]
    wanted = tf.one_hot(labels, count) * (1 - smoothing) + smoothing / count
    return -tf.reduce_sum(wanted * tf.nn.log_softmax(scores), axis=-1)
