"""The fused and the hand-written mathematics, against slow and obvious references."""

from itertools import pairwise, product

import numpy as np
import pytest
import tensorflow as tf

from rasa_joint_slu.features.iob import best_spans
from rasa_joint_slu.networks.crf import crf_loss
from rasa_joint_slu.networks.lstm import lstm


def normal(seed, *shape):
    return np.random.default_rng(seed).normal(size=shape).astype(np.float32)


def with_gradients(layer, *arrays):
    """The layer's output, and the gradient of a weighted sum of it with respect to each input."""
    with tf.Graph().as_default(), tf.compat.v1.Session() as session:
        inputs = [tf.constant(array) for array in arrays]
        output = layer(*inputs)
        gradients = tf.gradients(output * normal(9, *output.shape), inputs)
        return session.run([output, *map(tf.convert_to_tensor, gradients)])


def plain_lstm(tokens, kernel, bias):
    hidden = cell = tf.zeros([tokens.shape[1], kernel.shape[1] // 4])
    states = []
    for token in tf.unstack(tokens):
        gate_in, new, forget, gate_out = tf.split(
            tf.concat([token, hidden], 1) @ kernel + bias, 4, 1
        )
        cell = tf.sigmoid(forget + 1) * cell + tf.sigmoid(gate_in) * tf.tanh(new)
        hidden = tf.sigmoid(gate_out) * tf.tanh(cell)
        states.append(hidden)
    return tf.stack(states)


def fused_lstm(tokens, kernel, bias):
    return lstm(tokens, tf.fill(tf.shape(tokens)[1:2], tf.shape(tokens)[0]), kernel, bias)


def test_the_lstm_and_its_gradient_follow_the_papers_equations():
    inputs = [normal(n, *shape) for n, shape in enumerate([(5, 2, 3), (7, 16), (16,)])]
    results = [with_gradients(layer, *inputs) for layer in (fused_lstm, plain_lstm)]
    for fused, plain in zip(*results, strict=True):
        np.testing.assert_allclose(fused, plain, atol=1e-4)


def valid_paths(length, count):
    """An I, which is even and not 0, needs the B or the I of its type before it."""
    return [
        path
        for path in product(range(count), repeat=length)
        if all(not b or b % 2 or a in (b - 1, b) for a, b in pairwise((0, *path)))
    ]


def test_the_crf_and_its_gradient_sum_over_valid_paths_and_ignore_padding():
    tags, lengths = np.array([[1, 2, 0, 3], [3, 4, 0, 0]], np.int32).T, [4, 2]
    mask = (np.arange(4)[:, None] < lengths).astype(np.float32)

    def plain_loss(scores, row, length):
        def score(path):
            return tf.reduce_sum(scores[:length, row] * tf.one_hot(path, 5), axis=[-2, -1])

        return tf.reduce_logsumexp(score(valid_paths(length, 5))) - score(tags[:length, row])

    def plain(scores):
        return tf.stack([plain_loss(scores, *pair) for pair in enumerate(lengths)])

    def quick(scores):
        return crf_loss(scores, tf.constant(tags), tf.constant(mask))

    results = [with_gradients(loss, 3 * normal(1, 4, 2, 5)) for loss in (quick, plain)]
    for found, expected in zip(*results, strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-4)


def test_the_crf_stays_finite_where_the_network_is_sure_of_an_invalid_path():
    losses, gradient = with_gradients(
        lambda scores: crf_loss(scores, tf.zeros([256, 2], tf.int32), tf.ones([256, 2])),
        200 * normal(1, 256, 2, 5),
    )
    assert np.isfinite(losses).all()
    assert np.abs(gradient).max() <= 1.001 * np.abs(normal(9, 2)).max()


@pytest.mark.parametrize("seed", range(30))
def test_viterbi_finds_the_best_valid_path(seed):
    scores, found = 3 * normal(seed, 5, 5), np.zeros(5, int)
    for span, kind in best_spans(scores):
        found[span] = 2 * kind + 2
        found[span[0]] -= 1
    assert tuple(found) == max(valid_paths(5, 5), key=lambda path: scores[range(5), path].sum())
