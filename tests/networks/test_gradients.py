"""The hand-written mathematics, against slow and obvious references."""

from itertools import product

import numpy as np
import pytest
import tensorflow as tf

from rasa_joint_slu.models.decoding import best_path
from rasa_joint_slu.networks.crf import crf_loss
from rasa_joint_slu.networks.lstm import lstm
from rasa_joint_slu.text.tags import allowed_transitions


def normal(seed, *shape):
    return np.random.default_rng(seed).normal(size=shape).astype(np.float32)


def plain_lstm(pieces, kernel, bias):
    hidden = cell = tf.zeros([pieces.shape[1], kernel.shape[1] // 4])
    states = []
    for piece in tf.unstack(pieces):
        gate_in, new, forget, gate_out = tf.split(
            tf.concat([piece, hidden], 1) @ kernel + bias, 4, 1
        )
        cell = tf.sigmoid(forget + 1) * cell + tf.sigmoid(gate_in) * tf.tanh(new)
        hidden = tf.sigmoid(gate_out) * tf.tanh(cell)
        states.append(hidden)
    return tf.stack(states)


def test_the_lstm_and_its_gradient_follow_the_papers_equations():
    inputs = [tf.constant(normal(n, *shape)) for n, shape in enumerate([(5, 2, 3), (7, 16), (16,)])]
    results = []
    for layer in (lstm, plain_lstm):
        with tf.GradientTape() as tape:
            tape.watch(inputs)
            states = layer(*inputs)
            loss = tf.reduce_sum(states * normal(9, 5, 2, 4))
        results.append([states, *tape.gradient(loss, inputs)])
    for fused, plain in zip(*results, strict=True):
        np.testing.assert_allclose(fused, plain, atol=1e-4)


def path_scores(scores, transitions):
    allowed = allowed_transitions(len(transitions))
    return {
        path: scores[range(len(path)), path].sum() + transitions[(0, *path[:-1]), path].sum()
        for path in product(range(len(transitions)), repeat=len(scores))
        if allowed[(0, *path[:-1]), path].all()
    }


def test_the_crf_sums_over_valid_paths_and_ignores_padding():
    scores, transitions = 3 * normal(1, 4, 2, 5), normal(2, 5, 5)
    tags, lengths = np.array([[1, 2, 0, 3], [3, 4, 0, 0]], np.int32).T, [4, 2]
    mask = (np.arange(4)[:, None] < lengths).astype(np.float32)
    losses = crf_loss(*map(tf.constant, (scores, tags, mask, transitions)))
    for row, length in enumerate(lengths):
        paths = path_scores(scores[:length, row], transitions)
        expected = np.logaddexp.reduce(list(paths.values())) - paths[tuple(tags[:length, row])]
        assert losses[row].numpy() == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("seed", range(10))
def test_viterbi_finds_the_best_valid_path(seed):
    scores, transitions = 3 * normal(seed, 4, 5), normal(seed + 100, 5, 5)
    paths = path_scores(scores, transitions)
    limited = np.where(allowed_transitions(5), transitions, -np.inf)
    assert tuple(best_path(scores, limited)) == max(paths, key=paths.get)
