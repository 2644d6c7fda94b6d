"""The loss of a linear-chain CRF that allows valid IOB sequences only."""

import tensorflow as tf

from rasa_joint_slu.text.tags import allowed_transitions


def crf_loss(
    scores: tf.Tensor, tags: tf.Tensor, mask: tf.Tensor, transitions: tf.Tensor
) -> tf.Tensor:
    """Each sequence's negative log-likelihood. A sequence starts as if after an O.

    The forward algorithm runs on rescaled probabilities rather than on logarithms, which makes
    a step one matrix product instead of a (batch, tags, tags) sum.
    """
    count = transitions.shape[0]
    scores -= tf.stop_gradient(tf.reduce_max(scores, axis=2, keepdims=True))
    moves = tf.exp(transitions) * allowed_transitions(count).astype("float32")

    def step(paths: tf.Tensor, emitted: tf.Tensor) -> tf.Tensor:
        return (paths / tf.reduce_sum(paths, axis=1, keepdims=True)) @ moves * emitted

    start = tf.one_hot(tf.zeros_like(tags[0]), count)
    paths = tf.scan(step, tf.exp(scores) + 1e-20, start)  # (pieces, batch, tags)
    before = tf.pad(tags[:-1], [[1, 0], [0, 0]])
    right = tf.reduce_sum(scores * tf.one_hot(tags, count), axis=2)
    right += tf.gather(tf.reshape(transitions, [-1]), before * count + tags)
    return tf.reduce_sum(mask * (tf.math.log(tf.reduce_sum(paths, axis=2)) - right), axis=0)
