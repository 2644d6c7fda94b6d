"""The one training loop."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain, islice
from typing import TypeVar

import numpy as np
import tensorflow as tf
from tqdm import tqdm

from rasa_joint_slu.data.frames import Array
from rasa_joint_slu.networks.parameters import Arrays, Network, Tensors
from rasa_joint_slu.networks.runtime import Session
from rasa_joint_slu.settings import Schedule, Settings

_WARM_UP = 0.1
_CLIP = 5.0
_BETA1, _BETA2, _EPSILON = 0.9, 0.99, 1e-8
_PARTS = "_parts"

Weight = TypeVar("Weight", Array, tf.Tensor)


def train(
    network: Network,
    weights: Arrays,
    batches: Iterator[Arrays],
    stages: Sequence[int],
    settings: Settings,
    title: str,
    large: bool = False,
) -> list[dict[str, Array]]:
    """Take each stage's steps, with a progress bar, and return the weights after each stage."""
    schedule, steps = settings.schedule, sum(stages)

    def step(variables: Tensors, batch: Tensors) -> Tensors:
        whole = _whole(network, variables)
        loss = network.loss(whole, batch, network.forward(whole, batch, settings.dropout))
        gradients = tf.gradients(loss, list(variables.values()))
        if not large:  # It would take a tenth of the time, and hold back every update till the end.
            gradients, _ = tf.clip_by_global_norm(gradients, _CLIP)
        done = batch["step"] / (steps + 1)
        ramp = tf.minimum(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
        updates = []
        for (name, variable), gradient in zip(variables.items(), gradients, strict=True):
            lr_scale = network.parameters[name.removesuffix(_PARTS)].lr_scale
            lr_scale *= ramp if schedule.optimiser == "adam" else 1
            updates.append(
                _update(variable, gradient, batch["step"], lr_scale, schedule, name == "table")
            )
        with tf.control_dependencies(updates):
            return {"loss": tf.identity(loss)}

    numbered = (
        {**batch, "step": np.array(n, np.float32)} for n, batch in enumerate(_ahead(batches), 1)
    )
    first = next(numbered)
    parts = {
        name + _PARTS: np.zeros((one.shape[0], len(one.parts)), np.float32)
        for name, one in network.parameters.items()
        if one.parts is not None
    }
    session = Session({**weights, **parts}, first, step, seed=schedule.seed, large=large)
    coming, learnt = chain([first], numbered), []
    with tqdm(desc=title, total=steps, mininterval=0.5) as progress:
        for stage in stages:
            for batch in islice(coming, stage):
                progress.set_postfix_str(f"loss={session(batch)['loss']:.3f}", refresh=False)
                progress.update()
            learnt.append(_whole(network, session.weights()))
    return learnt


def _whole(network: Network, weights: Mapping[str, Weight]) -> dict[str, Weight]:
    """Add to each column what its parts have learnt. A trained network needs them no more."""
    whole = {name: weights[name] for name in network.parameters}
    for name, parameter in network.parameters.items():
        if parameter.parts is not None:
            whole[name] = whole[name] + weights[name + _PARTS] @ parameter.parts
    return whole


def _ahead(batches: Iterator[Arrays]) -> Iterator[Arrays]:
    """Make each batch while TensorFlow, which needs no Python, works on the one before."""
    with ThreadPoolExecutor(1) as worker:
        coming = worker.submit(next, batches)
        while True:
            batch, coming = coming.result(), worker.submit(next, batches)
            yield batch


def _update(
    variable: tf.Variable,
    gradient: tf.Tensor | tf.IndexedSlices,
    step: tf.Tensor,
    lr_scale: tf.Tensor | float,
    schedule: Schedule,
    table: bool,
) -> tf.Operation:
    """Update a weight in one fused operation; of the table, only the rows that the batch used."""

    def memory(start: float = 0.0) -> tf.Tensor:
        return tf.Variable(tf.fill(variable.shape, start)).handle

    rate = lr_scale * (schedule.table_rate if table else schedule.learning_rate)
    if table:
        rows = {"grad": gradient.values, "indices": gradient.indices}
        return tf.raw_ops.ResourceSparseApplyAdagrad(
            var=variable.handle, accum=memory(schedule.adagrad_start), lr=rate, **rows
        )
    gradient = tf.convert_to_tensor(gradient)
    if schedule.optimiser == "adagrad":
        return tf.raw_ops.ResourceApplyAdagrad(
            var=variable.handle, accum=memory(schedule.adagrad_start), lr=rate, grad=gradient
        )
    return tf.raw_ops.ResourceApplyAdam(
        var=variable.handle,
        m=memory(),
        v=memory(),
        beta1_power=_BETA1**step,
        beta2_power=_BETA2**step,
        lr=rate,
        beta1=_BETA1,
        beta2=_BETA2,
        epsilon=_EPSILON,
        grad=gradient,
    )
