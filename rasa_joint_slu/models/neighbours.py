"""Scores a message by how near its sentence vector is to those of the examples: kernel ridge."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from rasa_joint_slu.data.frames import Array
from rasa_joint_slu.features.vectors import SENTENCE_LENGTH


def kernel(vectors: Array, others: Array) -> Array:
    """Zeros, which stand for no vector, are near nothing."""
    nearness: Array = np.expm1(vectors @ others.T / SENTENCE_LENGTH**2) / np.float32(np.e)
    return nearness


@dataclass(frozen=True)
class Neighbours:
    examples: Array  # (examples, width)
    coefficients: Array  # (examples, labels)

    def scores(self, sentences: Array) -> Array:
        """About 1 for a sentence's label, and about 0 for the others."""
        scores: Array = kernel(sentences, self.examples) @ self.coefficients
        return scores

    def arrays(self) -> dict[str, Array]:
        return {f"neighbours_{name}": one.astype(np.float16) for name, one in vars(self).items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Array]) -> "Neighbours | None":
        found = [arrays.get(f"neighbours_{name}") for name in cls.__annotations__]
        stored = [one.astype(np.float32) for one in found if one is not None]
        return cls(*stored) if stored else None


def linear_as_neighbours(weights: Array) -> dict[str, Array]:
    """The arrays that score as `sentences @ weights` does: near 0, the kernel is linear."""
    small = 1e-3
    coefficients = np.eye(weights.shape[1], dtype=np.float32) * np.e * SENTENCE_LENGTH**2 / small
    return {"neighbours_examples": small * weights.T, "neighbours_coefficients": coefficients}
