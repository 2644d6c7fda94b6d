import unicodedata
from itertools import pairwise

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from rasa_joint_slu.features.tokens import covering, has_tokens, key, split


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("12kg", ["12", "kg"]),
        ("2.5l at 7:30pm.", ["2.5", "l", "at", "7:30", "pm", "."]),
        ("C++ tea,jam", ["C", "+", "+", "tea", ",", "jam"]),
        ("Oslo\u2019s\u00a0\u201cport\u201d", ["Oslo", "\u2019", "s", "\u201c", "port", "\u201d"]),
        ("Zu\u0308rich", ["Zu\u0308rich"]),
        ("दिल्ली में", ["दिल्ली", "में"]),
        ("去北京3天", ["去", "北", "京", "3", "天"]),
        ("iPhoneを", ["iPhone", "を"]),
        ("서울에서", ["서", "울", "에", "서"]),
        ("ที่นี่", ["ที่", "นี่"]),
        ("hi👩\u200d🚀☔", ["hi", "👩\u200d🚀", "☔"]),
        ("\ufeffa\u200bb\r\nc", ["a", "b", "c"]),
        (" \t\n", []),
    ],
)
def test_text_is_split_into_words_numbers_and_marks(text, expected):
    assert [text[token.start : token.end] for token in split(text)] == expected


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("São Paulo", "SAO  PAULO"),
        ("Zürich", unicodedata.normalize("NFD", "zürich")),
        ("Straße", "STRASSE"),
        ("\u0130zmir Bal\u0131k", "izmir BALIK"),
        ("Αθήνα", "ΑΘΗΝΑ"),
        ("it's", "it\u2019s"),
        ("\uff21\uff22\uff11", "ab1"),
    ],
)
def test_two_ways_to_type_a_value_have_one_key(one, other):
    assert key(split(one)) == key(split(other))


def test_vowel_signs_tell_words_apart():
    assert key(split("दिन")) != key(split("दान"))


def test_a_span_covers_every_token_that_it_touches():
    assert covering(split("one two three"), 2, 5) == range(2)
    assert not covering(split("one two"), 3, 4)


@seed(1)
@settings(max_examples=500, deadline=None, database=None)
@given(st.text(st.characters(), max_size=40))
def test_tokens_lie_in_order_inside_any_text_and_miss_no_letter(text):
    tokens = split(text)
    assert all(0 <= token.start < token.end <= len(text) and token.word for token in tokens)
    assert all(first.end <= second.start for first, second in pairwise(tokens))
    covered = {index for token in tokens for index in range(token.start, token.end)}
    assert covered >= {index for index, character in enumerate(text) if character.isalnum()}
    assert has_tokens(text) == bool(tokens)
