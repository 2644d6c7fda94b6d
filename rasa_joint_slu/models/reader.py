"""Turns a text and its context into a network's inputs, alike in training and in service."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.frames import Array, Context, Vectors
from rasa_joint_slu.networks.layers import Inputs
from rasa_joint_slu.text import features
from rasa_joint_slu.text.gazetteer import Gazetteer, Match
from rasa_joint_slu.text.pieces import Piece, covering, split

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
    def __init__(self, inputs: Inputs, gazetteer: Gazetteer, vector_scale: float) -> None:
        self.inputs, self.gazetteer, self._vector_scale = inputs, gazetteer, vector_scale
        self._features = {name: index for index, name in enumerate(inputs.features)}
        self._contexts = {name: index for index, name in enumerate(inputs.contexts)}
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
            spelling = () if words_only else _spelling(word)
            counts.update(dict.fromkeys([features.WORD + word, *spelling], count))
        names = [features.UNKNOWN_WORD, *(name for name, _ in counts.most_common(_MOST_FEATURES))]
        if not words_only:
            names += sorted({name for text in texts for marks in _marks(text) for name in marks})
            labels = [*gazetteer.values, *gazetteer.patterns]
            names += [_match_name(label, inside) for label in labels for inside in (False, True)]
        tokens = [text.vectors.tokens for text in texts if text.vectors.tokens is not None]
        sentences = [text.vectors.sentence for text in texts if text.vectors.sentence is not None]
        inputs = Inputs(
            list(dict.fromkeys(names)),
            [f"{part}:{name}" for part, found in contexts.items() for name in found],
            tokens[0].shape[1] if tokens else 0,
            len(sentences[0]) if sentences else 0,
        )
        norm = np.mean([np.linalg.norm(rows, axis=1).mean() for rows in tokens] or [0])
        reader = cls(inputs, gazetteer, float(TOKEN_NORM / norm) if norm else 1.0)
        return reader, np.array([counts[name] for name in inputs.features])

    def read(self, string: str, vectors: Vectors) -> Text:
        pieces = split(string)
        return Text(string, pieces, self.gazetteer.find(string, pieces), vectors)

    def knows(self, word: str) -> bool:
        return features.WORD + word in self._features

    def bags(self, texts: Iterable[Text]) -> Bags:
        ids: list[int] = []
        strengths: list[float] = []
        sizes = []
        for text in texts:
            for piece, marks in zip(text.pieces, _marks(text), strict=True):
                word_ids, word_strengths = self._word(piece.word)
                mark_ids = [self._features[name] for name in marks if name in self._features]
                ids += word_ids + mark_ids
                strengths += word_strengths + [1.0] * len(mark_ids)
                sizes.append(len(word_ids) + len(mark_ids))
        return Bags(np.array(ids, np.int32), np.array(strengths, np.float32), np.array(sizes, int))

    def _word(self, word: str) -> tuple[list[int], list[float]]:
        if word in self._known_words:
            return self._known_words[word]
        spelling = _spelling(word)
        known = [self._features[name] for name in spelling if name in self._features]
        ids = [self._features.get(features.WORD + word, 0), *known]
        bag = ids, [1.0] + [len(spelling) ** -GRAM_POWER] * len(known)
        if ids[0]:
            self._known_words[word] = bag
        return bag

    def token_vectors(self, text: Text) -> Array:
        """(pieces, width): for each piece, the vector of the pipeline's token that holds it."""
        rows = np.zeros((len(text.pieces), self.inputs.token_vectors), np.float32)
        if self.inputs.token_vectors and text.vectors.tokens is not None:
            _check_width(text.vectors.tokens, self.inputs.token_vectors)
            for span, vector in zip(text.vectors.spans, text.vectors.tokens, strict=True):
                held = covering(text.pieces, *span)
                rows[held.start : held.stop] = vector
        return rows * self._vector_scale

    def sentence_vector(self, text: Text) -> Array:
        """The text's vector at length 1, or zeros."""
        vector = text.vectors.sentence
        if vector is None or not self.inputs.sentence_vectors:
            return np.zeros(self.inputs.sentence_vectors, np.float32)
        _check_width(vector, self.inputs.sentence_vectors)
        return np.asarray(vector / (np.linalg.norm(vector) or 1), np.float32)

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
            batch["token_vectors"] = self.token_vectors(text)[:, None].repeat(size, axis=1)
        if self.inputs.sentence_vectors:
            batch["sentence_vectors"] = SENTENCE_NORM * self.sentence_vector(text)[None]
        return batch

    def state(self) -> dict[str, Any]:
        return {
            "inputs": vars(self.inputs),
            "values": self.gazetteer.values,
            "patterns": self.gazetteer.patterns,
            "vector_scale": self._vector_scale,
        }

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> "Reader":
        gazetteer = Gazetteer(state["values"], state["patterns"])
        return cls(Inputs(**state["inputs"]), gazetteer, state["vector_scale"])


GRAM_POWER = 0.5
TOKEN_NORM = 2.0
SENTENCE_NORM = 4.0


def _spelling(word: str) -> tuple[str, ...]:
    return features.grams(word, _LONGEST_GRAM)


def _match_name(label: str, inside: bool) -> str:
    return f"{features.MATCH}{'BI'[inside]} {label}"


def _marks(text: Text) -> list[list[str]]:
    """The features of each piece, beyond its word and spelling."""
    marks = features.styles(text.string, text.pieces)
    for found, piece in zip(marks, text.pieces, strict=True):
        found.append(features.shape(piece.word))
    for span, label in text.matches:
        for index in span:
            marks[index].append(_match_name(label, index > span.start))
    return marks


def _check_width(vectors: Array, width: int) -> None:
    if vectors.shape[-1] != width:
        raise JointSluError(
            f"The pipeline's dense features are {vectors.shape[-1]} wide, but the model was "
            f"trained on {width}. Restore the featurizer's model, or run `rasa train` again."
        )
