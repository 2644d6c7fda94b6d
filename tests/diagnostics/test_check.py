import json
import random
import shutil
from pathlib import Path

import pytest

from rasa_joint_slu.cli.main import main
from rasa_joint_slu.diagnostics.sources import read_sources
from tests.conftest import ROOT

FAULTY = """\
version: "3.1"
nlu:
- intent: order
  examples: |
    - a [large](size) [cola](drink)
    - I want a [cola](drink)

    - one [cola](drink) to go
    - bring me some cola
    - a [small ](size)[water](drink)
    - just a [lemonade,](drink) thanks
    - two [water](drink)s
    - get me a [large](drink) [water](drink)
    - make it [large](size)
    - a [shandy][{"entity": "drink"}, {"entity": "mix"}]
    another round
    - The bill, please
- intent: pay
  examples:
  - text: can I pay by card
  - text: |
      the bill, please
  - text: check please
- regex: table
  examples: |
    - T(\\d+
- lookup: drinks_menu
  examples: |
    - cider
- synonym: espresso
  examples: |
    - short black
- synonym: cola
  examples: |
    - coke
"""
DOMAIN = """\
intents: [order, pay]
entities: [drink, size, address]
slots:
  drink: {type: text, mappings: [{type: from_entity, entity: drink}]}
  address: {type: text, mappings: [{type: from_entity, entity: address}]}
  note: {type: text, mappings: [{type: from_text}]}
forms:
  order_form:
    required_slots:
    - drink
    - address
    - note
"""


@pytest.fixture
def check(tmp_path, monkeypatch):
    """Writes the files, runs the command among them, and gives the findings."""
    monkeypatch.chdir(tmp_path)

    def run(files, *options, exit_code=0):
        for name, text in files.items():
            Path(name).parent.mkdir(exist_ok=True)
            Path(name).write_bytes(text.encode())
        assert main(["check", "--out", "out", *options]) == exit_code
        return json.loads(Path("out/check.json").read_text())["findings"]

    return run


def nlu(**intents):
    blocks = (
        f"- intent: {name}\n  examples: |\n" + "".join(f"    - {one}\n" for one in examples)
        for name, examples in intents.items()
    )
    return "nlu:\n" + "".join(blocks)


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_each_fault_is_found_at_its_line_and_the_certain_ones_lead(check, line_end):
    files = {"data/nlu.yml": FAULTY.replace("\n", line_end), "domain.yml": DOMAIN}
    found = check(files, "--strict", exit_code=1)
    places = [(one["kind"], Path(one["file"]).name, one["line"], one["certain"]) for one in found]
    assert [place for place in places if place[0] != "wrong_label"] == [
        ("skipped", "nlu.yml", 16, True),
        ("bad_regex", "nlu.yml", 26, True),
        ("overlap", "nlu.yml", 15, True),
        ("conflict", "nlu.yml", 21, True),
        ("bad_span", "nlu.yml", 10, True),
        ("bad_span", "nlu.yml", 11, False),
        ("bad_span", "nlu.yml", 12, False),
        ("unanswerable", "domain.yml", 11, False),
        ("two_types", "nlu.yml", 13, False),
        ("missing_annotation", "nlu.yml", 9, False),
        ("unused_list", "nlu.yml", 27, False),
        ("unused_list", "nlu.yml", 30, False),
        ("few_examples", "nlu.yml", 20, False),
    ]


def test_the_forms_are_checked_for_one_file_of_the_bot(check):
    found = check({"data/nlu.yml": FAULTY, "domain.yml": DOMAIN}, "--data", "data/nlu.yml")
    assert "unanswerable" in {one["kind"] for one in found}


def test_the_config_leaves_types_to_other_extractors(check):
    config = """
pipeline:
- {name: rasa_joint_slu.JointTagger, exclude_entities: [mix, size]}
- {name: DucklingEntityExtractor}
"""
    found = check({"data/nlu.yml": FAULTY, "domain.yml": DOMAIN, "config.yml": config})
    assert not {one["kind"] for one in found} & {"overlap", "two_types", "unanswerable"}


