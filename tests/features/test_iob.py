from itertools import pairwise, product

import numpy as np
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from rasa_joint_slu.data.frames import Entity
from rasa_joint_slu.features.iob import aligned, best_spans, tags_of
from rasa_joint_slu.features.tokens import split

SEGMENTS = st.lists(st.tuples(st.integers(-1, 2), st.integers(1, 3)), min_size=1, max_size=8)


@seed(1)
@settings(max_examples=300, deadline=None, database=None)
@given(SEGMENTS)
def test_spans_come_back_from_their_tags_even_when_they_touch(segments):
    types = np.array([kind for kind, size in segments for _ in range(size)])
    inside = np.array([offset > 0 for _, size in segments for offset in range(size)])
    bounds = pairwise(np.cumsum([0, *(size for _, size in segments)]))
    spans = [(range(*pair), kind) for pair, (kind, _) in zip(bounds, segments, strict=True)]
    scores = np.eye(7)[tags_of(types, inside)]
    assert best_spans(scores) == [(span, kind) for span, kind in spans if kind >= 0]


@seed(1)
@settings(max_examples=200, deadline=None, database=None)
@given(st.integers(0, 10_000), st.integers(1, 4))
def test_no_valid_sequence_scores_higher_than_the_best_spans(random, size):
    scores = np.random.default_rng(random).normal(size=(size, 5))
    valid = (
        tags
        for tags in product(range(5), repeat=size)
        if all(
            now % 2 or not now or before in (now - 1, now) for before, now in pairwise((0, *tags))
        )
    )
    found = np.zeros(size, int)
    for span, kind in best_spans(scores):
        found[span] = tags_of(np.array(kind), np.arange(len(span)) > 0)
    assert tuple(found) == max(valid, key=lambda tags: scores[range(size), tags].sum())


def test_of_two_entities_in_one_word_the_first_keeps_it():
    first, second = Entity(0, 4, "a"), Entity(4, 8, "b")
    assert list(aligned(split("football now"), [second, first])) == [(range(1), first)]
