"""Trains a bot's NLU by Rasa's own graph in this process, for figures that are not times."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from rasa.core.processor import MessageProcessor
from rasa.shared.core.events import ActionExecuted, UserUttered
from rasa.shared.core.training_data.structures import STORY_START, Checkpoint, StoryStep

from benchmarks import pipelines
from benchmarks.corpus import Dialogue, read_dialogues
from benchmarks.pipelines import Pipeline
from benchmarks.runs import Figures
from benchmarks.serve import played, read_split
from rasa_joint_slu.cli.terminal import working
from rasa_joint_slu.evaluation import fold_training
from rasa_joint_slu.evaluation.fold_training import Bot
from rasa_joint_slu.evaluation.folds import read_bot

LANGUAGES = {"xsid-de": "de"}


class Stories(NamedTuple):
    """Which of a corpus's training conversations become stories, in place of the bot's own."""

    most: int | None = None
    with_text: bool = True

    def of(self, dialogues: Iterable[Dialogue]) -> list[StoryStep]:
        return [self._story(dialogue) for dialogue in list(dialogues)[: self.most]]

    def _story(self, dialogue: Dialogue) -> StoryStep:
        story = StoryStep(str(dialogue[0]["conversation"]), [Checkpoint(STORY_START)])
        for row in dialogue:
            if row.get("bot"):
                story.add_event(ActionExecuted(row["bot"]["action"]))
            values = [
                one | {"value": row["text"][one["start"] : one["end"]]} for one in row["entities"]
            ]
            text = row["text"] if self.with_text else None
            story.add_user_message(UserUttered(text, {"name": row["intent"]}, values))
        return story


@cache
def read(folder: Path, data: str = "data") -> Bot:
    """A Rasa project's domain and data."""
    with working(debug=False), TemporaryDirectory() as scratch:
        config = pipelines.write_config(Path(scratch), pipelines.FLOOR)
        return read_bot(config, folder / "domain.yml", [folder / data])


def trained(corpus: Path, pipeline: Pipeline, stories: Stories | None = None) -> MessageProcessor:
    if stories is None:
        bot = read(corpus / "bot")
    else:
        # Rasa would take longer to read hundreds of stories from YAML than we take to train.
        steps = stories.of(read_dialogues(corpus / "train.jsonl"))
        bot = replace(read(corpus / "bot", "data/nlu.yml"), steps=steps)
    config = pipelines.config_of(pipeline, LANGUAGES.get(corpus.name, "en"))
    # Rasa writes its default actions into a domain that it trains on, as if they were custom ones.
    return fold_training.train(replace(bot, config=config, domain=deepcopy(bot.domain))).processor


def scored(corpus: Path, pipeline: Pipeline, stories: Stories | None = None) -> Figures:
    """The scores on the corpus's test split."""
    with working(debug=False):
        figures = played(trained(corpus, pipeline, stories), read_split(corpus / "test.jsonl"))
    del figures["p50_ms"]
    return figures
