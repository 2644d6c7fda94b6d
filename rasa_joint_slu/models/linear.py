"""A support vector machine over tf-idf n-grams.

With ten examples an intent it is as good as the network, and they err in different places.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, groupby, pairwise, repeat
from typing import NamedTuple

import numpy as np

from rasa_joint_slu.data.frames import Array
from rasa_joint_slu.features import lexical
from rasa_joint_slu.features.featurizer import Text
from rasa_joint_slu.features.gazetteer import NEGATOR
from rasa_joint_slu.features.tokens import CLAUSE_ENDS

_LONGEST_GRAM = 5
BIAS = 0.3
# Each part of a row has a fixed length: words, pairs of words, character n-grams, negated words.
_LENGTHS = np.array([0.5, 0.45, 0.75, 0.7, BIAS])
_PARTS = np.arange(len(_LENGTHS))

Terms = Sequence[Sequence[str]]


class Row(NamedTuple):
    ids: Array
    values: Array
    known: float
    """The share of the text that the known features make up."""


class LinearModel:
    def __init__(self, names: Sequence[str], idf: Array, weights: Array) -> None:
        """`idf` ends with an unknown feature's, and `weights` with the bias."""
        self.names, self.idf, self.weights = names, idf, weights
        self._index = {name: index for index, name in enumerate(names)}

    def read(self, texts: Sequence[Text]) -> tuple[Array, Array]:
        """Scores of about 1 for a text's label and -1 for the others, and what is `known`."""
        rows = [self.row(terms_of(text)) for text in texts]
        scores = np.array([row.values @ self.weights.take(row.ids, 0) for row in rows])
        return scores, np.array([[row.known] for row in rows])

    def row(self, parts: Terms) -> Row:
        """Unknown features count in a part's length, so unfamiliar text scores low everywhere."""
        unknown, find = len(self.names), self._index.get
        ids = np.fromiter(map(find, chain(*parts, [""]), repeat(unknown)), int)
        values, owners = self.idf[ids], _PARTS.repeat([*map(len, parts), 1])
        values *= _LENGTHS[owners] / np.sqrt(np.bincount(owners, values * values)[owners])
        kept = ids < unknown
        kept[-1] = True
        ids, shown = ids[kept], values[kept]
        return Row(ids, shown, min(1, float(shown[:-1] @ shown[:-1] / (values[:-1] @ values[:-1]))))

    def arrays(self) -> dict[str, Array]:
        """The stored form. Most weights are 0, and Rasa's gzip would take seconds over those."""
        used = self.weights != 0
        return {
            "idf": self.idf.astype(np.float16),
            "linear": self.weights[used].astype(np.float16),
            "linear_used": np.packbits(used),
            "linear_shape": np.array(used.shape, np.int64),
        }

    @classmethod
    def from_arrays(cls, names: Sequence[str], arrays: Mapping[str, Array]) -> "LinearModel":
        weights = np.zeros(arrays["linear_shape"], np.float32)
        used = np.unpackbits(arrays["linear_used"], count=weights.size).view(bool)
        weights.ravel()[used] = arrays["linear"]
        return cls(names, arrays["idf"].astype(np.float32), weights)


def terms_of(text: Text) -> Terms:
    """The text's words, pairs of words and character n-grams."""
    # In pairs, a known value stands as its type: "to Vienna" then resembles "to Prague".
    words = [token.word for token in text.tokens]
    wording, taken = list(words), 0
    for match in text.matches:
        span, name = match.span, match.name
        if span.start >= taken and name:
            wording[span.start : span.stop] = [f"{name}:"] + [""] * (len(span) - 1)
            taken = span.stop
    words, wording = ([one for one in row if one[:1].isalnum()] or row for row in (words, wording))
    parts = (
        [lexical.WORD + word for word in words + wording],
        [f"{lexical.WORD}{one} {two}" for one, two in pairwise(["", *wording, ""])],
        chain.from_iterable(lexical.grams(word, _LONGEST_GRAM) for word in words),
        [f"!{word}" for word in _negated(text)],
    )
    return [list(dict.fromkeys(part)) for part in parts]


def _negated(text: Text) -> Iterator[str]:
    """The words of each clause that has a negator. A sum of words alone cannot turn a meaning."""
    negators = {span.start for span, label in text.matches if label == NEGATOR}
    clauses = groupby(enumerate(text.tokens), lambda pair: pair[1].word in CLAUSE_ENDS)
    for _, clause in clauses if negators else ():
        words = {at: token.word for at, token in clause}
        if not negators.isdisjoint(words):
            yield from filter(str.isalpha, words.values())
