"""Loops over a sequence, for the layers that work out their own gradient."""

from collections.abc import Callable
from typing import TypeVar

import tensorflow as tf

State = TypeVar("State")
Gradient = Callable[[tf.Tensor], tuple[tf.Tensor, ...]]


def scan(
    step: Callable[[State, tf.Tensor], State],
    pieces: tf.Tensor,
    start: State,
    reverse: bool = False,
) -> State:
    """The state after `step(state, position)` at each of the pieces."""
    positions = tf.range(tf.shape(pieces)[0])
    states: State = tf.compat.v1.scan(step, positions, start, back_prop=False, reverse=reverse)
    return states
