"""The training cache, finetuning, and the same model from the same data."""

import logging
import os
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import pytest
from rasa.shared.exceptions import RasaException
from tqdm import tqdm

from tests.components.project import (
    COUNTS,
    DOMAIN,
    NLU,
    RULES,
    TOKENIZER,
    Project,
    Served,
    classifier,
    entities,
    stored,
    tagger,
)

BOTH = tagger(), classifier()
STEPS = re.compile(r"(JointTagger|Classifier): +100%.*?(\d+)/\2 ")
STORIES = """
stories:
- story: choices
  steps:
  - or: [{intent: greet}, {intent: inform, entities: [{city: Oslo}, {day: Monday}]}]
  - action: utter_weather
  - {intent: inform, user: "and [Rome](city)"}
  - action: utter_weather
  - {intent: inform, user: and tomorrow}
  - action: utter_weather
"""
TRAIN_ELSEWHERE = """
import sys
from rasa.model_training import train
train("domain.yml", "config.yml", "data", force_training=True, fixed_model_name="other")
print("imported:", sorted({"onnxruntime", "tokenizers", "huggingface_hub"} & set(sys.modules)))
"""

Trained = Callable[[], int]


@pytest.fixture
def trained(caplog: pytest.LogCaptureFixture) -> Trained:
    """How many times a network has been trained in this test."""
    caplog.set_level(logging.INFO)
    return lambda: caplog.text.count("learns context from")


def test_only_what_the_networks_learn_from_retrains_them(
    project: Project, trained: Trained
) -> None:
    project.write(stories=STORIES).train(*BOTH)
    project.write(domain=DOMAIN.replace("Where to?", "Where are you going?")).train(*BOTH)
    assert trained() == 2
    project.write(nlu=NLU + "    - Accra\n").train(*BOTH)
    assert trained() == 4
    project.write(rules=RULES.replace("intent: book_trip", "intent: pressed")).train(*BOTH)
    assert trained() == 6
    project.write(domain=DOMAIN.replace("role: to", "role: from")).train(*BOTH)
    assert trained() == 8


def test_another_language_retrains_both_networks(project: Project, trained: Trained) -> None:
    for project.language in ("en", "de", "de"):
        project.train_nlu(*BOTH)
    assert trained() == 4


def test_editing_a_retrieval_intents_response_retrains_no_network(
    project: Project, trained: Trained
) -> None:
    project.write(nlu=NLU.replace("intent: greet", "intent: greet/hello"))
    for text in ("Hello!", "Good day!"):
        project.write(responses=f"responses:\n  utter_greet/hello:\n  - text: {text}")
        project.train(TOKENIZER, COUNTS, *BOTH)
    assert trained() == 2


def test_editing_a_lookup_file_retrains(project: Project, trained: Trained) -> None:
    project.write(nlu=NLU.replace("Quito\n    - Hanoi", "cities.txt"))
    for city in ("Quito", "Port Vila"):
        (project.folder / "cities.txt").write_text(f"Hanoi\n{city}\n")
        model = project.train_nlu(tagger(epochs=2))
    assert trained() == 2
    assert entities(Served(model).parse("will it rain in port vila")) == [("city", "port vila")]


def test_an_interrupted_training_leaves_the_cache_and_older_models_usable(
    project: Project, trained: Trained, monkeypatch: pytest.MonkeyPatch
) -> None:
    def interrupted(progress: tqdm, text: str, refresh: bool) -> None:
        raise KeyboardInterrupt

    older = project.train_nlu(tagger())
    with monkeypatch.context() as patch:
        patch.setattr(tqdm, "set_postfix_str", interrupted)
        with pytest.raises(KeyboardInterrupt):
            project.train_nlu(*BOTH)
    newer = project.train_nlu(*BOTH)
    assert trained() == 3  # The tagger once, and the classifier's two tries.
    assert {Served(one).parse("hello")["intent"]["name"] for one in (older, newer)} == {"greet"}


def test_finetuning_learns_new_words_and_domains_in_a_fraction_of_the_epochs(
    project: Project, model: Path, capsys: pytest.CaptureFixture[str]
) -> None:
    pipeline = tagger(epochs=4), classifier(epochs=4, domain_slot="topic")
    nlu = NLU.replace("- hello there", "- ahoy matey").replace("domain: weather", "domain: sky")
    tuned = project.write(nlu=nlu).train(
        *pipeline, model_to_finetune=str(model), finetuning_epoch_fraction=0.25
    )
    progress = capsys.readouterr().err
    anew = project.train(tagger(), classifier(domain_slot="topic"))
    steps = [set(STEPS.findall(shown)) for shown in (progress, capsys.readouterr().err)]
    assert steps[0] == steps[1] != set()
    assert stored(tuned) != stored(anew)
    bot = Served(tuned)
    assert bot.parse("ahoy matey")["intent"]["name"] == "greet"
    assert bot.parse("will it rain in Lima")["domain"]["name"] == "sky"


def test_finetuning_with_a_new_intent_is_an_error(project: Project, model: Path) -> None:
    project.write(nlu=NLU.replace("intent: greet", "intent: pressed"))
    pipeline = tagger(), classifier(domain_slot="topic")
    with pytest.raises(RasaException, match=r"Cannot finetune .* new labels"):
        project.train(*pipeline, model_to_finetune=str(model))


def test_another_seed_gives_another_model(project: Project) -> None:
    assert stored(project.train_nlu(tagger())) != stored(project.train_nlu(tagger(random_seed=7)))


@pytest.fixture(scope="module")
def twice(tmp_path_factory: pytest.TempPathFactory) -> tuple[Path, Path, str]:
    """A model from this process, one from a process that orders sets otherwise, and its output."""
    project = Project(tmp_path_factory.mktemp("twice")).write(stories=STORIES)
    first = project.train(*BOTH)
    run = subprocess.run(
        [sys.executable, "-c", TRAIN_ELSEWHERE],
        cwd=project.folder,
        env=os.environ | {"PYTHONHASHSEED": "2" if os.getenv("PYTHONHASHSEED") == "1" else "1"},
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    return first, first.with_name("other.tar.gz"), run.stdout


def test_another_process_trains_the_same_model(twice: tuple[Path, Path, str]) -> None:
    first, second, _ = twice
    assert len(stored(first)) == 4
    assert stored(first) == stored(second)


def test_the_networks_import_nothing_of_the_extra(twice: tuple[Path, Path, str]) -> None:
    assert "imported: []" in twice[-1]
