from itertools import pairwise

import numpy as np
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from rasa_joint_slu.frames import Entity
from rasa_joint_slu.text.pieces import split
from rasa_joint_slu.text.tags import aligned, allowed_transitions, spans_of, tag_names, tags_of

SEGMENTS = st.lists(st.tuples(st.integers(-1, 2), st.integers(1, 3)), min_size=1, max_size=8)


@seed(1)
@settings(max_examples=300, deadline=None, database=None)
@given(SEGMENTS)
def test_spans_come_back_from_their_tags_even_when_they_touch(segments):
    types = np.array([kind for kind, size in segments for _ in range(size)])
    inside = np.array([offset > 0 for _, size in segments for offset in range(size)])
    bounds = pairwise(np.cumsum([0, *(size for _, size in segments)]))
    spans = [(range(*pair), kind) for pair, (kind, _) in zip(bounds, segments, strict=True)]
    tags = tags_of(types, inside)
    assert spans_of(tags) == [(span, kind) for span, kind in spans if kind >= 0]
    assert allowed_transitions(7)[np.append(0, tags[:-1]), tags].all()


def test_an_inside_tag_follows_only_its_own_type():
    names = tag_names(["a", "b"])
    allowed = allowed_transitions(5)[:, names.index("I-b")]
    assert [name for name, ok in zip(names, allowed, strict=True) if ok] == ["B-b", "I-b"]


def test_an_inside_tag_that_continues_nothing_starts_an_entity():
    assert spans_of([0, 2, 4, 4]) == [(range(1, 2), 0), (range(2, 4), 1)]


def test_of_two_entities_in_one_word_the_first_keeps_it():
    first, second = Entity(0, 4, "a"), Entity(4, 8, "b")
    assert list(aligned(split("football now"), [second, first])) == [(range(1), first)]
