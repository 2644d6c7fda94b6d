"""The one place that adds up the evidence for a message's labels."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rasa_joint_slu.data.frames import Array

# How fast the network and the linear model lose their say as a text gets less familiar.
_UNFAMILIAR = 0.75
# The prior fades as the words get sure: by a third at 0.87, and by nine tenths at 0.99.
_CLEAR = 8


class Evidence(NamedTuple):
    """What each source makes of each label, as (messages, labels). The last is "none of these"."""

    network: Array
    linear: Array
    encoder: Array
    prior: Array
    """The logarithm of how many times likelier the conversation makes a label."""
    context: Array
    """What the history changes in the network's scores."""
    familiarity: Array  # (messages, 1)
    """The share of the message that the bot's examples have words and spellings for."""
    asked: Array  # (messages, 1)
    """1 after a form's question, where unknown words are what an answer looks like."""


class Terms(NamedTuple):
    """What each source adds to the scores."""

    network: Array
    linear: Array
    encoder: Array
    prior: Array
    context: Array


def softmax(scores: Array) -> Array:
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    probabilities: Array = raised / raised.sum(axis=-1, keepdims=True)
    return probabilities


@dataclass(frozen=True)
class Weights:
    """Fitted on each bot's held-out data. A source with a weight of 0 is switched off."""

    network: float = 1.0
    linear: float = 0.0
    encoder: float = 0.0
    temperature: float = 1.0
    """Divides the three above, which read the words."""
    prior: float = 0.0
    context: float = 1.0

    def terms(self, evidence: Evidence) -> Terms:
        trust = evidence.familiarity**_UNFAMILIAR / self.temperature
        network = self.network * trust * evidence.network
        linear = self.linear * trust * evidence.linear
        # Gibberish is "none of these", whatever the conversation expects.
        strange = (1 - evidence.familiarity) ** 4 * (1 - evidence.asked)
        linear[:, -1:] += 2 * self.linear * strange
        encoder = self.encoder / self.temperature * evidence.encoder
        sure = softmax(network + linear + encoder)[:, :-1].max(axis=1, keepdims=True, initial=0)
        prior = self.prior * (1 - strange) * (1 - sure**_CLEAR) * evidence.prior
        context = self.context * (1 - strange) * evidence.context
        return Terms(network, linear, encoder, prior, context)

    def scores(self, evidence: Evidence) -> Array:
        network, linear, encoder, prior, context = self.terms(evidence)
        scores: Array = network + linear + encoder + prior + context
        return scores
