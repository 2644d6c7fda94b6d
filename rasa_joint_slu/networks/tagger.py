"""The joint network: one pass over the tokens scores the intent and every tag."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import tensorflow as tf

from rasa_joint_slu.features.grid import Inputs
from rasa_joint_slu.features.iob import tag_parts
from rasa_joint_slu.networks import layers
from rasa_joint_slu.networks.continuity import Kin, Staying
from rasa_joint_slu.networks.crf import crf_loss
from rasa_joint_slu.networks.encoders import RecurrentEncoder
from rasa_joint_slu.networks.layers import dense, dense_parameters, drop
from rasa_joint_slu.networks.parameters import Parameter, Tensors
from rasa_joint_slu.settings import TaggerSettings

_PAPER_SPREAD = 0.01
# These let the few weights of the context and of the intent keep up with the many of the words.
_CONTEXT_LR_SCALE, _INTENT_LR_SCALE = 3.0, 8.0


class TaggerNetwork:
    def __init__(
        self,
        settings: TaggerSettings,
        inputs: Inputs,
        intents: Sequence[str],
        kin: Kin,
        heads: Mapping[str, Sequence[str]],
    ) -> None:
        """`heads` has the labels of what is scored at each token: `tag`, `role`, `group`, `cut`."""
        self._settings, self._heads = settings, heads
        one_hot = settings.words_only
        spread = _PAPER_SPREAD if one_hot else None
        self._encoder = RecurrentEncoder(
            settings.encoder, settings.hidden, None if one_hot else settings.width
        )
        width = self._encoder.input_width
        size = self._encoder.output_width + (0 if one_hot else width)
        self.parameters = {
            **layers.embedding_parameters(inputs, width + settings.keywords, spread or 0.05),
            **self._encoder.parameters(spread),
            **dense_parameters("intent", size + inputs.sentence_vectors, intents, spread),
        }
        for name, labels in heads.items():
            self.parameters |= dense_parameters(name, size, labels, spread)
        if settings.keywords:
            self.parameters |= dense_parameters("keywords", settings.keywords, intents)
        if inputs.contexts:
            self.parameters["context"] = Parameter(
                (inputs.contexts, width), 0.15, _CONTEXT_LR_SCALE
            )
            self.parameters["context_intent"] = Parameter(
                (inputs.contexts, intents), 0, _CONTEXT_LR_SCALE
            )
            self._staying = Staying(inputs.contexts, kin, size + inputs.sentence_vectors)
            self.parameters |= self._staying.parameters
        if "tag" in heads and not settings.intent_at_eos:
            parts = tag_parts(len(heads["tag"]))
            self.parameters["tag"] = replace(self.parameters["tag"], parts=parts)
            self.parameters["intent_tag"] = Parameter((intents, heads["tag"]), 0, _INTENT_LR_SCALE)

    def forward(self, weights: Tensors, batch: Tensors, dropout: float) -> Tensors:
        lengths = batch["lengths"]
        mask = layers.mask_of(lengths)
        tokens, scores = layers.embed(weights, batch), {}
        if "keywords" in weights:
            # It has its own part of each vector. Sharing the LSTM's would cost the slots.
            tokens, own = tf.split(tokens, [self._encoder.input_width, self._settings.keywords], 2)
            strongest = drop(layers.max_pool(own, mask), dropout)
            scores["keywords"] = dense(weights, "keywords", strongest)
        if "context" in weights:
            tokens += mask[:, :, None] * (batch["context"] @ weights["context"])
        tokens = drop(tokens, dropout)
        if self._settings.intent_at_eos:
            # The paper's <EOS> is a token without features. Its tag is the intent.
            ended = tf.pad(tokens, [[0, 1], [0, 0], [0, 0]])
            states = self._encoder.encode(weights, ended, lengths + 1)
            summary = tf.gather_nd(states, tf.stack([lengths, tf.range(tf.size(lengths))], axis=1))
            states = states[:-1]
        else:
            states = self._encoder.encode(weights, tokens, lengths)
            bag = tf.reduce_sum(tokens, axis=0) * tf.math.rsqrt(tf.reduce_sum(mask, 0))[:, None]
            summary = tf.concat([drop(layers.max_pool(states, mask), dropout), bag], axis=1)
            states = tf.concat([drop(states, dropout), tokens], axis=2)
        if "sentence_vectors" in batch:
            summary = tf.concat([summary, drop(batch["sentence_vectors"], dropout)], axis=1)
        intent = dense(weights, "intent", summary)
        if "context" in weights:
            intent += batch["context"] @ weights["context_intent"]
            intent += self._staying.scores(weights, summary, batch["context"])
        return {"label": intent, **scores, **layers.dense_heads(weights, self._heads, states)}

    def loss(self, weights: Tensors, batch: Tensors, scores: Tensors) -> tf.Tensor:
        settings, scores = self._settings, dict(scores)
        loss = layers.cross_entropy(batch["label"], scores["label"], settings.smoothing)
        if "keywords" in weights:
            loss += layers.cross_entropy(batch["label"], scores["keywords"], settings.smoothing)
        if "intent_tag" in weights:
            # In service the ensemble's belief stands here, which is better than the network's.
            belief = tf.stop_gradient(tf.nn.softmax(scores["label"]))
            belief = (belief + tf.one_hot(batch["label"], belief.shape[1])) / 2
            scores["tag"] += belief @ weights["intent_tag"]
        tokens = layers.mask_of(batch["lengths"])
        annotated = tokens * batch["annotated"]
        counted = {"cut": tokens, "tag": annotated}
        for name in self._heads:
            if name == "tag" and settings.crf:
                loss += crf_loss(scores[name], batch[name], annotated)
            else:
                mask = counted.get(name, tf.cast(batch["tag"] > 0, tf.float32))
                loss += tf.reduce_sum(mask * layers.cross_entropy(batch[name], scores[name]), 0)
        return tf.reduce_mean(loss)
