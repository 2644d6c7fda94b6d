"""An LSTM layer (equations 5 to 7 of the joint paper), from TensorFlow's fused kernel."""

import tensorflow as tf


def lstm(tokens: tf.Tensor, lengths: tf.Tensor, kernel: tf.Tensor, bias: tf.Tensor) -> tf.Tensor:
    """The hidden states. `kernel` is (input + hidden, 4 * hidden)."""
    hidden = kernel.shape[1] // 4
    zeros = tf.zeros([tf.size(lengths), hidden])
    return tf.raw_ops.BlockLSTM(
        seq_len_max=tf.cast(tf.reduce_max(lengths), tf.int64),
        x=tokens,
        w=kernel,
        b=bias,
        cs_prev=zeros,
        h_prev=zeros,
        cell_clip=-1,
        **dict.fromkeys(("wci", "wcf", "wco"), tf.zeros([hidden])),
    ).h
