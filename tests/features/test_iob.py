from itertools import pairwise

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


def test_of_two_entities_in_one_word_the_first_keeps_it():
    first, second = Entity(0, 4, "a"), Entity(4, 8, "b")
    assert list(aligned(split("football now"), [second, first])) == [(range(1), first)]
