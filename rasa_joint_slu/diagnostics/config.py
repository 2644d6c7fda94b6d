"""What `check` takes from a bot's config.yml."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from rasa.shared.nlu.constants import PRETRAINED_EXTRACTORS

from rasa_joint_slu.adapters.options import checked
from rasa_joint_slu.evaluation.faults import reading
from rasa_joint_slu.evaluation.files import DataFile
from rasa_joint_slu.models.tagger import TITLE

_DEFAULTS = {"exclude_entities": [], "entity_recognition": True}


@dataclass(frozen=True)
class Config:
    language: str = "en"
    pretrained: bool | str = False
    excluded: Sequence[str] = ()
    entities: bool = True
    has_pretrained_extractor: bool = False


def read_config(path: Path) -> Config:
    content = DataFile.read(path).content
    with reading(path):
        pipeline = {one["name"].rpartition(".")[2]: one for one in content.get("pipeline") or ()}
        tagger = pipeline.get(TITLE, {})
        # The other options do not bear on the data, and `rasa train` checks them.
        options = checked(TITLE, tagger, _DEFAULTS, ignored=tagger)
    return Config(
        str(content.get("language") or Config.language),
        tagger.get("pretrained") or False,
        options["exclude_entities"],
        options["entity_recognition"],
        not PRETRAINED_EXTRACTORS.isdisjoint(pipeline),
    )