def test_a_file_that_rasa_passes_over_is_a_fault(check):
    [found] = check({"data/nlu.yml": "\ufeff" + nlu(count="abcde")})
    assert (found["kind"], found["certain"]) == ("skipped", True)


def test_json_has_lines_too(check):
    examples = [{"text": 'say "hi"', "intent": name} for name in ("greet", "repeat")]
    content = json.dumps({"rasa_nlu_data": {"common_examples": examples}}, indent=1)
    found = check({"nlu.json": content}, "--data", "nlu.json")[0]
    assert found["kind"] == "conflict"
    assert "say" in content.splitlines()[found["line"] - 1]


def test_the_same_words_may_mean_something_else_in_a_conversation(check):
    more = """
- intent: cancel
  examples:
  - {text: a, metadata: {context: {action: utter_offer_to_cancel}}}
stories:
- story: one
  steps:
  - {user: b, intent: cancel}
"""
    found = check({"data/nlu.yml": nlu(count="abcde") + more}, "--strict")
    assert "conflict" not in {one["kind"] for one in found}


def test_intents_that_cannot_be_told_apart_are_named_with_their_examples(check):
    asking = [f"where is my {one} number {n}" for n in range(8) for one in ("parcel", "order")]
    asking = asking[0::4] + asking[3::4] + asking[1::4] + asking[2::4]
    greeting = [f"hello {name}" for name in ("there", "bot", "you", "again", "friend")]
    found = check({"data/nlu.yml": nlu(track=asking[:8], locate=asking[8:], greet=greeting)})
    [pair] = [one for one in found if one["kind"] == "confusable"]
    assert pair["text"] == "locate and track"
    assert {one["text"] for one in pair["related"]} <= set(asking)


def test_an_example_under_the_wrong_intent_comes_first_with_the_right_one(check):
    text = (ROOT / "example_bot/data/nlu.yml").read_text()
    wrong = "    - what is the weather forecast for Berlin\n"
    text = text.replace("    - check my calendar\n", "    - check my calendar\n" + wrong)
    first = check({"data/nlu.yml": text}, "--strict")[0]
    assert (first["kind"], first["suggestion"]) == ("wrong_label", "ask_weather")
    assert text.splitlines(keepends=True)[first["line"] - 1] == wrong


def test_most_planted_labels_are_found(check, shared):
    sources = read_sources([shared / "data/clinc150-10shot/bot/data"]).examples
    labels, chance = sorted({one.label for one in sources}), random.Random(0)
    planted, intents = set(chance.sample(range(len(sources)), 75)), {one: [] for one in labels}
    for at, one in enumerate(sources):
        others = [label for label in labels if label != one.label]
        intents[chance.choice(others) if at in planted else one.label].append(one.example.text)
    found = check({"data/nlu.yml": nlu(**{f'"{name}"': one for name, one in intents.items()})})
    named = [one["text"] for one in found if one["kind"] == "wrong_label"][:150]
    assert sum(sources[at].example.text in named for at in planted) >= 0.85 * 75


def test_the_pretrained_encoder_of_the_config_is_used(check, tmp_path, capsys):
    config = f"pipeline:\n- {{name: rasa_joint_slu.JointTagger, pretrained: '{tmp_path}/data'}}"
    Path("config.yml").write_text(config)
    Path("data").mkdir()
    Path("data/nlu.yml").write_text(FAULTY)
    assert main(["check"]) == 2
    assert f"{tmp_path}/data" in capsys.readouterr().err


def test_examples_send_no_control_character_to_the_terminal(check, capsys):
    check({"data/nlu.yml": nlu(one=["pay \u202eme"], two=["pay \u202eme"])})
    shown = capsys.readouterr().out
    assert "pay \\u202eme" in shown
    assert "\u202e" not in shown


def test_data_without_examples_is_refused(tmp_path, capsys):
    assert main(["check", "--data", str(tmp_path)]) == 2
    assert "has no examples" in capsys.readouterr().err


def test_the_documented_commands_pass_the_example_bot(documented, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "example_bot", tmp_path / "bot"))
    for arguments, _ in documented("check.md"):
        assert main(arguments) == 0
    findings = json.loads(Path("results/check.json").read_text())["findings"]
    assert len(findings) < 15
