"""Reads each example with models that have not seen it: folds of the linear model and encoder."""

from collections.abc import Callable, Sequence
from itertools import product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rasa_joint_slu.data.frames import Array
from rasa_joint_slu.features.featurizer import Text
from rasa_joint_slu.features.vectors import VectorScaler
from rasa_joint_slu.models.evidence import softmax
from rasa_joint_slu.settings import Schedule
from rasa_joint_slu.training.balance import balanced
from rasa_joint_slu.training.linear import LinearTrainer, fit_neighbours
from rasa_joint_slu.training.passes import encoded

if TYPE_CHECKING:
    from rasa_joint_slu.features.encoder import SentenceEncoder

FOLDS = 5
_ROWS_AT_ONCE = 2000
# The encoder's scores lie between 0 and 1, and the linear model's between -1 and 1.
_ENCODER = 2.0
# Calibration chooses among these: what multiplies the scores, and the share of wrong labels.
_SCALES = np.geomspace(1, 16, 25)
_NOISES = np.geomspace(0.01, 0.15, 12)


class Readings(NamedTuple):
    """An entry for each example."""

    wrong: Array
    """The chance that its label is wrong, if wrong labels are spread evenly."""
    rival: Array
    """The likeliest other label."""
    lead: Array
    """The rival's probability less that of its own label."""


def read_held_out(
    texts: Sequence[Text],
    labels: Array,
    encoder: "SentenceEncoder | None",
    on_fold: Callable[[], None] = lambda: None,
) -> Readings:
    scores = _scores(texts, labels, encoder, on_fold)
    sample = slice(None, None, -(-len(labels) // _ROWS_AT_ONCE))
    scale, noise = _calibration(scores[sample].astype(float), labels[sample])
    stray = noise / scores.shape[1]
    parts = []
    for rows in _chunks(np.arange(len(labels))):
        shares = softmax(scale * scores[rows].astype(float))
        given = np.arange(len(rows)), labels[rows]
        own = shares[given]
        shares[given] = 0
        wrong = stray / (stray + (1 - noise) * own)
        parts.append((wrong, shares.argmax(axis=1), shares.max(axis=1) - own))
    return Readings(*map(np.concatenate, zip(*parts, strict=True)))


def _scores(
    texts: Sequence[Text],
    labels: Array,
    encoder: "SentenceEncoder | None",
    on_fold: Callable[[], None],
) -> Array:
    size, count = len(labels), int(labels.max()) + 1
    trainer, shares = (
        LinearTrainer(texts, labels, count),
        balanced(labels.tolist(), Schedule.balance),
    )
    sentences = _sentences(encoder, texts) if encoder else None
    folds = np.empty(size, int)
    folds[np.lexsort((np.random.default_rng(0).random(size), labels))] = np.arange(size) % FOLDS
    scores = np.zeros((size, count), np.float16)
    for fold in range(min(FOLDS, size)):
        kept, held = shares * (folds != fold), _chunks(np.flatnonzero(folds == fold))
        linear = trainer.fit(kept)
        for rows in held:
            scores[rows], _ = linear.read([texts[at] for at in rows])
        if sentences is not None:
            neighbours = fit_neighbours(sentences, labels, count, kept)
            for rows in held:
                scores[rows] += _ENCODER * neighbours.scores(sentences[rows])
        on_fold()
    return scores


def _sentences(encoder: "SentenceEncoder", texts: Sequence[Text]) -> Array:
    vectors = encoded(encoder, texts, False)
    return np.array(list(map(VectorScaler.fit(vectors).sentence, vectors)))


def _calibration(scores: Array, labels: Array) -> tuple[float, float]:
    """The likeliest scale and noise. Data with many wrong labels makes each one more suspect."""
    own = {one: softmax(one * scores)[np.arange(len(labels)), labels] for one in _SCALES.tolist()}

    def likelihood(choice: tuple[float, float]) -> float:
        scale, noise = choice
        return float(np.log((1 - noise) * own[scale] + noise / scores.shape[1]).sum())

    return max(product(own, _NOISES.tolist()), key=likelihood)


def _chunks(rows: Array) -> list[Array]:
    return np.array_split(rows, -(-len(rows) // _ROWS_AT_ONCE))
