"""Entities' values: lists, synonyms, codes and misspellings."""

import json

import pytest

from rasa_joint_slu.data.dataset import Dataset
from rasa_joint_slu.data.frames import Entity, Example, Glossary, Vectors
from rasa_joint_slu.features.featurizer import Text
from rasa_joint_slu.features.tokens import split
from rasa_joint_slu.models.values import EntityValues, state_from_format_1

ANNOTATED = {
    "food": ["ham, cheese", "turkey", "pâte", "pâté"],
    "item": ["rose", "rosé", "Masse", "Maße"],
    "address": ["12 High Street, Leeds", "Leeds"],
    "country": ["Turkey", "US"],
    "city": ["NYC", "nyc"],
    "unit": ["MB"],
    "order": ["A-1"],
    "colour": ["red"],
}
GLOSSARY = Glossary(
    lookups={
        "food": ["ham", "cheese", "olives", "short"],
        "city": ["Paris", "Texas", "Paris, Texas", "Zürich"],
        "country": ["IT", "PL"],
        "colour": ["black", "yellow", "navy blue"],
        "item": ["Jacket", "shirt", "skirt", "T-shirt", "cardigan", "hoodie", "hoody"],
    },
    regexes={"order": [r"[A-Z]-\d+"]},
    synonyms={
        "rosé": "wine",
        "Maße": "size",
        "pâte": "dough",
        "pâté": "spread",
        "Zürich": "ZRH",
        "Turkey": "TR",
        "MB": "megabyte",
        "Mb": "megabit",
        "NYC": "New York",
        "hoody": "hoodie",
    },
    fuzzy=["item", "colour"],
)


@pytest.fixture(scope="module")
def values():
    examples = [
        Example(f"{value} is cardigans", "inform", (Entity(0, len(value), kind),))
        for kind, found in ANNOTATED.items()
        for value in found
    ]
    fitted = EntityValues.fit(Dataset(examples, {"inform": None}, GLOSSARY))
    return EntityValues(json.loads(json.dumps(fitted.state())))


def read(values, typed, kind, commas=None, before="I want "):
    entity = Entity(len(before), len(before + typed), kind, "wanted")
    return values.read(before + typed, [entity], lambda _: commas)


@pytest.mark.parametrize(
    ("typed", "kind", "commas", "items"),
    [
        ("ham, cheese", "food", None, ["ham", "cheese"]),
        ("Olives,ham , cheese,", "food", None, ["Olives", "ham", "cheese"]),
        ("ham、cheese", "food", None, ["ham", "cheese"]),
        ("B-2, C-3", "order", None, ["B-2", "C-3"]),
        ("12 High Street, Leeds", "address", None, ["12 High Street, Leeds"]),
        ("Paris, Texas", "city", None, ["Paris, Texas"]),
        ("ham, cheese", "food", False, ["ham, cheese"]),
        ("12 High Street, Leeds", "address", True, ["12 High Street", "Leeds"]),
        ("1,250", "unit", True, ["1,250"]),
    ],
)
def test_a_list_becomes_one_entity_for_each_item(values, typed, kind, commas, items):
    found = read(values, typed, kind, commas)
    assert [f"I want {typed}"[one.start : one.end] for one, _, _ in found] == items
    assert [(one.entity.role, one.value) for one in found] == [("wanted", item) for item in items]


@pytest.mark.parametrize(
    ("typed", "kind", "value"),
    [
        ("rose", "item", "rose"),
        ("ROSE", "item", "ROSE"),
        ("rose\u0301", "item", "rosé"),
        ("rose", "colour", "rose"),
        ("Masse", "item", "Masse"),
        ("pate", "food", "pate"),
        ("zurich", "city", "Zürich"),
    ],
)
def test_the_typed_spelling_comes_before_a_synonyms(values, typed, kind, value):
    assert read(values, typed, kind)[0].value == value


@pytest.mark.parametrize(
    ("typed", "kind", "pinned"),
    [
        ("turkey", "food", "turkey"),
        ("turkey", "country", None),
        ("MB", "unit", "megabyte"),
        ("Mb", "unit", "megabit"),
        ("nyc", "city", None),
    ],
)
def test_a_value_is_pinned_where_only_letter_case_tells_it_apart(values, typed, kind, pinned):
    assert read(values, typed, kind)[0].pinned == pinned


@pytest.mark.parametrize(
    ("before", "typed", "is_entity"),
    [("ship ", "it", False), ("ship to ", "IT", True), ("ship to ", "pl", True), ("", "it", True)],
)
def test_a_common_word_is_no_code(values, before, typed, is_entity):
    assert bool(read(values, typed, "country", before=before)) == is_entity


@pytest.mark.parametrize(
    ("typed", "kind", "value"),
    [
        ("jakcet", "item", "Jacket"),
        ("blavk", "colour", "black"),
        ("jackit", "item", "Jacket"),
        ("jaket", "item", "Jacket"),
        ("CARDIGEN", "item", "cardigan"),
        ("tshirt", "item", "T-shirt"),
        ("t shirt", "item", "T-shirt"),
        ("navy bleu", "colour", "navy blue"),
        ("hoodi", "item", "hoodie"),
    ],
)
def test_a_misspelt_value_gets_the_listed_spelling(values, typed, kind, value):
    assert read(values, typed, kind)[0].value == value


@pytest.mark.parametrize(
    ("typed", "kind"),
    [
        pytest.param("chesee", "food", id="not a fuzzy type"),
        pytest.param("sjirt", "item", id="two are as near"),
        pytest.param("short", "item", id="another type's value"),
        pytest.param("cardigans", "item", id="a word of the examples"),
        pytest.param("packet", "item", id="another first letter"),
        pytest.param("block", "colour", id="a short word with a letter from afar"),
        pytest.param("rod", "colour", id="too short"),
    ],
)
def test_a_doubtful_misspelling_stays_as_typed(values, typed, kind):
    assert read(values, typed, kind)[0].value == typed


def test_a_likely_misspelling_counts_as_a_listed_value(values):
    string = "a yelow jakcet and chesee for my block"
    text = values.with_near_matches(Text(string, split(string), [], Vectors()))
    assert set(text.matches) == {(range(1, 2), "list:colour"), (range(2, 3), "list:item")}


def test_format_1_still_respells_its_synonyms():
    values = EntityValues(state_from_format_1({"zuri": ["Züri", "züri"]}))
    assert [read(values, typed, "city")[0].value for typed in ("zuri", "ZÜRI")] == ["Züri", "ZÜRI"]
