"""A BERT encoder's top layers, under two linear heads that serve only to fine-tune them."""

import tensorflow as tf

from rasa_joint_slu.features.encoder_layers import TopLayers
from rasa_joint_slu.networks.crf import crf_loss
from rasa_joint_slu.networks.layers import cross_entropy, dense, dense_parameters, drop
from rasa_joint_slu.networks.parameters import Parameter, Tensors

# The intents are scored by cosine, times this.
_SHARPNESS = 20.0
_SMOOTHING = 0.05
# The heads learn faster than the layers, and most so the one that starts from nothing.
_INTENT_LR_SCALE, _TAG_LR_SCALE = 5.0, 50.0


class TransformerNetwork:
    """A batch has the `states` of the layers below, as (batch, pieces, width), with no padding."""

    def __init__(self, top: TopLayers, width: int, labels: int, tags: int) -> None:
        self._top, self._width = top, width
        self.parameters = {name: Parameter(one.shape, 0) for name, one in top.weights.items()}
        self.parameters["intent"] = Parameter((width, labels), 0, _INTENT_LR_SCALE)
        for name, one in dense_parameters("tag", width, tags).items() if tags > 1 else ():
            self.parameters[name] = Parameter(one.axes, 0, _TAG_LR_SCALE)

    def forward(self, weights: Tensors, batch: Tensors, dropout: float) -> Tensors:
        """`pooling` turns the pieces' states into the sentence's vector, and each token's."""
        shape = tf.shape(batch["states"])
        states = tf.reshape(batch["states"], [-1, self._width])
        for name in self._top.names:
            states = self._layer(weights, name, states, shape, dropout)
        pooled = batch["pooling"] @ tf.reshape(states, [shape[0], shape[1], self._width])
        sentence, tokens = tf.split(tf.transpose(pooled, [1, 0, 2]), [1, -1])
        scores = {"label": _SHARPNESS * tf.nn.l2_normalize(sentence[0], 1) @ weights["intent"]}
        if "tag" in weights:
            scores["tag"] = dense(weights, "tag", drop(tokens, dropout))
        return scores

    def loss(self, weights: Tensors, batch: Tensors, scores: Tensors) -> tf.Tensor:
        loss = cross_entropy(batch["label"], scores["label"], _SMOOTHING)
        if "tag" in scores:
            loss += crf_loss(scores["tag"], batch["tag"], batch["annotated"])
        return tf.reduce_sum(loss * batch["share"])

    def _layer(
        self, weights: Tensors, name: str, states: tf.Tensor, shape: tf.Tensor, dropout: float
    ) -> tf.Tensor:
        heads, size = self._top.heads, self._width // self._top.heads

        def linear(values: tf.Tensor, part: str) -> tf.Tensor:
            product = tf.matmul(values, weights[f"{name}.{part}.weight"], transpose_b=True)
            return tf.nn.bias_add(product, weights[f"{name}.{part}.bias"])

        def by_head(part: str) -> tf.Tensor:
            values = linear(states, f"attention.self.{part}")
            return tf.transpose(tf.reshape(values, [shape[0], shape[1], heads, size]), [0, 2, 1, 3])

        def residual(skipped: tf.Tensor, values: tf.Tensor, part: str) -> tf.Tensor:
            summed = skipped + drop(linear(values, f"{part}.dense"), dropout)
            centred = summed - tf.reduce_mean(summed, 1, keepdims=True)
            variance = tf.reduce_mean(tf.square(centred), 1, keepdims=True)
            scale, bias = (weights[f"{name}.{part}.LayerNorm.{one}"] for one in ("weight", "bias"))
            return centred * tf.math.rsqrt(variance + self._top.epsilon) * scale + bias

        attention = tf.matmul(by_head("query"), by_head("key"), transpose_b=True) * size**-0.5
        attended = tf.transpose(tf.nn.softmax(attention) @ by_head("value"), [0, 2, 1, 3])
        states = residual(states, tf.reshape(attended, [-1, self._width]), "attention.output")
        return residual(states, tf.nn.gelu(linear(states, "intermediate.dense")), "output")
