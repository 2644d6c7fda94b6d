"""Turns a text and its context into a network's inputs, alike in training and in service."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from rasa_joint_slu.frames import Array, Context, Vectors
from rasa_joint_slu.models.vectors import VectorReader
from rasa_joint_slu.networks.layers import Inputs
from rasa_joint_slu.text import features
from rasa_joint_slu.text.gazetteer import Gazetteer, Match
from rasa_joint_slu.text.pieces import Piece, split

_LONGEST_GRAM = 4
_MOST_FEATURES = 60_000


class Text(NamedTuple):
    string: str
    pieces: Sequence[Piece]
    matches: Sequence[Match]
    vectors: Vectors


class Bags(NamedTuple):
    """The features of a run of pieces, one piece after the other."""

    ids: Array
    strengths: Array
    sizes: Array  # (pieces,)


class Reader:
    def __init__(
        self,
        names: Sequence[str],
        contexts: Sequence[str],
        gazetteer: Gazetteer,
        vectors: VectorReader,
    ) -> None:
        self.inputs = Inputs(names, contexts, vectors.token_width, vectors.sentence_width)
        self.gazetteer, self.vectors = gazetteer, vectors
        self._features = {name: index for index, name in enumerate(names)}
        self._contexts = {name: index for index, name in enumerate(contexts)}
        self._known_words: dict[str, tuple[list[int], list[float]]] = {}

    @classmethod
    def fit(
        cls,
        texts: Sequence[Text],
        gazetteer: Gazetteer,
        contexts: Mapping[str, Sequence[str]],
        words_only: bool,
    ) -> tuple["Reader", Array]:
        """A reader of the features in `texts`, and how often each of those occurs."""
        counts: Counter[str] = Counter()
        for word, count in Counter(piece.word for text in texts for piece in text.pieces).items():
            spelling = (
                () if words_only else (features.shape(word), *features.grams(word, _LONGEST_GRAM))
            )
            for name in (features.WORD + word, *spelling):
                counts[name] += count
        names = [features.UNKNOWN_WORD, *(name for name, _ in counts.most_common(_MOST_FEATURES))]
        if not words_only:
            labels = [*gazetteer.values, *gazetteer.patterns]
            names += features.STYLES
            names += [features.match(label, inside) for label in labels for inside in (False, True)]
        parts = [f"{part}:{name}" for part, found in contexts.items() for name in found]
        reader = cls(names, parts, gazetteer, VectorReader.fit([text.vectors for text in texts]))
        return reader, np.array([counts[name] for name in names])

    def read(self, string: str, vectors: Vectors) -> Text:
        pieces = split(string)
        return Text(string, pieces, self.gazetteer.find(string, pieces), vectors)

    def familiarity(self, text: Text) -> float:
        """The share of the pieces that training has seen, or that are part of a known value."""
        known = {index for span, _ in text.matches for index in span}
        words = enumerate(features.WORD + piece.word for piece in text.pieces)
        return sum(at in known or word in self._features for at, word in words) / len(text.pieces)

    def bags(self, texts: Iterable[Text]) -> Bags:
        ids: list[int] = []
        strengths: list[float] = []
        sizes = []
        for text in texts:
            marks = features.styles(text.string, text.pieces)
            for span, label in text.matches:
                for index in span:
                    marks[index].append(features.match(label, index > span.start))
            for (_, _, word), names in zip(text.pieces, marks, strict=True):
                word_ids, word_strengths = self._known_words.get(word) or self._word(word)
                mark_ids = self._ids(names) if names else []
                ids += word_ids + mark_ids
                strengths += word_strengths + [1.0] * len(mark_ids)
                sizes.append(len(word_ids) + len(mark_ids))
        return Bags(np.array(ids, np.int32), np.array(strengths, np.float32), np.array(sizes, int))

    def _word(self, word: str) -> tuple[list[int], list[float]]:
        whole = [self._features.get(features.WORD + word, 0), *self._ids([features.shape(word)])]
        grams = features.grams(word, _LONGEST_GRAM)
        known = self._ids(grams)
        bag = whole + known, [1.0] * len(whole) + [len(grams) ** -0.5] * len(known)
        if whole[0]:
            self._known_words[word] = bag
        return bag

    def _ids(self, names: Iterable[str]) -> list[int]:
        return [self._features[name] for name in names if name in self._features]

    def context_index(self, part: str, name: str | None) -> int:
        """Where the context's vector has this name. -1 for one that training never saw."""
        return self._contexts.get(f"{part}:{name}", -1) if name else -1

    def context_vector(self, context: Context) -> Array:
        vector = np.zeros(len(self._contexts) + 1, np.float32)
        for part, shares in (("intent", context.intents), ("domain", context.domains)):
            for name, share in shares.items():
                vector[self.context_index(part, name)] = share
        vector[self.context_index("action", context.action)] = 1
        vector[self.context_index("slot", context.slot)] = 1
        return vector[:-1]

    def batch(self, text: Text, contexts: Sequence[Context]) -> dict[str, Array]:
        """The text once in each context."""
        bags, size = self.bags([text]), len(contexts)
        pieces = np.repeat(np.arange(len(bags.sizes)), bags.sizes)
        batch = {
            "ids": bags.ids.repeat(size),
            "strengths": bags.strengths.repeat(size),
            "positions": (size * pieces[:, None] + np.arange(size)).ravel(),
            "lengths": np.full(size, len(bags.sizes), np.int32),
        }
        if self.inputs.contexts:
            batch["context"] = np.array([self.context_vector(context) for context in contexts])
        if self.inputs.token_vectors:
            tokens = self.vectors.tokens(text.vectors, text.pieces)
            batch["token_vectors"] = tokens[:, None].repeat(size, axis=1)
        if self.inputs.sentence_vectors:
            batch["sentence_vectors"] = np.tile(self.vectors.sentence(text.vectors), (size, 1))
        return batch

    def state(self) -> dict[str, Any]:
        return {
            "features": self.inputs.features,
            "contexts": self.inputs.contexts,
            "values": self.gazetteer.values,
            "patterns": self.gazetteer.patterns,
            "vectors": vars(self.vectors),
        }

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> "Reader":
        gazetteer = Gazetteer(state["values"], state["patterns"])
        return cls(
            state["features"], state["contexts"], gazetteer, VectorReader(**state["vectors"])
        )
