"""Trains the contextual domain model."""

from typing import TYPE_CHECKING

from rasa_joint_slu.data.dataset import Dataset
from rasa_joint_slu.data.domains import domain_names
from rasa_joint_slu.data.frames import Example
from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.models.domain_model import TITLE, DomainModel, task_of
from rasa_joint_slu.settings import Settings
from rasa_joint_slu.training.collection import no_collection
from rasa_joint_slu.training.ensemble import train_ensemble
from rasa_joint_slu.training.plan import prepare

if TYPE_CHECKING:
    from rasa_joint_slu.features.encoder import Pretrained


@no_collection()
def train_domain_model(
    dataset: Dataset,
    settings: Settings,
    start: DomainModel | None = None,
    pretrained: "Pretrained | None" = None,
) -> DomainModel:
    index = {name: place for place, name in enumerate(domain_names(dataset.domains))}
    if not index:
        raise JointSluError(
            f"{TITLE} needs domain labels, and no intent has one. In the NLU data, write "
            "`metadata: {domain: NAME}` under each intent that belongs to a domain, or take "
            "the classifier out of the pipeline."
        )

    def label(example: Example) -> int:
        """Shared intents, and text that means nothing, name no domain."""
        return index.get(dataset.domains.get(example.intent or "") or "", len(index))

    settings = settings.for_size(len(dataset.examples))
    plan = prepare(dataset, settings, label, TITLE, pretrained)
    task = task_of(settings, dataset.domains)
    ensemble = train_ensemble(task, plan, TITLE, start.ensemble if start else None)
    state = {
        "settings": settings.state(),
        "intent_domains": dataset.domains,
        "form_domains": plan.material.stories.form_domains,
        "ensemble": ensemble.state,
    }
    return DomainModel(state, ensemble.arrays)
