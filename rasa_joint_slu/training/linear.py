"""Fits the linear model, and kernel ridge on sentence vectors."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain

import numpy as np
from scipy import linalg, sparse
from sklearn.svm import LinearSVC

from rasa_joint_slu.data.frames import Array
from rasa_joint_slu.features.featurizer import Text
from rasa_joint_slu.models.linear import BIAS, LinearModel, terms_of
from rasa_joint_slu.models.neighbours import Neighbours, kernel

_MOST_FEATURES = 60_000
_LABELS_AT_ONCE = 16
_MOST_RIVALS = 8000
_MOST_NEIGHBOURS = 2000

_RIDGE = 0.1


class LinearTrainer:
    """Reads the texts once, for any number of fits."""

    def __init__(self, texts: Sequence[Text], labels: Array, count: int) -> None:
        self._labels, self._count = labels, count
        named = [terms_of(text) for text in texts]
        common = Counter(chain.from_iterable(chain.from_iterable(named))).most_common(
            _MOST_FEATURES
        )
        frequency = np.array([*(seen for _, seen in common), 0], np.float32)
        idf = np.sqrt(1 + np.log((1 + len(texts)) / (1 + frequency)))
        self._blank = LinearModel([name for name, _ in common], idf, np.zeros((len(idf), 0)))
        ids, values, _ = zip(*map(self._blank.row, named), strict=True)
        entries = np.concatenate(values), np.concatenate(ids), np.cumsum([0, *map(len, ids)])
        self.rows = sparse.csr_matrix(entries, (len(texts), len(idf)))

    def fit(self, shares: Array) -> LinearModel:
        """`shares` is how much each text counts. One with 0 is left out."""
        # Many labels are fitted a block at a time, each against a sample of the other examples.
        # That keeps time and memory in proportion to the data.
        labels, count = self._labels, self._count
        weights = np.zeros((self.rows.shape[1], count), np.float32)
        for block in np.array_split(np.arange(count), -(-count // _LABELS_AT_ONCE)):
            inside = np.isin(labels, block)
            rivals = np.flatnonzero(~inside & (shares > 0))
            spread = np.linspace(0, len(rivals) - 1, min(len(rivals), _MOST_RIVALS), dtype=int)
            taken = np.append(np.flatnonzero(inside & (shares > 0)), rivals[spread])
            weights[:, block] = _solve(
                self.rows[taken], np.where(inside, labels, -1)[taken], block, shares[taken]
            )
        # A label without examples, as "none of these" may be, scores as the wrong ones do.
        weights[-1, np.setdiff1d(np.arange(count), labels[shares > 0])] = -1 / BIAS
        # What only the texts that are left out have is unknown, as it would be in service.
        known = np.flatnonzero(shares @ self.rows)
        names = [self._blank.names[index] for index in known[:-1].tolist()]
        return LinearModel(names, self._blank.idf[known], weights[known])


def _solve(rows: sparse.csr_matrix, labels: Array, block: Array, shares: Array) -> Array:
    # Two empty rows with labels of their own: scikit-learn refuses one class, and treats two apart.
    rows = sparse.vstack([rows, sparse.csr_matrix((2, rows.shape[1]))], "csr")
    machine = LinearSVC(tol=0.1, fit_intercept=False, random_state=0)
    machine.fit(rows, np.append(labels, [-1, -2]), np.append(shares, [1, 1]))
    weights = np.zeros((rows.shape[1], len(block)))
    weights[:, np.isin(block, labels)] = machine.coef_[machine.classes_ >= 0].T
    return weights


def fit_neighbours(sentences: Array, labels: Array, count: int, shares: Array) -> Neighbours:
    """Of many examples, evenly spaced ones stand for the rest (Nyström's method)."""
    used = np.flatnonzero((shares > 0) & sentences.any(axis=1))
    kept = sentences[
        used[np.linspace(0, len(used) - 1, min(len(used), _MOST_NEIGHBOURS), dtype=int)]
    ]
    targets = sparse.csr_matrix(
        (shares[used], (labels[used], np.arange(len(used)))), (count, len(used))
    )
    among = kernel(kept, kept).astype(float)
    if len(kept) == len(used):
        coefficients = linalg.solve(
            among + np.diag(_RIDGE / shares[used]), np.eye(count)[labels[used]], assume_a="pos"
        )
        return Neighbours(kept, coefficients)
    left, right = _RIDGE * among + 1e-3 * np.eye(len(kept)), np.zeros((count, len(kept)))
    for rows in np.array_split(np.arange(len(used)), len(used) // _MOST_NEIGHBOURS):
        near = kernel(sentences[used[rows]], kept).astype(float)
        weighed = near * np.sqrt(shares[used[rows], None])
        left += weighed.T @ weighed
        right += targets[:, rows] @ near
    return Neighbours(kept, linalg.solve(left, right.T, assume_a="pos"))
