"""The tagger among Rasa's other components, and on the smallest bots."""

import json

import pytest
from rasa.shared.exceptions import RasaException

from tests.components.project import (
    COUNTS,
    DOMAIN,
    LINEAR,
    NLU,
    TOKENIZER,
    Project,
    Served,
    classifier,
    entities,
    stored,
    tagger,
)

ALL_KINDS = """
- intent: faq/bags
  examples: |
    - how heavy may my luggage be
    - is luggage included
- intent: faq/pets
  examples: |
    - may my dog come along
    - are pets allowed
- intent: greet+ask_weather
  examples: |
    - howdy partner and any storms today
    - howdy and are storms coming
- intent: order
  examples: |
    - first a [tea]{"entity": "drink", "group": "1"} then a [cola]{"entity": "drink", "group": "2"}
    - first a [cola]{"entity": "drink", "group": "1"} then a [tea]{"entity": "drink", "group": "2"}
- intent: ask_unit
  examples: |
    - how big is one [MB]{"entity": "unit", "value": "megabyte"}
    - how big is one [Mb]{"entity": "unit", "value": "megabit"}
- intent: ask_weather
  examples: |
    - will it rain in [San Quito](city)
- synonym: Paris
  examples: |
    - Ville Lumière
"""
ANSWERS = "  utter_faq/bags: [{text: 20 kg.}]\n  utter_faq/pets: [{text: Small ones.}]\n"


@pytest.fixture(scope="module")
def full(tmp_path_factory: pytest.TempPathFactory) -> Served:
    project = Project(tmp_path_factory.mktemp("full"))
    project.write(nlu=NLU + ALL_KINDS, domain=DOMAIN.replace("pressed", "faq") + ANSWERS)
    model = project.train(
        TOKENIZER | {"intent_tokenization_flag": True, "intent_split_symbol": "+"},
        COUNTS,
        {"name": "RegexEntityExtractor"},
        tagger(epochs=4, ranking_length=3, fuzzy_entities=["city"]),
        classifier(),
        {"name": "EntitySynonymMapper"},
        {"name": "ResponseSelector", "epochs": 1, "retrieval_intent": "faq"},
        {"name": "FallbackClassifier", "threshold": 0.2, "ambiguity_threshold": 0},
    )
    return Served(model)


def test_a_retrieval_intent_reaches_the_response_selector(full: Served) -> None:
    intent = full.parse("are pets allowed")["intent"]
    assert intent["name"] == "faq"
    assert intent["full_retrieval_intent_name"] in ("faq/bags", "faq/pets")


def test_a_multi_intent_is_one_label(full: Served) -> None:
    assert full.parse("howdy and are storms coming")["intent"]["name"] == "greet+ask_weather"


def test_entities_have_their_groups(full: Served) -> None:
    found = full.parse("first a tea then a cola")["entities"]
    assert [(one["value"], one["group"]) for one in found] == [("tea", "1"), ("cola", "2")]


@pytest.mark.parametrize("typed", ["Ville Lumière", "VILLE LUMIERE"])
def test_a_synonym_is_mapped_in_any_spelling(full: Served, typed: str) -> None:
    assert entities(full.parse(f"weather forecast for {typed}")) == [("city", "Paris")]


def test_another_extractors_entity_gains_a_role_and_no_second_copy(full: Served) -> None:
    (city,) = full.parse("book a trip to Quito")["entities"]
    assert (city["extractor"], city["role"]) == ("RegexEntityExtractor", "to")


def test_a_lookups_fragment_gives_way_to_the_whole_value(full: Served) -> None:
    assert entities(full.parse("will it rain in San Quito")) == [("city", "San Quito")]


@pytest.mark.parametrize(("typed", "value"), [("MB", "megabyte"), ("Mb", "megabit")])
def test_synonyms_that_differ_in_case_alone_stay_apart(
    full: Served, typed: str, value: str
) -> None:
    assert entities(full.parse(f"how big is one {typed}")) == [("unit", value)]


def test_a_misspelt_value_is_corrected_where_it_was_typed(full: Served) -> None:
    (city,) = full.parse("how about Hnaoi")["entities"]
    assert (city["value"], city["start"], city["end"]) == ("Hanoi", 10, 15)


def test_an_empty_message_falls_back(full: Served) -> None:
    assert full.parse("")["intent"]["name"] == "nlu_fallback"


