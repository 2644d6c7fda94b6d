"""Load trained Rasa models, and what their archives say about domains."""

import tarfile
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from rasa.core.agent import Agent
from rasa.core.processor import MessageProcessor
from rasa.engine.storage.local_model_storage import LocalModelStorage
from rasa.model import get_latest_model
from rasa.nlu.classifiers.fallback_classifier import FallbackClassifier
from rasa.shared.data import TrainingType

from rasa_joint_slu.adapters.stored import stored_folder
from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.evaluation.faults import reading
from rasa_joint_slu.evaluation.turns import DomainLabels
from rasa_joint_slu.models import storage

# By name, since importing these classes would load TensorFlow for any model.
NODES_WITH_DOMAINS = {"JointTagger", "ContextualDomainClassifier"}


@dataclass(frozen=True)
class Model:
    name: str
    archive: Path
    processor: MessageProcessor
    labels: DomainLabels

    @property
    def fallback_threshold(self) -> float | None:
        for node in self.processor.model_metadata.predict_schema.nodes.values():
            if issubclass(node.uses, FallbackClassifier):
                return float({**node.uses.get_default_config(), **node.config}["threshold"])
        return None


def load_models(paths: Sequence[Path]) -> list[Model]:
    """Each path is an archive, or a folder whose newest archive is meant."""
    archives = [_archive(path) for path in paths]
    names = [archive.name.removesuffix(".tar.gz") for archive in archives]
    if len(set(names)) < len(names):
        names = [str(archive).removesuffix(".tar.gz") for archive in archives]
    return [_load(archive, name) for archive, name in zip(archives, names, strict=True)]


def _archive(path: Path) -> Path:
    found = get_latest_model(str(path)) if path.is_dir() else path
    if found is None:
        raise JointSluError(f"{path} holds no model. Run `rasa train`, or name a .tar.gz file.")
    with reading(Path(found)):
        if not tarfile.is_tarfile(found) or not _has_metadata(Path(found)):
            raise JointSluError(f"{found} is not a Rasa model. Name a .tar.gz from `rasa train`.")
    return Path(found)


def _has_metadata(archive: Path) -> bool:
    with tarfile.open(archive) as tar:
        return any(PurePosixPath(member.name).parts == ("metadata.json",) for member in tar)


def _load(archive: Path, name: str) -> Model:
    with reading(archive):
        processor = Agent.load(archive).processor
        labels = _stored_labels(archive, processor)
    if processor.model_metadata.training_type is TrainingType.CORE:
        raise JointSluError(f"{archive} has no NLU. Train it with `rasa train`, not `train core`.")
    return Model(name, archive, processor, labels)


def _stored_labels(archive: Path, processor: MessageProcessor) -> DomainLabels:
    resources = [
        node.resource
        for node in processor.model_metadata.predict_schema.nodes.values()
        if any(map(_stores_domains, node.uses.__mro__))
    ]
    labels = DomainLabels()
    if not resources:
        return labels
    with tempfile.TemporaryDirectory() as unpacked:
        components, _ = LocalModelStorage.from_model_archive(Path(unpacked), archive)
        for resource in resources:
            with stored_folder(components, resource) as folder:
                state, _ = storage.load(folder)
            labels |= DomainLabels(state["intent_domains"], state.get("form_domains", {}))
    return labels


def _stores_domains(cls: type) -> bool:
    return cls.__module__.startswith("rasa_joint_slu.") and cls.__name__ in NODES_WITH_DOMAINS
