"""Pretrained word vectors, in place of the domain paper's SENNA. Needs the `pretrained` extra."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from sklearn.decomposition import PCA

from rasa_joint_slu.data.frames import Array

MODEL = "Xenova/all-MiniLM-L6-v2"
SPREAD = 0.3


def pretrained(words: Sequence[str], width: int) -> Array:
    """The main components of what the sentence encoder makes of each word alone."""
    vectors = _reduced(tuple(words), width)
    scaled: Array = SPREAD * vectors / vectors.std()
    return scaled


@cache
def _reduced(words: tuple[str, ...], width: int) -> Array:
    from rasa_joint_slu.features.encoder import fetch_encoder

    encoded = dict(fetch_encoder(MODEL).encode(words, [()] * len(words)))
    vectors = np.stack([encoded[index].sentence for index in range(len(words))])
    reduced: Array = PCA(width, random_state=0).fit_transform(vectors)
    return reduced
