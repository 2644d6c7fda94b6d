"""The loss of a linear-chain CRF that allows valid IOB sequences only.

It learns no score for one tag after another: the LSTM already sees a token's neighbours, and a
table of all pairs would grow with the square of the number of entity types. All that a path must
remember is then the type that it is in, with O as a type that never goes on.
"""

import tensorflow as tf

from rasa_joint_slu.networks.runtime import scan, with_gradient

_LEAST = 1e-20

_Pair = tuple[tf.Tensor, tf.Tensor]


def crf_loss(scores: tf.Tensor, tags: tf.Tensor, mask: tf.Tensor) -> tf.Tensor:
    """Each sequence's negative log-likelihood. Its gradient is each tag's probability, less 1."""
    lowered = scores - tf.reduce_max(scores, axis=2, keepdims=True)
    wanted = tf.one_hot(tags, scores.shape[2])
    totals, shares = _paths((tf.exp(lowered) + _LEAST) * mask[:, :, None], mask)
    losses = tf.math.log(totals) - mask * tf.reduce_sum(lowered * wanted, axis=2)

    def gradient(upstream: tf.Tensor) -> tuple[tf.Tensor, ...]:
        return ((shares - wanted) * (mask * upstream)[:, :, None],)

    return with_gradient(tf.reduce_sum(losses, axis=0), [scores], gradient)


def _paths(emitted: tf.Tensor, mask: tf.Tensor) -> _Pair:
    """By how much each token multiplies the sum of all paths, and each tag's share of that sum."""
    types = emitted.shape[2] // 2
    outside = emitted[:, :, :1] + 1 - mask[:, :, None]  # Padding is O.
    begin = tf.concat([outside, emitted[:, :, 1::2]], axis=2)  # (tokens, batch, 1 + types)
    go_on = tf.concat([tf.zeros_like(outside), emitted[:, :, 2::2]], axis=2)

    def ahead(before: _Pair, at: tf.Tensor) -> _Pair:
        paths = tf.gather(begin, at) + before[0] * tf.gather(go_on, at)
        total = tf.reduce_sum(paths, axis=1, keepdims=True)
        return paths / total, total

    pasts, totals = scan(ahead, emitted, (tf.zeros_like(begin[0]), outside[0]))

    def back(after: _Pair, at: tf.Tensor) -> _Pair:
        future = after[0] / tf.gather(totals, at)
        afresh = tf.reduce_sum(future * tf.gather(begin, at), axis=1, keepdims=True)
        return afresh + future * tf.gather(go_on, at), future

    _, futures = scan(back, emitted, (tf.ones_like(begin[0]),) * 2, reverse=True)
    begun = begin * futures
    both = tf.concat([begun, pasts * totals * futures - begun], axis=2)
    order = [0, *(at for kind in range(1, types + 1) for at in (kind, kind + types + 1))]
    return totals[:, :, 0], tf.gather(both, order, axis=2)
