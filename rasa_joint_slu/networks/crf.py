"""The loss of a linear-chain CRF that allows valid IOB sequences only.

It learns no score for one tag after another: the LSTM already sees a token's neighbours, and a
table of all pairs would grow with the square of the number of entity types. All that a path must
remember is then the type that it is in, with O as a type that never goes on.
"""

import numpy as np
import tensorflow as tf

from rasa_joint_slu.data.frames import Array
from rasa_joint_slu.networks.runtime import with_gradient

_LEAST = 1e-20


def crf_loss(scores: tf.Tensor, tags: tf.Tensor, mask: tf.Tensor) -> tf.Tensor:
    """Each sequence's negative log-likelihood. Its gradient is each tag's probability, less 1."""
    lowered = scores - tf.reduce_max(scores, axis=2, keepdims=True)
    wanted = tf.one_hot(tags, scores.shape[2])
    emitted = tf.stop_gradient((tf.exp(lowered) + _LEAST) * mask[:, :, None])
    totals, shares = tf.numpy_function(_paths, [emitted, mask], [scores.dtype] * 2)
    totals.set_shape(mask.shape)
    shares.set_shape(scores.shape)
    losses = tf.math.log(totals) - mask * tf.reduce_sum(lowered * wanted, axis=2)

    def gradient(upstream: tf.Tensor) -> tuple[tf.Tensor, ...]:
        return ((shares - wanted) * (mask * upstream)[:, :, None],)

    return with_gradient(tf.reduce_sum(losses, axis=0), [scores], gradient)


def _paths(emitted: Array, mask: Array) -> tuple[Array, Array]:
    """By how much each token multiplies the sum of all paths, and each tag's share of that sum.

    This is the forward-backward algorithm. Its small steps are quicker here than in TensorFlow.
    """
    emitted = emitted.transpose(0, 2, 1)  # (tokens, tags, batch)
    outside = emitted[:, :1] + 1 - mask[:, None]  # Padding is O.
    begin = np.concatenate([outside, emitted[:, 1::2]], axis=1)  # (tokens, 1 + types, batch)
    go_on = np.concatenate([0 * outside, emitted[:, 2::2]], axis=1)
    gone_on, totals, past = np.empty_like(begin), np.empty_like(mask), 0
    for at in range(len(mask)):
        gone_on[at] = past * go_on[at]
        paths = begin[at] + gone_on[at]
        totals[at] = paths.sum(axis=0)
        past = paths / totals[at]
    futures, after = np.empty_like(begin), 1
    for at in reversed(range(len(mask))):
        futures[at] = future = after / totals[at]
        after = (future * begin[at]).sum(axis=0) + future * go_on[at]
    begun, shares = begin * futures, np.empty_like(emitted)
    shares[:, 0], shares[:, 1::2] = begun[:, 0], begun[:, 1:]
    shares[:, 2::2] = (gone_on * futures)[:, 1:]
    return totals, shares.transpose(0, 2, 1)
