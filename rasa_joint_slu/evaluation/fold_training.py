"""Train a bot's NLU on a part of its data, as `rasa train` would on all of it."""

import copy
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from rasa.engine import validation
from rasa.engine.caching import CACHE_LOCATION_ENV, LocalTrainingCache
from rasa.engine.graph import GraphModelConfiguration
from rasa.engine.recipes.recipe import Recipe
from rasa.engine.runner.dask import DaskGraphRunner
from rasa.engine.storage.local_model_storage import LocalModelStorage
from rasa.engine.training.graph_trainer import GraphTrainer
from rasa.shared.core.domain import Domain
from rasa.shared.core.training_data.structures import StoryGraph, StoryStep
from rasa.shared.data import TrainingType
from rasa.shared.importers.importer import E2EImporter, TrainingDataImporter
from rasa.shared.nlu.training_data.training_data import TrainingData

from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.evaluation.archives import Model, load_models


@dataclass(frozen=True, repr=False)
class Bot(TrainingDataImporter):
    """What `rasa train` reads, held in memory."""

    config: dict[str, Any]
    domain: Domain
    nlu: TrainingData
    steps: list[StoryStep]

    def get_config(self) -> dict[str, Any]:
        return self.config

    def get_config_file_for_auto_config(self) -> None:
        return None

    def get_domain(self) -> Domain:
        return self.domain

    def get_nlu_data(self, language: str | None = "en") -> TrainingData:
        return self.nlu

    def get_stories(self, exclusion_percentage: int | None = None) -> StoryGraph:
        return StoryGraph(self.steps)


def train(bot: Bot) -> Model:
    """Nothing is left on disk, not even in the bot's training cache."""
    configuration = _nlu_graph(bot)
    # Components write their tokens and features into the examples.
    importer = E2EImporter(replace(bot, nlu=copy.deepcopy(bot.nlu)))
    with tempfile.TemporaryDirectory() as folder:
        storage, archive = Path(folder, "storage"), Path(folder, "fold.tar.gz")
        storage.mkdir()
        with _cache_in(Path(folder, "cache")):
            cache = LocalTrainingCache()
        trainer = GraphTrainer(LocalModelStorage(storage), cache, DaskGraphRunner)
        trainer.train(configuration, importer, archive, force_retraining=True)
        return load_models([archive])[0]


def _nlu_graph(bot: Bot) -> GraphModelConfiguration:
    """The whole bot's graph, in which stories and forms reach the NLU, less its policies."""
    recipe = Recipe.recipe_for_name(bot.config.get("recipe"))
    config = bot.config
    if config.get("pipeline") is None and "train_schema" not in config:
        raise JointSluError("The config has no pipeline. Run `rasa train` once, which writes one.")
    if config.get("policies") is None:
        # `rasa train` would fill in its own, and which ones makes no difference to the NLU.
        config = config | {"policies": [{"name": "RulePolicy"}]}
    nlu = recipe.graph_config_for_recipe(config, {}, TrainingType.NLU)
    if bot.steps and not bot.domain.is_empty():
        whole = recipe.graph_config_for_recipe(config, {}, TrainingType.BOTH).train_schema
        inputs = [name for name, node in whole.nodes.items() if node.is_input]
        nlu.train_schema = whole.minimal_graph_schema([*nlu.train_schema.nodes, *inputs])
    validation.validate(nlu)
    return nlu


@contextmanager
def _cache_in(folder: Path) -> Iterator[None]:
    before = os.environ.get(CACHE_LOCATION_ENV)
    os.environ[CACHE_LOCATION_ENV] = str(folder)
    try:
        yield
    finally:
        del os.environ[CACHE_LOCATION_ENV]
        if before is not None:
            os.environ[CACHE_LOCATION_ENV] = before