def test_the_ranking_is_cut_and_not_rescaled(project: Project) -> None:
    whole, cut = (
        Served(project.train_nlu(tagger(ranking_length=length))).parse("weather trip")
        for length in (0, 1)
    )
    assert len(whole["intent_ranking"]) == 4
    assert cut["intent_ranking"] == whole["intent_ranking"][:1]
    assert cut["domain_ranking"] == whole["domain_ranking"]


def test_diets_options_for_confidences_and_commas_are_honoured(project: Project) -> None:
    project.write(nlu=NLU.replace("- [Oslo](city)", "- [Nice, France](city)"))
    options = {
        "ranking_length": 2,
        "renormalize_confidences": True,
        "split_entities_by_comma": True,
    }
    parse = Served(project.train_nlu(tagger(epochs=4, **options))).parse("Nice, France")
    assert sum(one["confidence"] for one in parse["intent_ranking"]) == pytest.approx(1)
    assert entities(parse) == [("city", "Nice"), ("city", "France")]


def test_the_language_of_the_config_reaches_the_model(project: Project) -> None:
    project.language = "de"
    model = project.write(nlu=NLU + "    - ES\n    - OR\n").train_nlu(tagger())
    state = json.loads(next(v for k, v in stored(model).items() if k.endswith("model.json")))
    assert state["entity_values"]["codes"] == {"city": ["es"]}


@pytest.mark.parametrize(
    "options", [{"entity_recognition": False}, {"exclude_entities": ["city"]}], ids=["all", "type"]
)
def test_entities_can_be_left_to_others(project: Project, options: dict) -> None:
    parse = Served(project.train(tagger(**options))).parse("book a trip to Quito")
    assert (parse["intent"]["name"], parse["entities"]) == ("book_trip", [])


def test_an_excluded_type_that_no_example_has_is_warned_of(
    project: Project, caplog: pytest.LogCaptureFixture
) -> None:
    project.train_nlu(tagger(exclude_entities=["ctiy"]))
    assert "names 'ctiy'" in caplog.text
    assert "Did you mean `city`" in caplog.text


def test_a_list_that_can_find_nothing_is_warned_of(
    project: Project, caplog: pytest.LogCaptureFixture
) -> None:
    lists = (
        "- regex: zip\n  examples: |\n    - [0-9]{5}\n- lookup: cities\n  examples: |\n    - Oslo\n"
    )
    project.write(nlu=NLU + lists).train_nlu(tagger())
    (warning,) = [line for line in caplog.messages if "finds no entities" in line]
    assert warning.startswith("The regex 'zip'")


@pytest.mark.parametrize("before", [(), (TOKENIZER,)], ids=["no tokenizer", "no featurizer"])
def test_story_text_that_ted_cannot_read_is_an_error(project: Project, before: tuple) -> None:
    project.policies = [*project.policies, {"name": "TEDPolicy"}]
    project.write(stories="stories: [{story: chat, steps: [{user: hi}, {action: utter_weather}]}]")
    with pytest.raises(RasaException, match=r"'chat' in .*stories.yml.* WhitespaceTokenizer"):
        project.train(*before, tagger())


def test_an_entity_only_tagger_leaves_the_intent_alone(project: Project) -> None:
    pipeline = *LINEAR, tagger(epochs=2, intent_classification=False)
    parse = Served(project.train(*pipeline)).parse("will it rain in Lima")
    assert parse["intent"]["name"] == "ask_weather"
    assert entities(parse) == [("city", "Lima")]
    assert "domain" not in parse


@pytest.mark.parametrize(
    ("example", "found"), [("hello", []), ("[hello](word)", [("word", "hello")])]
)
def test_one_example_of_one_intent_is_enough(project: Project, example: str, found: list) -> None:
    project.write(nlu=f"nlu:\n- intent: greet\n  examples: |\n    - {example}\n")
    parse = Served(project.train_nlu(tagger())).parse("hello")
    assert (parse["intent"]["name"], entities(parse)) == ("greet", found)
    assert "domain" not in parse


def test_an_entity_only_tagger_without_entities_finds_none(project: Project) -> None:
    model = project.train_nlu(tagger(intent_classification=False, exclude_entities=["city"]))
    assert Served(model).parse("Paris")["entities"] == []


def test_examples_without_visible_text_are_an_error(project: Project) -> None:
    project.write(nlu="nlu:\n- intent: greet\n  examples: |\n    - \u200b\n")
    with pytest.raises(RasaException, match="no examples to learn from"):
        project.train_nlu(tagger())
