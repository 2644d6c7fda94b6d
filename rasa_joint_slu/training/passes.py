"""Passes over the examples, each varied anew, with the vectors of what it then says."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rasa_joint_slu.data.frames import Array, Vectors
from rasa_joint_slu.features.featurizer import Text
from rasa_joint_slu.features.vectors import VectorScaler
from rasa_joint_slu.settings import Settings
from rasa_joint_slu.training.swaps import Swapped, Swaps

if TYPE_CHECKING:
    from rasa_joint_slu.features.encoder import SentenceEncoder

_SHORTEST_PASS = 256
# Encoding costs more than learning does, so encoded passes are used again: enough of them to hold
# this many examples, and at least three where they fit into ten times as many.
_ENCODED = 5000


class Pass(NamedTuple):
    examples: Array
    asked: Array
    """Whether each is to be shown as the answer to a form's question."""
    swapped: Swapped
    vectors: dict[str, Array]
    """The network's dense inputs, by token and by example."""


def encoded(encoder: "SentenceEncoder", texts: Sequence[Text], by_token: bool) -> list[Vectors]:
    spans = [[token[:2] for token in text.tokens if by_token] for text in texts]
    found = dict(encoder.encode([text.string[: text.tokens[-1].end] for text in texts], spans))
    return [found[index] for index in range(len(texts))]


class Passes:
    def __init__(
        self,
        texts: Sequence[Text],
        shares: Array,
        own: int,
        answers: Sequence[int],
        swaps: Swaps,
        scaler: VectorScaler,
        encoder: "SentenceEncoder | None",
        settings: Settings,
        random: np.random.Generator,
    ) -> None:
        """The first `own` texts are the bot's, and `answers` are those that answer a question."""
        self._swaps, self._scaler, self._encoder, self._random = swaps, scaler, encoder, random
        size = max(own, _SHORTEST_PASS)
        self._bounds = np.cumsum(shares) * size / own
        self._answers = np.array(answers, int)
        self._asked = min(round(settings.histories.answer * size), 5 * len(answers))
        self._unvaried = {} if encoder else self._scaled(texts)
        self._passes: Iterator[Pass] = iter(self._pass, None)
        if encoder:
            count = min(max(3, _ENCODED // self._bounds[-1]), 10 * _ENCODED // self._bounds[-1])
            self._passes = cycle(islice(self._passes, max(1, int(count))))

    def __iter__(self) -> Iterator[Pass]:
        return self._passes

    def _pass(self) -> Pass:
        # Evenly spaced draws: each example comes as near to its share of the pass as can be.
        draws = np.arange(round(self._bounds[-1])) + self._random.random()
        asked = self._random.choice(self._answers, self._asked)
        chosen = np.concatenate([asked, np.searchsorted(self._bounds[:-1], draws)])
        swapped = self._swaps.vary(chosen)
        if self._encoder:
            texts = self._swaps.texts(swapped)
            pairs = zip(texts, encoded(self._encoder, texts, True), strict=True)
            vectors = self._scaled([text._replace(vectors=one) for text, one in pairs])
        else:
            # Another featurizer cannot be run again: a new value has the old one's vectors.
            rows = {"token_vectors": swapped.origins, "sentence_vectors": chosen}
            vectors = {name: values[rows[name]] for name, values in self._unvaried.items()}
        return Pass(chosen, np.arange(len(chosen)) < self._asked, swapped, vectors)

    def _scaled(self, texts: Sequence[Text]) -> dict[str, Array]:
        scaler, vectors = self._scaler, {}
        if scaler.token_width:
            rows = [scaler.tokens(one.vectors, one.tokens).astype(np.float16) for one in texts]
            vectors["token_vectors"] = np.vstack([*rows, np.zeros_like(rows[0][:1])])
        if scaler.sentence_width:
            vectors["sentence_vectors"] = np.stack([scaler.sentence(one.vectors) for one in texts])
        return vectors
