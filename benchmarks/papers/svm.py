"""The domain paper's baselines: linear SVMs on n-grams and the previous domain (section 5.2)."""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.svm import LinearSVC

from benchmarks.corpus import Dialogue, rows_of
from rasa_joint_slu.data.frames import Frame
from rasa_joint_slu.features.tokens import split

COSTS = (0.003, 0.01, 0.03, 0.1, 0.3)
_FOLDS = 5


class Features(IntEnum):
    """Each set includes those before it."""

    TRIGRAMS = 1
    PREVIOUS_DOMAIN = 2
    DEPENDENT_UNIGRAMS = 3


class Svm:
    def __init__(
        self,
        dialogues: Sequence[Dialogue],
        features: Features,
        cost: float,
        heard: Sequence[Sequence[str]] | None = None,
    ) -> None:
        """`heard` has the domains that stand for each dialogue's history, if not the true ones."""
        self._features, self.cost = features, cost
        heard = heard or [[row["domain"] for row in dialogue] for dialogue in dialogues]
        named = [
            self._names(row["text"], previous)
            for dialogue, domains in zip(dialogues, heard, strict=True)
            for row, previous in zip(dialogue, [None, *domains], strict=False)
        ]
        vectorizer = CountVectorizer(analyzer=list, binary=True)
        self._svm = LinearSVC(C=cost, max_iter=10_000, random_state=0)
        self._svm.fit(vectorizer.fit_transform(named), [r["domain"] for r in rows_of(dialogues)])
        self._columns = vectorizer.vocabulary_

    def replay(self, dialogues: Iterable[Dialogue], true_history: bool = False) -> Iterator[Frame]:
        for dialogue in dialogues:
            previous = None
            for row in dialogue:
                domain = self.predict(row["text"], previous)
                yield Frame(domains={domain: 1.0})
                previous = row["domain"] if true_history else domain

    def predict(self, text: str, previous: str | None = None) -> str:
        # Turns come one by one, and scikit-learn's checks would take longer than this sum.
        known = [self._columns[n] for n in self._names(text, previous) if n in self._columns]
        scores = self._svm.coef_[:, known].sum(axis=1) + self._svm.intercept_
        # Of two classes, scikit-learn keeps only the second one's lead.
        return str(self._svm.classes_[np.argmax(scores) if len(scores) > 1 else int(scores[0] > 0)])

    def _names(self, text: str, previous: str | None) -> list[str]:
        words = [token.word for token in split(text)]
        names = [" ".join(words[i : i + n]) for n in (1, 2, 3) for i in range(len(words) - n + 1)]
        if previous and self._features >= Features.PREVIOUS_DOMAIN:
            names.append(f"<{previous}>")
        if previous and self._features >= Features.DEPENDENT_UNIGRAMS:
            names += [f"<{previous}> {word}" for word in words]
        return list(dict.fromkeys(names))


def guessed_domains(dialogues: Sequence[Dialogue], cost: float) -> list[list[str]]:
    """What an SVM without context makes of each turn. It never saw the turn's own dialogue."""
    guessers = [
        Svm([one for i, one in enumerate(dialogues) if i % _FOLDS != fold], Features.TRIGRAMS, cost)
        for fold in range(_FOLDS)
    ]
    return [
        [guessers[index % _FOLDS].predict(row["text"]) for row in dialogue]
        for index, dialogue in enumerate(dialogues)
    ]
