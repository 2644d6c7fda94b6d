"""The layout of a batch: texts lie end to end, and the networks read them as (tokens, batch)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rasa_joint_slu.data.frames import Array


@dataclass(frozen=True)
class Inputs:
    """What a batch can hold."""

    features: Sequence[str]
    contexts: Sequence[str] = ()
    token_vectors: int = 0
    sentence_vectors: int = 0


def starts_of(sizes: Array) -> Array:
    """Where each of these runs starts, when they lie end to end."""
    starts: Array = sizes.cumsum() - sizes
    return starts


def ranges(starts: Array, sizes: Array) -> Array:
    """`range(start, start + size)` for each pair, end to end."""
    shifts = (starts - starts_of(sizes)).repeat(sizes)
    joined: Array = np.arange(len(shifts)) + shifts
    return joined


class Grid:
    def __init__(self, lengths: Array) -> None:
        self._lengths, size = lengths, len(lengths)
        self.owners = np.arange(size).repeat(lengths)
        self._cells = ranges(0 * lengths, lengths) * size + self.owners

    def bags(self, ids: Array, strengths: Array, holders: Array) -> dict[str, Array]:
        """The inputs of the embedding layer. `holders` has each feature's token."""
        return {
            "ids": ids,
            "strengths": strengths,
            "positions": self._cells[holders],
            "lengths": self._lengths.astype(np.int32),
        }

    def padded(self, values: Array, dtype: type) -> Array:
        """A value for each token, as (tokens, batch, ...)."""
        size = len(self._lengths)
        grid: Array = np.zeros((self._lengths.max() * size, *values.shape[1:]), dtype)
        grid[self._cells] = values
        return grid.reshape(-1, size, *values.shape[1:])
