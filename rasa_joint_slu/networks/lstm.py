"""An LSTM layer (equations 5 to 7 of the joint paper), from TensorFlow's fused kernels."""

from collections.abc import Callable

import tensorflow as tf

from rasa_joint_slu.networks.layers import project

_Gradient = Callable[[tf.Tensor], tuple[tf.Tensor, ...]]


def lstm(pieces: tf.Tensor, kernel: tf.Tensor, bias: tf.Tensor) -> tf.Tensor:
    """The hidden states. `kernel` is (input + hidden, 4 * hidden)."""
    return tf.custom_gradient(_lstm)(pieces, tf.identity(kernel), tf.identity(bias))


def _lstm(pieces: tf.Tensor, kernel: tf.Tensor, bias: tf.Tensor) -> tuple[tf.Tensor, _Gradient]:
    hidden = kernel.shape[1] // 4
    zeros = tf.zeros([tf.shape(pieces)[1], hidden])
    fixed = {"w": kernel, "b": bias, "h_prev": zeros, "use_peephole": False}
    fixed |= dict.fromkeys(("wci", "wcf", "wco"), tf.zeros([hidden]))
    run = tf.raw_ops.BlockLSTM(
        seq_len_max=tf.shape(pieces, tf.int64)[0], x=pieces, cs_prev=zeros, cell_clip=-1, **fixed
    )

    def gradient(upstream: tf.Tensor) -> tuple[tf.Tensor, ...]:
        # TensorFlow's own gradient multiplies out the kernel's share at every piece. Doing that
        # once, after the loop, takes about half the time.
        transposed = tf.transpose(kernel)
        recurrent, first = transposed[:, -hidden:], pieces[0]
        saved = {name: getattr(run, name) for name in ("i", "cs", "f", "o", "ci", "co")}
        saved["cs_prev"] = tf.concat([zeros[None], run.cs[:-1]], axis=0)

        def step(later: tuple[tf.Tensor, tf.Tensor], at: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            cell = tf.raw_ops.LSTMBlockCellGrad(
                x=first,
                cs_grad=later[0],
                h_grad=tf.gather(upstream, at) + later[1] @ recurrent,
                **{name: tf.gather(values, at) for name, values in saved.items()},
                **fixed,
            )
            return cell.cs_prev_grad, cell.dicfo

        start = zeros, tf.tile(zeros, [1, 4])
        _, gates = tf.scan(step, tf.range(tf.shape(pieces)[0]), start, reverse=True)
        read = tf.concat([pieces, tf.concat([zeros[None], run.h[:-1]], axis=0)], axis=2)
        flat = tf.reshape(gates, [-1, 4 * hidden])
        return (
            project(gates, transposed[:, :-hidden]),
            tf.matmul(tf.reshape(read, [-1, kernel.shape[0]]), flat, transpose_a=True),
            tf.reduce_sum(flat, axis=0),
        )

    return run.h, gradient
