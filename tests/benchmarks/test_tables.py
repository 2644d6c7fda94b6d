from collections import defaultdict

import pytest

from benchmarks import accuracy, headline, mechanisms
from benchmarks.cases import checks
from benchmarks.growth import copy_of
from benchmarks.interfaces import conll
from benchmarks.tables import COSTS, NOTHING, SCORES
from rasa_joint_slu.corpora.layouts import read_corpus
from rasa_joint_slu.evaluation.turns import Prediction, Span
from rasa_joint_slu.models.evidence import Weights
from rasa_joint_slu.settings import DEFAULT_TAGGER

FLIGHT = {
    "text": "fly to New York",
    "intent": "book",
    "domain": "travel",
    "entities": [{"start": 7, "end": 15, "entity": "city"}],
}


def test_the_headline_divides_diets_costs_by_ours():
    costs = {"floor": 5, "diet": 300, "default": 10, "pretrained": 20}
    rows = headline.rows({name: dict.fromkeys(COSTS, cost) for name, cost in costs.items()})
    cells = {title: rest for title, *rest in rows}
    assert cells["Training (s)"] == ["5.0", "300.0", "10.0 (30.0×)", "20.0 (15.0×)"]
    assert cells["Training, in times the floor's"] == ["1.0", "60.0", "2.0", "4.0"]


def test_every_corpus_has_kept_scores_of_a_stock_pipeline():
    results = defaultdict(lambda: dict.fromkeys(SCORES, 0.5))
    linear_crf = [row[2] for row in accuracy.corpus_rows(results)]
    assert NOTHING not in "".join([*linear_crf, *accuracy.context_rows(results)[-1]])


def test_every_mechanism_row_switches_something_off():
    assert set(mechanisms.SOURCES.values()) <= set(vars(Weights()))
    assert DEFAULT_TAGGER not in mechanisms.SETTINGS.values()


def test_a_mechanism_is_shown_as_its_change_in_points():
    rows = (mechanisms.ALL_ON, mechanisms.OTHER_SEED, *mechanisms.SOURCES, *mechanisms.SETTINGS)
    results = {
        (bot, row): dict.fromkeys(names, 0.8)
        for bot, names in mechanisms.COLUMNS.items()
        for row in rows
    }
    results["assistant", "Learnt context"]["intent_accuracy"] = 0.55
    cells = {title: rest[:2] for title, *rest in mechanisms.table(results)}
    assert cells[mechanisms.ALL_ON] == ["80.0", "80.0"]
    assert cells["Learnt context"] == ["-25.0", "+0.0"]


def test_a_copy_keeps_its_entities_in_place():
    copy = copy_of(FLIGHT, "zulu")
    (city,) = copy["entities"]
    assert (copy["text"][city["start"] : city["end"]], copy["intent"]) == ("New York", "book_zulu")


def test_the_file_to_import_has_the_examples_entities(tmp_path):
    (tmp_path / "in.conll").write_text("\n".join(map(conll, [FLIGHT, FLIGHT])))
    slots = [slot.entity for one in read_corpus(tmp_path / "in.conll") for slot in one.slots]
    assert slots == ["city", "city"]


@pytest.mark.parametrize(
    ("expected", "passes"),
    [
        ({"intent": ["book", "inform"], "min_confidence": 0.5}, True),
        ({"intent": "inform"}, False),
        ({"max_confidence": 0.5}, False),
        ({"not_intent": "book"}, False),
        ({"intents": ["book", "greet"]}, False),
        ({"response": "faq/hours"}, False),
        ({"entities": [{"entity": "city", "value": "nyc", "text": "new york"}]}, True),
        ({"entities": [{"entity": "city", "value": "NYC"}]}, False),
        ({"entities": []}, False),
        ({"slots": {"city": "nyc", "day": None}}, True),
        ({"slots": {"city": None}}, False),
    ],
)
def test_a_case_passes_only_if_all_that_it_states_holds(expected, passes):
    found = Prediction("book", 0.9, (Span(7, 15, "city", value="NYC"),), intents=("book",))
    assert all(checks({"text": FLIGHT["text"], **expected}, found, {"city": "NYC"})) is passes
