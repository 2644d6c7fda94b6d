import json
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
from rasa.model_training import train_nlu

from rasa_joint_slu.cli.main import main

# The keyword classifier's answers can be worked out by hand: it finds an example in the message.
KEYWORD_CONFIG = """
recipe: default.v1
assistant_id: keywords
language: en
pipeline:
- name: KeywordIntentClassifier
- name: FallbackClassifier
  threshold: 0.42
"""
KEYWORD_DATA = """
nlu:
- intent: ask_weather
  metadata: {domain: weather}
  examples: |
    - rain
    - sunny
- intent: check_calendar
  metadata: {domain: calendar}
  examples: |
    - meetings
    - appointments
- intent: inform
  examples: |
    - how about
    - what about
"""
STORIES = """
stories:
- story: weather, then calendar
  steps:
  - {user: "will it rain in [Oslo](city)", intent: ask_weather}
  - action: utter_weather
  - {user: "how about [Paris](city)", intent: inform}
  - action: utter_weather
  - {user: "Meetings?", intent: check_calendar}
  - action: utter_calendar
  - {user: "how about [Friday](day)", intent: inform}
"""
MESSAGES = """
nlu:
- intent: ask_weather
  examples: |
    - is it sunny
    - any meetings in the snow
- intent: nlu_fallback
  examples: |
    - sing me a song
"""


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    files = {
        "config.yml": KEYWORD_CONFIG,
        "data/nlu.yml": KEYWORD_DATA,
        "tests/test_stories.yml": STORIES,
        "messages.yml": MESSAGES,
        "broken.yml": "stories:\n- story: a\n  steps: [\n- b",
        "misspelt.yml": "stories:\n- story: a\n  stepz: []",
        "textless.yml": "stories:\n- story: a\n  steps:\n  - intent: inform",
        "skipped.yml": STORIES + "- story: empty\n  steps: []",
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(content)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        train_nlu("config.yml", "data", "models", fixed_model_name="keywords")
    with tarfile.open(folder / "other.tar.gz", "w:gz") as archive:
        archive.add(folder / "config.yml", "config.yml")
    return folder


@pytest.fixture
def evaluate(project, tmp_path, monkeypatch):
    monkeypatch.chdir(project)

    def run(*arguments, exit_code=0):
        assert main(["evaluate", "--out", str(tmp_path), *map(str, arguments)]) == exit_code
        written = tmp_path / "metrics.json"
        return json.loads(written.read_text()) if written.exists() else None

    return run


def test_the_real_command_prints_a_table_and_no_noise(example_bot, example_model, tmp_path):
    command = [sys.executable, "-m", "rasa_joint_slu.cli", "evaluate", "--out", tmp_path]
    done = subprocess.run(
        [*command, "--data", "data", "--fail-under", "intent_accuracy=0.5"],
        cwd=example_bot,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.index("Delivered accuracy") < done.stdout.index("Intent accuracy")
    assert "are also training examples" in done.stdout
    assert len(done.stdout.splitlines()) < 20
    assert "What history does" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_a_stock_model_is_scored_with_the_domains_of_the_training_data(evaluate):
    figures = evaluate("--data", "data")
    # "Meetings?" is missed for its capital, which leaves the last turn in the wrong domain too.
    assert figures["intent_accuracy"] == 0.75
    assert figures["domain_error"] == 0.5
    assert figures["domain_error_at_switch"] == 1
    assert figures["slot_f1"] == figures["frame_accuracy"] == 0
    [model] = figures["models"]
    assert model["history"]["true"]["domain_error"] == 0.25
    assert model["history"]["none"]["domain_error"] == 0.75
    assert model["fallback"]["configured_threshold"] == 0.42


def test_overlap_with_the_training_data_ignores_case_and_punctuation(evaluate, capsys):
    figures = evaluate("--data", "data")
    assert figures["test_data"]["messages_in_training_data"] == 1
    assert figures["models"][0]["not_in_training_data"]["intent_accuracy"] == 1
    assert "1 of 4 test messages (25%) are also training examples" in capsys.readouterr().out


def test_the_text_of_training_stories_counts_as_training_data(evaluate, project, tmp_path):
    (tmp_path / "stories.yml").write_text(STORIES)
    figures = evaluate("--data", "data", tmp_path / "stories.yml")
    assert figures["test_data"]["messages_in_training_data"] == 4


def test_what_cannot_be_measured_is_null(evaluate):
    figures = evaluate("--nlu", "messages.yml")
    assert figures["slot_f1"] is figures["domain_error"] is None
    assert figures["test_data"]["messages_in_training_data"] is None


def test_single_messages_are_scored_with_off_topic_ones_apart(evaluate):
    figures = evaluate("--nlu", "messages.yml")
    assert figures["intent_accuracy"] == 0.5
    assert figures["oos_auroc"] == 1
    assert figures["models"][0]["history"] == {}


def test_two_models_stand_side_by_side_and_the_first_leads(evaluate, example_model, capsys):
    figures = evaluate("--model", "models", "--model", example_model)
    keywords, example = figures["models"]
    assert (keywords["name"], example["name"]) == ("keywords", "example")
    # The second model's archive names the domains for both.
    assert figures["domain_error"] == keywords["domain_error"] == 0.5
    assert example["domain_error"] < example["history"]["none"]["domain_error"]
    assert capsys.readouterr().out.split()[:2] == ["keywords", "example"]


def test_a_missed_limit_sets_the_exit_code_and_still_writes_the_results(evaluate, capsys):
    figures = evaluate("--fail-under", "intent_accuracy=0.9", exit_code=1)
    assert figures["intent_accuracy"] == 0.75
    assert capsys.readouterr().err == "Failed: intent_accuracy is 0.75, below the limit of 0.9\n"


def test_a_limit_that_cannot_be_measured_hides_no_missed_one(evaluate, capsys):
    evaluate("--fail-under", "oos_auroc=0.9", "--fail-under", "intent_accuracy=0.9", exit_code=2)
    failed, error = capsys.readouterr().err.splitlines()
    assert failed.startswith("Failed: intent_accuracy")
    assert "oos_auroc: the test data has no labels" in error


def test_a_story_that_rasa_skips_is_noted(evaluate, capsys):
    evaluate("--stories", "skipped.yml")
    assert "The story has no steps" in capsys.readouterr().err


def test_intents_that_no_model_knows_are_noted(evaluate, tmp_path, capsys):
    (tmp_path / "typo.yml").write_text(MESSAGES.replace("ask_weather", "ask_wether"))
    evaluate("--nlu", tmp_path / "typo.yml", "--data", "data")
    assert "always wrong: ask_wether" in capsys.readouterr().err


def test_a_few_tests_cannot_stop_a_model_and_a_note_says_so(evaluate, capsys):
    assert evaluate("--baseline", "models")["baseline"]["worse"] is False
    notes = capsys.readouterr().err
    assert "The model and the baseline are one file" in notes
    assert "With fewer than 6 test messages, --baseline passes any model" in notes


def test_folds_score_each_example_with_a_model_that_never_saw_it(evaluate, project, capsys):
    before = set(project.rglob("*"))
    figures = evaluate("--folds", "2")
    # No keyword is part of another, so only a leak could get one right.
    assert (figures["test_data"]["messages"], figures["intent_accuracy"]) == (6, 0)
    assert capsys.readouterr().err == "Fold 1 of 2\nFold 2 of 2\n"
    assert set(project.rglob("*")) == before


@pytest.mark.parametrize(
    ("folder", "messages", "accuracy"), [("or", 2, 0.5), ("bom", 2, 0.5), ("menu", 8, 1)]
)
def test_reported_faults_stay_mended(evaluate, example_model, shared, folder, messages, accuracy):
    figures = evaluate("--model", example_model, "--stories", shared / "faults/evaluate" / folder)
    assert (figures["test_data"]["messages"], figures["intent_accuracy"]) == (messages, accuracy)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--model config.yml", "config.yml is not a Rasa model"),
        ("--model other.tar.gz", "other.tar.gz is not a Rasa model"),
        ("--model data", "data holds no model"),
        ("--stories broken.yml", "broken.yml:4: not valid YAML"),
        ("--stories misspelt.yml", "misspelt.yml:2: not in Rasa's format"),
        ("--stories textless.yml", "textless.yml: nothing to score"),
        ("--stories messages.yml", "messages.yml has no stories"),
        ("--nlu tests", "tests has no NLU examples"),
        ("--data config.yml", "config.yml has no training data"),
        ("--out config.yml", "config.yml is a file"),
    ],
)
def test_a_mistake_gets_one_line_and_no_results(evaluate, capsys, arguments, message):
    assert evaluate(*arguments.split(), exit_code=2) is None
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
    assert not Path("results").exists()
