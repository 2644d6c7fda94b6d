"""A tiny bot in a folder, trained and served in this process through Rasa's own API."""

import asyncio
import tarfile
import uuid
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pytest
import yaml
from rasa import model_training
from rasa.core.agent import Agent
from rasa.core.channels import UserMessage
from rasa.shared.core.trackers import DialogueStateTracker

Json = dict[str, Any]

NLU = """
nlu:
- intent: ask_weather
  metadata: {domain: weather}
  examples: |
    - what is the weather in [Paris](city)
    - weather forecast for [Oslo](city)
    - will it rain in [Lima](city)
    - is the weather sunny
- intent: book_trip
  metadata: {domain: travel}
  examples: |
    - book a trip to [Paris]{"entity": "city", "role": "to"}
    - book a flight from [Oslo]{"entity": "city", "role": "from"}
    - I need a ticket to [Lima]{"entity": "city", "role": "to"}
    - book a trip from [Lima]{"entity": "city", "role": "from"}
    - book a trip
- intent: inform
  examples: |
    - [Paris](city)
    - [Oslo](city)
    - how about [Lima](city)
    - how about [Oslo](city)
- intent: greet
  examples: |
    - hello
    - hello there
    - good morning
- lookup: city
  examples: |
    - Quito
    - Hanoi
"""
DOMAIN = """
intents: [ask_weather, book_trip, inform, greet, pressed]
entities:
- city: {roles: [from, to]}
slots:
  topic: {type: text, influence_conversation: false, mappings: [{type: custom}]}
  destination:
    type: text
    influence_conversation: false
    mappings: [{type: from_entity, entity: city, role: to}]
forms:
  trip_form: {required_slots: [destination]}
responses:
  utter_weather: [{text: Looking up the weather.}]
  utter_ask_destination: [{text: "Where to?"}]
"""
RULES = """
rules:
- rule: weather
  steps: [{intent: ask_weather}, {action: utter_weather}]
- rule: trip
  steps: [{intent: book_trip}, {action: trip_form}, {active_loop: trip_form}]
"""
# Its fallback would take back each turn that no rule answers.
RULE_POLICY = {"name": "RulePolicy", "enable_fallback_prediction": False}
TOKENIZER = {"name": "WhitespaceTokenizer"}
COUNTS = {"name": "CountVectorsFeaturizer"}
LINEAR = TOKENIZER, COUNTS, {"name": "LogisticRegressionClassifier"}


def tagger(**options: Any) -> Json:
    return {"name": "rasa_joint_slu.JointTagger", "epochs": 1, **options}


def classifier(**options: Any) -> Json:
    return {"name": "rasa_joint_slu.ContextualDomainClassifier", "epochs": 1, **options}


class Project:
    def __init__(self, folder: Path) -> None:
        self.folder, self.language = folder, "en"
        (folder / "data").mkdir()
        self.policies = [RULE_POLICY]
        self.write(nlu=NLU, domain=DOMAIN, rules=RULES)

    def write(self, **files: str) -> "Project":
        for name, text in files.items():
            path = self.folder / ("domain.yml" if name == "domain" else f"data/{name}.yml")
            path.write_text(f'version: "3.1"\n{text}', "utf-8")
        return self

    def configure(self, pipeline: Iterable[Json]) -> None:
        config = {"recipe": "default.v1", "assistant_id": "test", "language": self.language}
        config |= {"pipeline": list(pipeline), "policies": self.policies}
        (self.folder / "config.yml").write_text(yaml.safe_dump(config))

    def train(self, *pipeline: Json, **arguments: Any) -> Path:
        """As `rasa train`."""
        return self._train(model_training.train, pipeline, "training_files", arguments)

    def train_nlu(self, *pipeline: Json, **arguments: Any) -> Path:
        """As `rasa train nlu`."""
        return self._train(model_training.train_nlu, pipeline, "nlu_data", arguments)

    def _train(self, train: Any, pipeline: Iterable[Json], data: str, arguments: Json) -> Path:
        self.configure(pipeline)
        name = uuid.uuid4().hex
        paths = {"config": "config.yml", "domain": "domain.yml", "output": "models", data: "data"}
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(self.folder)  # Rasa keeps its cache here.
            train(**paths, fixed_model_name=name, **arguments)
        return self.folder / f"models/{name}.tar.gz"


class Served:
    def __init__(self, model: Path, **arguments: Any) -> None:
        self.agent = Agent.load(str(model), **arguments)

    def parse(self, text: str) -> Json:
        return asyncio.run(self.agent.parse_message(text))

    def talk(self, *texts: str) -> DialogueStateTracker:
        """The tracker after a new conversation."""
        sender = uuid.uuid4().hex
        for text in texts:
            asyncio.run(self.agent.handle_message(UserMessage(text, sender_id=sender)))
        return asyncio.run(self.agent.tracker_store.retrieve(sender))


def entities(parse: Json) -> list[tuple[str, str]]:
    return [(one["entity"], one["value"]) for one in parse["entities"]]


def stored(model: Path) -> dict[str, bytes]:
    """The files that our components keep in a model."""
    with tarfile.open(model) as archive:
        ours = [one for one in archive if one.isfile() and "rasa_joint_slu" in one.name]
        return {one.name: archive.extractfile(one).read() for one in ours}
