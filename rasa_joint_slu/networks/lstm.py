"""An LSTM layer (equations 5 to 7 of the joint paper), from TensorFlow's fused kernel."""

import tensorflow as tf


def lstm(tokens: tf.Tensor, kernel: tf.Tensor, bias: tf.Tensor) -> tf.Tensor:
    """The hidden states. `kernel` is (input + hidden, 4 * hidden)."""
    hidden = kernel.shape[1] // 4
    zeros = tf.zeros([tf.shape(tokens)[1], hidden])
    return tf.raw_ops.BlockLSTM(
        seq_len_max=tf.shape(tokens, tf.int64)[0],
        x=tokens,
        w=kernel,
        b=bias,
        cs_prev=zeros,
        h_prev=zeros,
        cell_clip=-1,
        **dict.fromkeys(("wci", "wcf", "wco"), tf.zeros([hidden])),
    ).h
