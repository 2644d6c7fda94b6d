"""Describes a network's weights, so that they can be made, trained and carried over."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
import tensorflow as tf

from rasa_joint_slu.data.frames import Array

Arrays = Mapping[str, Array]
Tensors = Mapping[str, tf.Tensor]
Axis = int | Sequence[str]
"""A size, or the name of each position."""


@dataclass(frozen=True)
class Parameter:
    axes: tuple[Axis, ...]
    spread: float | None = None
    """Values start within this distance of 0. None is Glorot's choice."""
    lr_scale: float = 1.0
    """How many times the usual learning rate it is trained at."""
    parts: Array | None = None
    """(parts, columns): 1 where a column has a part. Columns also learn through their parts."""

    @property
    def shape(self) -> tuple[int, ...]:
        return tuple(axis if isinstance(axis, int) else len(axis) for axis in self.axes)


class Network(Protocol):
    parameters: dict[str, Parameter]

    def forward(self, weights: Tensors, batch: Tensors, dropout: float) -> Tensors: ...

    def loss(self, weights: Tensors, batch: Tensors, scores: Tensors) -> tf.Tensor: ...


def initial_weights(network: Network, seed: int) -> dict[str, Array]:
    random = np.random.default_rng(seed)
    weights = {}
    for name, parameter in network.parameters.items():
        spread = (6 / sum(parameter.shape)) ** 0.5 if parameter.spread is None else parameter.spread
        weights[name] = spread * (2 * random.random(parameter.shape, np.float32) - 1)
    return weights


def carry_over(old: Network, learnt: Arrays, new: Network, weights: Arrays) -> None:
    """Copy into `weights` what was learnt about each word and label that both networks have."""
    for name in old.parameters.keys() & new.parameters.keys():
        pairs = zip(old.parameters[name].axes, new.parameters[name].axes, strict=True)
        sources, targets = zip(*(_common(*pair) for pair in pairs), strict=True)
        weights[name][np.ix_(*targets)] = learnt[name][np.ix_(*sources)]


def _common(old: Axis, new: Axis) -> tuple[Sequence[int], Sequence[int]]:
    if isinstance(old, int) or isinstance(new, int):
        kept = range(old if isinstance(old, int) and old == new else 0)
        return kept, kept
    before = {name: index for index, name in enumerate(old)}
    targets = [index for index, name in enumerate(new) if name in before]
    return [before[new[index]] for index in targets], targets
