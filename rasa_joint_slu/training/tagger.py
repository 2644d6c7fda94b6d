"""Trains the joint model."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from rasa_joint_slu.data.dataset import Dataset
from rasa_joint_slu.data.dialogues import EntityMapping
from rasa_joint_slu.models.entities import EntityLabels
from rasa_joint_slu.models.intents import IntentLabels
from rasa_joint_slu.models.tagger import TITLE, Labels, Tagger, task_of
from rasa_joint_slu.models.values import EntityValues
from rasa_joint_slu.settings import TaggerSettings
from rasa_joint_slu.training.collection import no_collection
from rasa_joint_slu.training.ensemble import train_ensemble
from rasa_joint_slu.training.plan import prepare

if TYPE_CHECKING:
    from rasa_joint_slu.features.encoder import Pretrained


@no_collection()
def train_tagger(
    dataset: Dataset,
    settings: TaggerSettings,
    start: Tagger | None = None,
    pretrained: "Pretrained | None" = None,
) -> Tagger:
    """Train anew or, to finetune, from what `start` knows of the same words and labels."""
    if not settings.entities:
        dataset = replace(dataset, examples=[replace(one, entities=()) for one in dataset.examples])
    settings = settings.for_size(len(dataset.examples) or 1)
    settings = replace(settings, cuts=settings.cuts and settings.intents)
    if start:  # What was learnt carries over only to a network of the same size.
        old = start.settings
        settings = replace(settings, width=old.width, hidden=old.hidden, keywords=old.keywords)
    owners = {one.label: one.intent for one in dataset.examples if one.label and one.intent}
    names = sorted(owners) if settings.intents else []
    index: dict[str | None, int] = {name: place for place, name in enumerate(names)}
    plan = prepare(
        dataset, settings, lambda one: index.get(one.label, len(index)), TITLE, pretrained
    )
    wanted: dict[str, dict[str, Sequence[EntityMapping]]] = defaultdict(dict)
    for question in dataset.dialogues.questions if settings.context else ():
        wanted[question.form][question.slot] = question.entities
    compounds = sorted(
        name for name in {*dataset.domains, *dataset.dialogues.intents()} if "+" in name
    )
    material, intents = plan.material, [owners[name] for name in names]
    own = material.texts[: material.own]
    labels = Labels(
        IntentLabels(names, intents, material.answering, material.minor, compounds),
        dataset.domains,
        material.stories.form_domains,
        EntityLabels.fit(material.entity_names(), material.examples, own),
        dict(wanted),
    )
    earlier = start.ensemble if start else None
    ensemble = train_ensemble(task_of(settings, labels), plan, TITLE, earlier)
    state = Tagger.state_of(settings, labels, EntityValues.fit(dataset), ensemble)
    return Tagger(state, ensemble.arrays, plan.encoder)
