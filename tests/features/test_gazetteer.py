import pytest

from rasa_joint_slu.data.frames import Entity, Example, Glossary
from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.features.gazetteer import build_gazetteer
from rasa_joint_slu.features.tokens import split

EXAMPLES = [
    Example("fly to Paris", "fly", (Entity(7, 12, "city"),)),
    Example("track AB-123", "track", (Entity(6, 12, "code"),)),
]


def found(text, **glossary):
    gazetteer = build_gazetteer(EXAMPLES, [split(e.text) for e in EXAMPLES], Glossary(**glossary))
    tokens = split(text)
    return {
        (text[tokens[span[0]].start : tokens[span[-1]].end], label)
        for span, label in gazetteer.find(text, tokens)
    }


def test_the_longest_listed_value_is_found_in_any_case():
    lookups = {"city": ["Salt Lake", "Salt Lake City", "Lake City"]}
    assert found("to SALT LAKE city!", lookups=lookups) == {("SALT LAKE city", "list:city")}


@pytest.mark.parametrize(("name", "values"), [("City", ["Oslo"]), ("towns", ["Paris", "Oslo"])])
def test_a_lookup_is_filed_under_the_type_of_its_name_or_its_values(name, values):
    assert found("Oslo", lookups={name: values}) == {("Oslo", "list:city")}


def test_a_lookup_that_is_no_entity_keeps_its_name():
    assert found("fly", lookups={"verbs": ["fly"]}) == {("fly", "list:verbs")}


def test_a_synonym_takes_the_type_of_its_value():
    synonyms = {"City of Light": "Paris", "Kristiania": "Oslo"}
    matches = found("city of light, kristiania", synonyms=synonyms, lookups={"city": ["Oslo"]})
    assert matches >= {("city of light", "list:city"), ("kristiania", "list:city")}


def test_a_regex_matches_whole_tokens_in_any_case():
    regexes = {"order": [r"[A-Z]{2}-\d{3}"]}
    assert found("xy-999 or XY-9999", regexes=regexes) == {("xy-999", "regex:code")}


def test_blank_rows_and_a_byte_order_mark_in_a_lookup_change_nothing():
    assert found("Oslo", lookups={"city": ["\ufeffOslo\r", "", "  "]}) == {("Oslo", "list:city")}


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        ("can you ship it to me or to us", set()),
        ("It is for Me", set()),
        ("CAN YOU SHIP IT", set()),
        ("I'm sure it's on track", set()),
        ("ship it to IT or ME", {"IT", "ME"}),
        ("IT", {"IT"}),
        ("size m to the uk", {"m", "uk"}),
    ],
)
def test_a_code_that_spells_a_common_word_needs_its_capitals(text, codes):
    lookups = {"code": ["IT", "ME", "OR", "US", "UK", "M", "S", "TRACK"]}
    assert {typed for typed, _ in found(text, lookups=lookups)} == codes


def test_a_code_that_is_listed_in_lower_case_too_matches_in_any():
    assert found("ship it", lookups={"code": ["IT", "it"]}) == {("it", "list:code")}


def test_a_bad_regex_is_named():
    with pytest.raises(JointSluError, match=r"regex 'zip'.*\[0-9"):
        found("", regexes={"zip": ["[0-9"]})
