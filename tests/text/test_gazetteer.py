import pytest

from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.frames import Entity, Example, Glossary
from rasa_joint_slu.text.gazetteer import build_gazetteer
from rasa_joint_slu.text.pieces import split

EXAMPLES = [
    Example("fly to Paris", "fly", (Entity(7, 12, "city"),)),
    Example("track AB-123", "track", (Entity(6, 12, "code"),)),
]


def found(text, **glossary):
    gazetteer = build_gazetteer(EXAMPLES, [split(e.text) for e in EXAMPLES], Glossary(**glossary))
    pieces = split(text)
    return {
        (text[pieces[span[0]].start : pieces[span[-1]].end], label)
        for span, label in gazetteer.find(text, pieces)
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


def test_a_regex_matches_whole_pieces_in_any_case():
    regexes = {"order": [r"[A-Z]{2}-\d{3}"]}
    assert found("xy-999 or XY-9999", regexes=regexes) == {("xy-999", "regex:code")}


def test_blank_rows_and_a_byte_order_mark_in_a_lookup_change_nothing():
    assert found("Oslo", lookups={"city": ["\ufeffOslo\r", "", "  "]}) == {("Oslo", "list:city")}


def test_a_bad_regex_is_named():
    with pytest.raises(JointSluError, match=r"regex 'zip'.*\[0-9"):
        found("", regexes={"zip": ["[0-9"]})
