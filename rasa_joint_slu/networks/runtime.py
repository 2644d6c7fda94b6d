"""Every private or version-1 call into TensorFlow: graphs, sessions and own gradients."""

import os
import weakref
from collections.abc import Callable, Sequence

import numpy as np
import tensorflow as tf
from tensorflow.core.protobuf.config_pb2 import CallableOptions
from tensorflow.python.framework.ops import dismantle_graph

from rasa_joint_slu.data.frames import Array
from rasa_joint_slu.networks.parameters import Arrays, Network, Tensors

Gradient = Callable[[tf.Tensor], tuple[tf.Tensor, ...]]

_OWN = "JointSluOwnGradient"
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
        large: bool = False,
    ) -> None:
        """Unless they are `large`, operations are done before threads could share them."""
        config = v1.ConfigProto(
            device_count={"GPU": 0},
            inter_op_parallelism_threads=threads,
            intra_op_parallelism_threads=0 if large else 1,
        )
        # Threads that spin while they wait take several times as long on a busy machine.
        config.experimental.disable_thread_spinning = True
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
        weakref.finalize(self, _dismantle, graph).atexit = False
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


def _dismantle(graph: tf.Graph) -> None:
    # Newer releases of TensorFlow leave these, and what they hold points back at the graph.
    graph._collections.clear()
    graph._unfeedable_tensors.clear()
    dismantle_graph(graph)


def serve(network: Network, weights: Arrays, sample: Arrays) -> Session:
    """The network's forward pass, for one short message at a time and from any thread."""

    def forward(_: Tensors, batch: Tensors) -> Tensors:
        return network.forward({name: tf.constant(w) for name, w in weights.items()}, batch, 0)

    return Session({}, sample, forward, _CALLING_THREAD)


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
