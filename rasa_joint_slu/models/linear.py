"""A support vector machine over tf-idf n-grams, whose scores are added to a network's.

With ten examples an intent it is the better of the two, and they err in different places.
"""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.svm import LinearSVC

from rasa_joint_slu.frames import Array
from rasa_joint_slu.models.reader import Text
from rasa_joint_slu.text import features
from rasa_joint_slu.text.gazetteer import SEEN

_LONGEST_GRAM = 5
_MOST_FEATURES = 60_000
_LABELS_AT_ONCE = 80
_MOST_RIVALS = 10_000


class LinearModel:
    def __init__(self, names: Sequence[str], rarity: Array, weights: Array) -> None:
        """The last `rarity` is an unknown feature's. The last `weights` are a sentence vector's."""
        self.names, self.rarity, self.weights = names, rarity, weights
        self._index = {name: index for index, name in enumerate(names)}

    def scores(self, text: Text, sentence: Array) -> Array:
        ids, values = self._row(_names(text))
        known = len(self.names)
        scores: Array = values @ self.weights[ids] + sentence @ self.weights[known:]
        return scores

    def _row(self, names: tuple[list[str], list[str]]) -> tuple[Array, Array]:
        """Unknown features count in the row's length, so unfamiliar text scores low everywhere."""
        unknown, words = len(self.names), len(names[0])
        ids = np.array([self._index.get(name, unknown) for name in names[0] + names[1]], np.int32)
        values = self.rarity[ids]
        for part, share in ((values[:words], WORD_SHARE), (values[words:], 1 - WORD_SHARE)):
            part *= (share / (part @ part or 1)) ** 0.5
        return ids[ids < unknown], values[ids < unknown]


WORD_SHARE = 0.4


def _names(text: Text) -> tuple[list[str], list[str]]:
    words = [piece.word for piece in text.pieces if piece.word[0].isalnum()]
    words = words or [piece.word for piece in text.pieces]
    pairs = [f"{first} {second}" for first, second in zip(["", *words], [*words, ""], strict=True)]
    listed = [features.MATCH + label for _, label in text.matches if not label.startswith(SEEN)]
    grams = [gram for word in words for gram in features.grams(word, _LONGEST_GRAM)]
    whole = [features.WORD + name for name in words + pairs] + listed
    return list(dict.fromkeys(whole)), list(dict.fromkeys(grams))


def fit_linear(
    texts: Sequence[Text], sentences: Array, labels: Array, count: int, cost: float
) -> tuple[LinearModel, Array]:
    """The model for `count` labels, and the score that it gives each text's own label."""
    named = [_names(text) for text in texts]
    common = Counter(name for words, grams in named for name in words + grams).most_common(
        _MOST_FEATURES
    )
    frequency = np.array([*(seen for _, seen in common), 0], np.float32)
    rarity = (1 + np.log((1 + len(texts)) / (1 + frequency))) ** IDF
    weights = np.zeros((len(common) + sentences.shape[1], count), np.float32)
    model = LinearModel([name for name, _ in common], rarity, weights)
    ids, values = zip(*map(model._row, named), strict=True)
    starts = np.cumsum([0, *map(len, ids)])
    rows = sparse.csr_matrix(
        (np.concatenate(values), np.concatenate(ids), starts), (len(texts), len(common))
    )

    rows = sparse.hstack([rows, sparse.csr_matrix(sentences)], "csr")

    # Many labels are fitted a block at a time, each against a sample of the other examples.
    # That keeps time and memory in proportion to the data.
    own = np.zeros(len(texts), np.float32)
    for block in np.array_split(np.arange(count), -(-count // _LABELS_AT_ONCE)):
        inside = np.isin(labels, block)
        rivals = np.flatnonzero(~inside)
        taken = np.concatenate([np.flatnonzero(inside), rivals[:: len(rivals) // _MOST_RIVALS + 1]])
        weights[:, block] = _solve(rows[taken], labels[taken], block, cost)
        own[inside] = (rows[inside] @ weights[:, block])[labels[inside, None] == block]
    return model, own


def _solve(rows: sparse.csr_matrix, labels: Array, block: Array, cost: float) -> Array:
    # Two empty rows of labels of their own: scikit-learn refuses one class, and treats two apart.
    rows = sparse.vstack([rows, sparse.csr_matrix((2, rows.shape[1]))], "csr")
    labels = np.append(np.where(np.isin(labels, block), labels, -1), [-1, -2])
    machine = LinearSVC(C=cost, tol=TOL, intercept_scaling=BIAS, random_state=0).fit(rows, labels)
    weights: Array = machine.coef_[np.searchsorted(machine.classes_, block)].T
    return weights


TOL = 0.1
BIAS = 1.0
IDF = 0.5
