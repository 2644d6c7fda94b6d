"""Hides some of the tokens' features in training, as they will be missing in service."""

from collections.abc import Sequence

import numpy as np

from rasa_joint_slu.data.frames import Array
from rasa_joint_slu.features.featurizer import Bags
from rasa_joint_slu.features.grid import ranges, starts_of
from rasa_joint_slu.features.lexical import MATCH, SHAPE, STYLE, WORD
from rasa_joint_slu.settings import Variation


class FeatureDropout:
    def __init__(
        self,
        bags: Bags,
        names: Sequence[str],
        counts: Array,
        rates: Variation,
        random: np.random.Generator,
    ) -> None:
        self._bags, self._starts = bags, starts_of(bags.sizes)
        self._rates, self._random = rates, random
        kinds = np.array([name[0] for name in names])
        rare = rates.rare_word / (rates.rare_word + np.maximum(counts, 1))
        self._is_word = kinds == WORD
        self._die = np.select([kinds == STYLE, kinds == MATCH], [1, 2], 0)
        self._hidden_below = np.select(
            [kinds == SHAPE, kinds == STYLE, kinds == MATCH],
            [0, rates.style, rates.match],
            rates.any_word + rare,
        )

    def features(
        self, tokens: Array, owners: Array, in_entity: Array
    ) -> tuple[Array, Array, Array]:
        """The ids and strengths of the features that are left, and the token that holds each.

        A token's word and n-grams share one throw of a die, so a rare word loses at once all that
        only it has, as an unknown word would. Styles and matches go example by example.
        """
        rates, sizes = self._rates, self._bags.sizes[tokens]
        entries = ranges(self._starts[tokens], sizes)
        ids, holders = self._bags.ids[entries], np.repeat(np.arange(len(tokens)), sizes)
        by_token = self._random.random(len(tokens)) / np.where(in_entity, rates.entity_boost, 1)
        by_example = self._random.random((2, owners[-1] + 1))[:, owners]
        thrown = np.vstack([by_token, by_example])[self._die[ids], holders]
        margin = self._hidden_below[ids] - thrown
        # A hidden word becomes the unknown word, feature 0. But a common word outside an entity
        # leaves a blank, or the network would learn that unknown words are seldom values.
        unknown = self._is_word[ids] & (
            (margin > rates.any_word * ~in_entity[holders]) | (thrown > 1 - rates.typo)
        )
        kept = unknown | (margin <= 0)
        return (ids * ~unknown)[kept], self._bags.strengths[entries][kept], holders[kept]
