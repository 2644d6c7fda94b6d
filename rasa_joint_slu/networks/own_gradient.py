"""What a layer needs to work out its own gradient."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import tensorflow as tf

State = TypeVar("State")
Gradient = Callable[[tf.Tensor], tuple[tf.Tensor, ...]]

_OWN = "JointSluOwnGradient"


def with_gradient(result: tf.Tensor, inputs: Sequence[tf.Tensor], gradient: Gradient) -> tf.Tensor:
    """`result`, whose gradient with respect to each of `inputs` comes from `gradient`.

    `tf.custom_gradient` would keep the function, and with it the whole graph, until the process
    ends. Kept on the operation, it goes with its model.
    """
    with result.graph.gradient_override_map({"IdentityN": _OWN}):
        result, *_ = tf.identity_n([result, *inputs])
    result.op.own_gradient = gradient
    return result


@tf.RegisterGradient(_OWN)
def _own(operation: tf.Operation, upstream: tf.Tensor, *_: object) -> list[tf.Tensor | None]:
    return [None, *operation.own_gradient(upstream)]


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
