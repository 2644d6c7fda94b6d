"""The joint network: one pass over the pieces scores the intent and every tag."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import tensorflow as tf

from rasa_joint_slu.networks import layers
from rasa_joint_slu.networks.continuity import Kin, Staying, with_linear
from rasa_joint_slu.networks.crf import crf_loss
from rasa_joint_slu.networks.encoders import RecurrentEncoder
from rasa_joint_slu.networks.layers import Inputs, dense, dense_parameters, drop
from rasa_joint_slu.networks.parameters import Parameter, Tensors
from rasa_joint_slu.settings import TaggerSettings
from rasa_joint_slu.text.tags import tag_parts

_PAPER_SPREAD = 0.01
# These let the few weights of the context and of the intent keep up with the many of the words.
_CONTEXT_PACE, _INTENT_PACE = 3.0, 8.0
_SECOND_UNITS, _SECOND_SHARE = 128, 0.4


class TaggerNetwork:
    def __init__(
        self,
        settings: TaggerSettings,
        inputs: Inputs,
        intents: Sequence[str],
        kin: Kin,
        heads: Mapping[str, Sequence[str]],
    ) -> None:
        """`heads` has the labels of what is scored at each piece: `tag`, `role` and `group`."""
        self._settings, self._heads = settings, heads
        one_hot = settings.words_only
        spread = _PAPER_SPREAD if one_hot else None
        self._encoder = RecurrentEncoder(
            settings.encoder, settings.hidden, None if one_hot else settings.width
        )
        width = self._encoder.input_width
        size = self._encoder.output_width + (0 if one_hot else width)
        self.parameters = {
            **layers.embedding_parameters(inputs, width, spread or 0.05),
            **self._encoder.parameters(spread),
            **dense_parameters("intent", size + inputs.sentence_vectors, intents, spread),
        }
        for name, labels in heads.items():
            self.parameters |= dense_parameters(name, size, labels, spread)
        if settings.second_opinion:
            self.parameters |= dense_parameters("window", 3 * width, _SECOND_UNITS)
            self.parameters |= dense_parameters(
                "second", _SECOND_UNITS + inputs.sentence_vectors, intents
            )
        if inputs.contexts:
            self.parameters["context"] = Parameter((inputs.contexts, width), 0.15, _CONTEXT_PACE)
            self.parameters["context_intent"] = Parameter(
                (inputs.contexts, intents), 0, _CONTEXT_PACE
            )
            self._staying = Staying(inputs.contexts, kin, size + inputs.sentence_vectors)
            self.parameters |= self._staying.parameters
        if "tag" in heads and not settings.intent_at_eos:
            parts = tag_parts(len(heads["tag"]))
            self.parameters["tag"] = replace(self.parameters["tag"], parts=parts)
            self.parameters["intent_tag"] = Parameter((intents, heads["tag"]), 0, _INTENT_PACE)

    def forward(self, weights: Tensors, batch: Tensors, dropout: float) -> Tensors:
        lengths = batch["lengths"]
        mask = layers.mask_of(lengths)
        pieces = words = layers.embed(weights, batch)
        if "context" in weights:
            pieces += mask[:, :, None] * (batch["context"] @ weights["context"])
        pieces = drop(pieces, dropout)
        if self._settings.intent_at_eos:
            # The paper's <EOS> is a piece without features. Its tag is the intent.
            ended = tf.pad(pieces, [[0, 1], [0, 0], [0, 0]])
            states = self._encoder.encode(weights, ended, lengths + 1)
            summary = tf.gather_nd(states, tf.stack([lengths, tf.range(tf.size(lengths))], axis=1))
            states = states[:-1]
        else:
            states = self._encoder.encode(weights, pieces, lengths)
            bag = tf.reduce_sum(pieces, axis=0) * tf.math.rsqrt(tf.reduce_sum(mask, 0))[:, None]
            summary = tf.concat([drop(layers.max_pool(states, mask), dropout), bag], axis=1)
            states = tf.concat([drop(states, dropout), pieces], axis=2)

        def with_sentence(values: tf.Tensor) -> tf.Tensor:
            if "sentence_vectors" not in batch:
                return values
            return tf.concat([values, drop(batch["sentence_vectors"], dropout)], axis=1)

        summary = with_sentence(summary)
        intent = dense(weights, "intent", summary)
        if "context" in weights:
            intent += batch["context"] @ weights["context_intent"]
            intent += self._staying.scores(weights, summary, batch["context"])
        scores = {name: dense(weights, name, states) for name in self._heads}
        blend = intent
        if "second" in weights:
            windows = tf.nn.relu(layers.convolve(weights, words, mask))
            scores["second"] = dense(weights, "second", with_sentence(drop(windows, dropout)))
            blend = (1 - _SECOND_SHARE) * intent + _SECOND_SHARE * scores["second"]
        mixed = with_linear(intent, batch, self._settings.network_weight * blend)
        if "intent_tag" in weights:
            belief = tf.stop_gradient(tf.nn.softmax(mixed))
            if "label" in batch:  # Early in training, the network's own belief is of little use.
                belief = (belief + tf.one_hot(batch["label"], belief.shape[1])) / 2
            scores["tag"] += belief @ weights["intent_tag"]
        return {"label": intent, "mixed": mixed, **scores}

    def loss(self, weights: Tensors, batch: Tensors, scores: Tensors) -> tf.Tensor:
        settings = self._settings
        loss = layers.cross_entropy(batch["label"], scores["label"], settings.smoothing)
        if "second" in scores:
            loss += layers.cross_entropy(batch["label"], scores["second"], settings.smoothing)
        mask = layers.mask_of(batch["lengths"]) * batch["annotated"]
        for name in self._heads:
            if name == "tag" and settings.crf:
                loss += crf_loss(scores[name], batch[name], mask)
            else:
                counted = mask if name == "tag" else tf.cast(batch["tag"] > 0, tf.float32)
                loss += tf.reduce_sum(counted * layers.cross_entropy(batch[name], scores[name]), 0)
        return tf.reduce_mean(loss)
