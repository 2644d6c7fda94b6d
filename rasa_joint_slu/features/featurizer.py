"""Turns a text and its context into a network's inputs, alike in training and in service."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from rasa_joint_slu.data.frames import Array, Context, Vectors
from rasa_joint_slu.features import lexical
from rasa_joint_slu.features.gazetteer import Gazetteer, Match
from rasa_joint_slu.features.grid import Grid, Inputs
from rasa_joint_slu.features.spelling import Odds, Speller
from rasa_joint_slu.features.tokens import Token, split
from rasa_joint_slu.features.vectors import VectorScaler

_LONGEST_GRAM = 4
_MOST_FEATURES = 60_000
_MOST_SPELLINGS = 10_000


class Text(NamedTuple):
    string: str
    tokens: Sequence[Token]
    matches: Sequence[Match]
    vectors: Vectors

    @classmethod
    def read(cls, string: str, gazetteer: Gazetteer, vectors: Vectors) -> "Text":
        tokens = split(string)
        return cls(string, tokens, gazetteer.find(string, tokens), vectors)


class Bags(NamedTuple):
    """The features of a run of tokens, one token after the other."""

    ids: Array
    strengths: Array
    sizes: Array  # (tokens,)


class Featurizer:
    def __init__(
        self,
        names: Sequence[str],
        contexts: Sequence[str],
        gazetteer: Gazetteer,
        vectors: VectorScaler,
    ) -> None:
        self.inputs = Inputs(names, contexts, vectors.token_width, vectors.sentence_width)
        self.gazetteer, self.vectors = gazetteer, vectors
        self._features = {name: index for index, name in enumerate(names)}
        self._contexts = {name: index for index, name in enumerate(contexts)}
        self._known_words: dict[str, tuple[list[int], list[float]]] = {}

    @classmethod
    def fit(
        cls,
        words: Mapping[str, int],
        gazetteer: Gazetteer,
        vectors: VectorScaler,
        contexts: Mapping[str, Sequence[str]],
        words_only: bool,
    ) -> tuple["Featurizer", Array]:
        """A featurizer for these counted words, and how often each of its features occurs."""
        counts: Counter[str] = Counter()
        for word, count in words.items():
            spelling = (
                () if words_only else (lexical.shape(word), *lexical.grams(word, _LONGEST_GRAM))
            )
            for name in (lexical.WORD + word, *spelling):
                counts[name] += count
        names = [lexical.UNKNOWN_WORD, *(name for name, _ in counts.most_common(_MOST_FEATURES))]
        if not words_only:
            labels = [*gazetteer.values, *gazetteer.patterns]
            names += lexical.STYLES
            names += [lexical.match(label, inside) for label in labels for inside in (False, True)]
        parts = [f"{part}:{name}" for part, found in contexts.items() for name in found]
        featurizer = cls(names, parts, gazetteer, vectors)
        return featurizer, np.array([counts[name] for name in names])

    def read(self, string: str, vectors: Vectors) -> Text:
        return Text.read(string, self.gazetteer, vectors)

    def corrected(self, text: Text) -> Text:
        """With the known word in place of each that is a slip of it. Names and values stay."""
        if lexical.TITLE not in self._features:  # The papers' networks read words as they are.
            return text
        tokens, values = list(text.tokens), {at for span, _ in text.matches for at in span}
        for at, (start, end, word) in enumerate(tokens):
            is_name = at and text.string[start:end].istitle()
            if not (self.is_known(word) or at in values or is_name):
                tokens[at] = Token(start, end, self._meant(word))
        return text._replace(tokens=tokens)

    def _meant(self, word: str) -> str:
        near = [one for one in self._speller.find([word], ()) if one.odds == Odds.GOOD]
        return min(near, key=lambda one: one.slips).key if near else word

    @cached_property
    def _speller(self) -> Speller:
        words = (name[1:] for name in self._features if name[0] == lexical.WORD)
        return Speller(dict.fromkeys(islice(filter(str.isalpha, words), _MOST_SPELLINGS)))

    def is_known(self, word: str) -> bool:
        return lexical.WORD + word in self._features

    def familiarity(self, text: Text) -> float:
        """The share of the tokens that training has seen, or that are part of a known value."""
        known = {index for span, _ in text.matches for index in span}
        seen = (at in known or self.is_known(token.word) for at, token in enumerate(text.tokens))
        return sum(seen) / len(text.tokens)

    def bags(self, texts: Iterable[Text]) -> Bags:
        ids: list[int] = []
        strengths: list[float] = []
        sizes = []
        for text in texts:
            marks = lexical.styles(text.string, text.tokens)
            for span, label in text.matches:
                for index in span:
                    marks[index].append(lexical.match(label, index > span.start))
            for (_, _, word), names in zip(text.tokens, marks, strict=True):
                word_ids, word_strengths = self._known_words.get(word) or self._word(word)
                mark_ids = self._ids(names) if names else []
                ids += word_ids + mark_ids
                strengths += word_strengths + [1.0] * len(mark_ids)
                sizes.append(len(word_ids) + len(mark_ids))
        return Bags(np.array(ids, np.int32), np.array(strengths, np.float32), np.array(sizes, int))

    def _word(self, word: str) -> tuple[list[int], list[float]]:
        whole = [self._features.get(lexical.WORD + word, 0), *self._ids([lexical.shape(word)])]
        grams = lexical.grams(word, _LONGEST_GRAM)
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

    def context_vectors(self, contexts: Sequence[Context]) -> Array:
        vectors = np.zeros((len(contexts), len(self._contexts) + 1), np.float32)
        for vector, context in zip(vectors, contexts, strict=True):
            for part, shares in (("intent", context.intents), ("domain", context.domains)):
                for name, share in shares.items():
                    vector[self.context_index(part, name)] = share
            vector[self.context_index("action", context.action)] = 1
            vector[self.context_index("slot", context.slot)] = 1
        return vectors[:, :-1]

    def batch(self, texts: Sequence[Text], contexts: Sequence[Context]) -> dict[str, Array]:
        """A row for each context. Where there are more contexts than texts, the texts repeat."""
        copies, vectors = len(contexts) // len(texts), self.vectors
        ids, strengths, sizes = (np.concatenate([one] * copies) for one in self.bags(texts))
        grid = Grid(np.array([len(text.tokens) for text in texts] * copies))
        batch = grid.bags(ids, strengths, np.arange(len(sizes)).repeat(sizes))
        if self.inputs.contexts:
            batch["context"] = self.context_vectors(contexts)
        if self.inputs.token_vectors:
            rows = [vectors.tokens(text.vectors, text.tokens) for text in texts]
            batch["token_vectors"] = grid.padded(np.concatenate(rows * copies), np.float32)
        if self.inputs.sentence_vectors:
            rows = [vectors.sentence(text.vectors) for text in texts]
            batch["sentence_vectors"] = np.array(rows * copies)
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
    def from_state(cls, state: Mapping[str, Any]) -> "Featurizer":
        gazetteer = Gazetteer(state["values"], state["patterns"])
        return cls(
            state["features"], state["contexts"], gazetteer, VectorScaler(**state["vectors"])
        )
