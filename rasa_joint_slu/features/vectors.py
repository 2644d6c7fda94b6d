"""Fits the pipeline's dense features to the tokens, and to a scale that suits the networks."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rasa_joint_slu.data.frames import Array, Vectors
from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.features.tokens import Token, covering

_TOKEN_LENGTH, SENTENCE_LENGTH = 1.0, 1.5


@dataclass(frozen=True)
class VectorScaler:
    token_width: int = 0
    sentence_width: int = 0
    token_scale: float = 1.0

    @classmethod
    def fit(cls, samples: Sequence[Vectors]) -> "VectorScaler":
        tokens = [one.tokens for one in samples if one.tokens is not None and len(one.tokens)]
        sentences = [one.sentence for one in samples if one.sentence is not None]
        length = float(np.mean([np.linalg.norm(rows, axis=1).mean() for rows in tokens] or [0]))
        return cls(
            tokens[0].shape[1] if tokens else 0,
            len(sentences[0]) if sentences else 0,
            _TOKEN_LENGTH / (length or 1),
        )

    def tokens(self, vectors: Vectors, tokens: Sequence[Token]) -> Array:
        """(tokens, width): for each token, the vector of the pipeline's token that holds it."""
        rows = np.zeros((len(tokens), self.token_width), np.float32)
        if self.token_width and vectors.tokens is not None:
            _check_width(vectors.tokens, self.token_width)
            for span, vector in zip(vectors.spans, vectors.tokens, strict=True):
                held = covering(tokens, *span)
                rows[held.start : held.stop] = vector
        return rows * self.token_scale

    def sentence(self, vectors: Vectors) -> Array:
        """The text's vector at a fixed length, or zeros."""
        if vectors.sentence is None or not self.sentence_width:
            return np.zeros(self.sentence_width, np.float32)
        _check_width(vectors.sentence, self.sentence_width)
        scale = SENTENCE_LENGTH / (np.linalg.norm(vectors.sentence) or 1)
        return np.asarray(scale * vectors.sentence, np.float32)


def _check_width(vectors: Array, width: int) -> None:
    if vectors.shape[-1] != width:
        raise JointSluError(
            f"The pipeline's dense features are {vectors.shape[-1]} wide, but the model was "
            f"trained on {width}. Restore the featurizer's model, or run `rasa train` again."
        )
