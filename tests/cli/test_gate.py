"""`evaluate` on real models of the example bot."""

import json
import re
import shutil
from pathlib import Path

import pytest
import yaml
from rasa.model_training import train

from rasa_joint_slu.cli.main import main

PAGE = (Path(__file__).parents[2] / "docs/evaluate.md").read_text("utf-8")
DOCUMENTED = re.findall(r"^rasa-joint-slu (evaluate.*)", PAGE, re.MULTILINE)


@pytest.fixture
def bot(example_bot, example_model, tmp_path, monkeypatch):
    """A copy with its training cache, whose model is also in production."""
    monkeypatch.chdir(shutil.copytree(example_bot, tmp_path / "bot"))
    shutil.copy(example_model, "production.tar.gz")


def configure(change):
    config = yaml.safe_load(Path("config.yml").read_text())
    change(config)
    Path("config.yml").write_text(yaml.safe_dump(config))


def retrain(component, **options):
    def change(config):
        next(one for one in config["pipeline"] if one["name"].endswith(component)).update(options)

    configure(change)
    return train("domain.yml", "config.yml", "data").model


def written():
    return json.loads(Path("results/metrics.json").read_text())


@pytest.mark.usefixtures("bot")
@pytest.mark.parametrize("command", DOCUMENTED)
def test_each_documented_command_passes(command):
    if "--folds" in command:
        # Five trainings of the tagger would take a minute.
        names = ["WhitespaceTokenizer", "CountVectorsFeaturizer", "LogisticRegressionClassifier"]
        configure(lambda config: config.update(pipeline=[{"name": name} for name in names]))
    assert main(command.split()) == 0
    assert 0 < written()["delivered_accuracy"] <= 1


@pytest.mark.usefixtures("bot")
def test_the_documented_story_is_scored():
    Path("story.yml").write_text(re.search(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[1])
    assert main(["evaluate", "--stories", "story.yml"]) == 0
    data = written()["test_data"]
    assert (data["messages"], data["out_of_scope_messages"]) == (3, 1)


@pytest.mark.usefixtures("bot")
def test_the_gate_passes_another_seed():
    model = retrain("JointTagger", random_seed=7)
    assert main(["evaluate", "--model", model, "--baseline", "production.tar.gz"]) == 0
    assert written()["baseline"]["worse"] is False


@pytest.mark.usefixtures("bot")
def test_the_gate_stops_a_bot_that_nearly_always_falls_back(capsys):
    model = retrain("FallbackClassifier", threshold=0.9999)
    assert main(["evaluate", "--model", model, "--baseline", "production.tar.gz"]) == 1
    figures, printed = written(), capsys.readouterr()
    assert figures["delivered_accuracy"] < 0.7 < figures["intent_accuracy"]
    first = figures["baseline"]["comparisons"][0]["broke"][0]
    assert f'broke   "{first["text"]}": {first["expected"]} -> a fallback' in printed.out
    assert "Failed: worse than production (delivered: " in printed.err
