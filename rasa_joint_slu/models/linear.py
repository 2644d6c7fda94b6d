"""A support vector machine over tf-idf n-grams, whose scores are added to a network's.

With ten examples an intent it is as good as the network, and they err in different places.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse
from sklearn.svm import LinearSVC

from rasa_joint_slu.frames import Array
from rasa_joint_slu.models.balance import balanced
from rasa_joint_slu.models.reader import Text
from rasa_joint_slu.text import features

_LONGEST_GRAM = 5
_MOST_FEATURES = 60_000
_LABELS_AT_ONCE = 16
_MOST_RIVALS = 8000
# Each part of a row has a fixed length: words, pairs of words, character n-grams.
_LENGTHS = (0.5, 0.45, 0.75)
_BIAS = 0.3


class _Row(NamedTuple):
    ids: Array
    values: Array


class LinearModel:
    def __init__(self, names: Sequence[str], rarity: Array, weights: Array) -> None:
        """`rarity` ends with an unknown feature's; `weights`, with a vector's and the bias."""
        self.names, self.rarity, self.weights = names, rarity, weights
        self._index = {name: index for index, name in enumerate(names)}

    def scores(self, text: Text, sentence: Array) -> Array:
        """About 1 for the text's label, and about -1 for the others."""
        row = self._row(_names(text), sentence)
        scores: Array = row.values @ self.weights[row.ids]
        return scores

    def arrays(self) -> dict[str, Array]:
        """The stored form. Most weights are 0, and Rasa's gzip would take seconds over those."""
        used = self.weights != 0
        return {
            "rarity": self.rarity.astype(np.float16),
            "linear": self.weights[used].astype(np.float16),
            "linear_used": np.packbits(used),
            "linear_shape": np.array(used.shape, np.int64),
        }

    @classmethod
    def from_arrays(cls, names: Sequence[str], arrays: Mapping[str, Array]) -> "LinearModel":
        weights = np.zeros(arrays["linear_shape"], np.float32)
        used = np.unpackbits(arrays["linear_used"], count=weights.size).view(bool)
        weights.ravel()[used] = arrays["linear"]
        return cls(names, arrays["rarity"].astype(np.float32), weights)

    def _row(self, parts: Sequence[Sequence[str]], sentence: Array) -> _Row:
        """Unknown features count in a part's length, so unfamiliar text scores low everywhere."""
        unknown, find = len(self.names), self._index.get
        ids = np.array([find(name, unknown) for part in parts for name in part], np.int32)
        values, start = self.rarity[ids], 0
        for part, length in zip(parts, _LENGTHS, strict=True):
            own = values[start : start + len(part)]
            own *= length / float(own @ own or 1) ** 0.5
            start += len(part)
        known = ids < unknown
        return _Row(
            np.concatenate([ids[known], np.arange(unknown, len(self.weights), dtype=np.int32)]),
            np.concatenate([values[known], sentence, [_BIAS]], dtype=np.float32),
        )

    @classmethod
    def fit(
        cls,
        texts: Sequence[Text],
        sentences: Sequence[Array],
        labels: Array,
        count: int,
        balance: float,
    ) -> tuple["LinearModel", Array]:
        """The model for `count` labels, and the score that it gives each text's own label."""
        named = [_names(text) for text in texts]
        counts = Counter(chain.from_iterable(chain.from_iterable(named)))
        common = counts.most_common(_MOST_FEATURES)
        frequency = np.array([*(seen for _, seen in common), 0], np.float32)
        rarity = np.sqrt(1 + np.log((1 + len(texts)) / (1 + frequency)))
        weights = np.zeros((len(common) + len(sentences[0]) + 1, count), np.float32)
        model = cls([name for name, _ in common], rarity, weights)
        ids, values = zip(*map(model._row, named, sentences), strict=True)
        entries = np.concatenate(values), np.concatenate(ids), np.cumsum([0, *map(len, ids)])
        rows = sparse.csr_matrix(entries, (len(texts), len(weights)))

        # Many labels are fitted a block at a time, each against a sample of the other examples.
        # That keeps time and memory in proportion to the data.
        own, shares = np.zeros(len(texts), np.float32), balanced(labels.tolist(), balance)
        for block in np.array_split(np.arange(count), -(-count // _LABELS_AT_ONCE)):
            inside = np.isin(labels, block)
            rivals = np.flatnonzero(~inside)
            spread = np.linspace(0, len(rivals) - 1, min(len(rivals), _MOST_RIVALS), dtype=int)
            taken = np.append(np.flatnonzero(inside), rivals[spread])
            weights[:, block] = _solve(
                rows[taken], np.where(inside, labels, -1)[taken], block, shares[taken]
            )
            own[inside] = (rows[inside] @ weights[:, block])[labels[inside, None] == block]
        return model, own


def _names(text: Text) -> list[list[str]]:
    # In pairs, a known value stands as its type: "to Vienna" then resembles "to Prague".
    words = [piece.word for piece in text.pieces]
    wording, taken = list(words), 0
    for match in text.matches:
        span, name = match.span, match.name
        if span.start >= taken and name:
            wording[span.start : span.stop] = [f"{name}:"] + [""] * (len(span) - 1)
            taken = span.stop
    words, wording = ([one for one in row if one[:1].isalnum()] or row for row in (words, wording))
    parts = (
        [features.WORD + word for word in words + wording],
        [f"{features.WORD}{one} {two}" for one, two in pairwise(["", *wording, ""])],
        chain.from_iterable(features.grams(word, _LONGEST_GRAM) for word in words),
    )
    return [list(dict.fromkeys(part)) for part in parts]


def _solve(rows: sparse.csr_matrix, labels: Array, block: Array, shares: Array) -> Array:
    # Two empty rows with labels of their own: scikit-learn refuses one class, and treats two apart.
    rows = sparse.vstack([rows, sparse.csr_matrix((2, rows.shape[1]))], "csr")
    machine = LinearSVC(tol=0.1, fit_intercept=False, random_state=0)
    machine.fit(rows, np.append(labels, [-1, -2]), np.append(shares, [1, 1]))
    weights = np.zeros((rows.shape[1], len(block)))
    weights[:, np.isin(block, labels)] = machine.coef_[machine.classes_ >= 0].T
    return weights
