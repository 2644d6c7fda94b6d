"""An LSTM layer (equations 5 to 7 of the joint paper), from TensorFlow's fused kernel."""

import tensorflow as tf

from rasa_joint_slu.networks.own_gradient import scan, with_gradient


def lstm(pieces: tf.Tensor, kernel: tf.Tensor, bias: tf.Tensor) -> tf.Tensor:
    """The hidden states. `kernel` is (input + hidden, 4 * hidden)."""
    kernel, bias = tf.identity(kernel), tf.identity(bias)
    hidden = kernel.shape[1] // 4
    zeros = tf.zeros([tf.shape(pieces)[1], hidden])
    run = tf.raw_ops.BlockLSTM(
        seq_len_max=tf.shape(pieces, tf.int64)[0],
        x=pieces,
        w=kernel,
        b=bias,
        cs_prev=zeros,
        h_prev=zeros,
        cell_clip=-1,
        **dict.fromkeys(("wci", "wcf", "wco"), tf.zeros([hidden])),
    )

    def gradient(upstream: tf.Tensor) -> tuple[tf.Tensor, ...]:
        # TensorFlow's own gradient does all its work piece by piece. Keeping the loop to what
        # depends on the next piece takes less than half the time.
        sigmoid, tanh = tf.raw_ops.SigmoidGrad, tf.raw_ops.TanhGrad
        old_cells, old_states = (tf.concat([zeros[None], x[:-1]], axis=0) for x in (run.cs, run.h))
        slopes = [
            sigmoid(y=run.i, dy=run.ci),
            tanh(y=run.ci, dy=run.i),
            sigmoid(y=run.f, dy=old_cells),
            sigmoid(y=run.o, dy=run.co),
        ]
        by_gate, into_cell = tf.concat(slopes, axis=2), tanh(y=run.co, dy=run.o)
        incoming, recurrent = kernel[:-hidden], kernel[-hidden:]

        def step(later: tuple[tf.Tensor, tf.Tensor], at: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            state = tf.gather(upstream, at) + tf.matmul(later[1], recurrent, transpose_b=True)
            cell = later[0] + state * tf.gather(into_cell, at)
            gates = tf.concat([cell, cell, cell, state], axis=1) * tf.gather(by_gate, at)
            return cell * tf.gather(run.f, at), gates

        _, gates = scan(step, pieces, (zeros, tf.tile(zeros, [1, 4])), reverse=True)
        gates = tf.reshape(gates, [-1, 4 * hidden])
        read = tf.reshape(tf.concat([pieces, old_states], axis=2), [-1, kernel.shape[0]])
        return (
            tf.reshape(tf.matmul(gates, incoming, transpose_b=True), tf.shape(pieces)),
            tf.matmul(read, gates, transpose_a=True),
            tf.reduce_sum(gates, axis=0),
        )

    return with_gradient(run.h, [pieces, kernel, bias], gradient)
