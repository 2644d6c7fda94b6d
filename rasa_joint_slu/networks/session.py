"""Holds one network's weights in a graph of its own, and runs functions of them."""

import os
import weakref
from collections.abc import Callable, Sequence

import numpy as np
import tensorflow as tf
from tensorflow.core.protobuf.config_pb2 import CallableOptions
from tensorflow.python.framework.ops import dismantle_graph

from rasa_joint_slu.frames import Array
from rasa_joint_slu.networks.parameters import Arrays, Network, Tensors

v1 = tf.compat.v1
_CALLING_THREAD = -1
# Lets a session have threads of its own. Otherwise the first one would set them for Rasa's too.
os.environ.setdefault("TF_OVERRIDE_GLOBAL_THREADPOOL", "true")


class Session:
    """Runs `build(weights, batch)` on batches that have the keys, types and ranks of `sample`."""

    def __init__(
        self,
        weights: Arrays,
        sample: Arrays,
        build: Callable[[Tensors, Tensors], Tensors],
        threads: int = 0,
        seed: int = 0,
    ) -> None:
        # Operations this small are done before they could be sent to a GPU, or shared by threads.
        config = v1.ConfigProto(
            device_count={"GPU": 0},
            inter_op_parallelism_threads=threads,
            intra_op_parallelism_threads=1,
        )
        config.graph_options.rewrite_options.disable_meta_optimizer = True
        with tf.Graph().as_default() as graph:
            graph.seed = seed
            values = {name: v1.placeholder(tf.float32, w.shape) for name, w in weights.items()}
            self._variables = {name: tf.Variable(value) for name, value in values.items()}
            batch = {name: v1.placeholder(a.dtype, [None] * a.ndim) for name, a in sample.items()}
            outputs = build(self._variables, batch)
            self._session = v1.Session(config=config)
            start = v1.global_variables_initializer()
            self._session.run(start, {values[name]: weights[name] for name in weights})
        # A graph is full of cycles, and a server would hold a dozen old ones between collections.
        weakref.finalize(self, dismantle_graph, graph).atexit = False
        self._inputs: Sequence[str] = list(batch)
        self._outputs: Sequence[str] = list(outputs)
        # Keras's way into a session. The public `run` spends longer on its arguments than the
        # network does on a message.
        self._call = self._session._make_callable_from_options(
            CallableOptions(
                feed=[tensor.name for tensor in batch.values()],
                fetch=[tensor.name for tensor in outputs.values()],
            )
        )

    def __call__(self, batch: Arrays) -> dict[str, Array]:
        results = self._call(*[batch[name] for name in self._inputs])
        return dict(zip(self._outputs, results, strict=True))

    def weights(self) -> dict[str, Array]:
        return {name: np.array(w) for name, w in self._session.run(self._variables).items()}


def serve(network: Network, weights: Arrays, sample: Arrays) -> Session:
    """The network's forward pass, for one short message at a time and from any thread."""
    return Session(
        weights, sample, lambda held, batch: network.forward(held, batch, 0), _CALLING_THREAD
    )
