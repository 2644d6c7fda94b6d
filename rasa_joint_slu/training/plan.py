"""Prepares all that an ensemble's training needs from a bot's data."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from random import Random
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rasa_joint_slu.data.dataset import Dataset
from rasa_joint_slu.data.frames import MAX_CHARACTERS, Array, Example
from rasa_joint_slu.data.stories import Turn, walk
from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.features.featurizer import Featurizer
from rasa_joint_slu.features.tokens import has_tokens
from rasa_joint_slu.features.vectors import VectorScaler
from rasa_joint_slu.models.answers import answers
from rasa_joint_slu.models.prior import Counts
from rasa_joint_slu.networks.parameters import Arrays
from rasa_joint_slu.settings import Settings
from rasa_joint_slu.training import prior
from rasa_joint_slu.training.batches import Batches
from rasa_joint_slu.training.contexts import DrawnContexts
from rasa_joint_slu.training.feature_dropout import FeatureDropout
from rasa_joint_slu.training.fine_tuning import fine_tuned
from rasa_joint_slu.training.held_out import HeldOut
from rasa_joint_slu.training.histories import Histories, homes_of
from rasa_joint_slu.training.material import Material, gather
from rasa_joint_slu.training.passes import Passes
from rasa_joint_slu.training.spares import spares
from rasa_joint_slu.training.swaps import Swaps
from rasa_joint_slu.training.texts import vocabulary

if TYPE_CHECKING:
    from rasa_joint_slu.features.encoder import Pretrained, SentenceEncoder

logger = logging.getLogger(__name__)


class Stage(NamedTuple):
    """A part of the training, and the data that it sees."""

    steps: int
    batches: Iterator[Arrays]
    shares: Array
    """How much each example counts."""
    counts: Counts


class TrainingPlan(NamedTuple):
    settings: Settings
    material: Material
    featurizer: Featurizer
    labels: Array
    stages: Sequence[Stage]
    """One without the held-out data, if there is any, and one with all."""
    encoder: "SentenceEncoder | None"


def prepare(
    dataset: Dataset,
    settings: Settings,
    label: Callable[[Example], int],
    title: str,
    pretrained: "Pretrained | None" = None,
) -> TrainingPlan:
    worded = [example for example in dataset.examples if has_tokens(example.text[:MAX_CHARACTERS])]
    if not worded:
        raise JointSluError(
            f"{title} has no examples to learn from. Add some under `nlu:` in the training data."
        )
    stories = walk(dataset.dialogues.passages, dataset.domains)
    sources = dataset.context_sources(stories) if settings.context else "uses no context"
    logger.info(f"{title} {sources}.")
    material = gather(replace(dataset, examples=worded), stories, settings)
    return _Planner(dataset, material, settings).plan(label, pretrained)


class _Planner:
    def __init__(self, dataset: Dataset, material: Material, settings: Settings) -> None:
        self._dataset, self._material, self._settings = dataset, material, settings
        self._own = material.examples[: material.own]
        self._random = np.random.default_rng(settings.schedule.seed)
        seeded = Random(settings.schedule.seed)
        self._swaps = Swaps(
            material.examples,
            material.texts,
            material.own,
            spares(material.gazetteer, dataset.glossary, material.fake_words, seeded),
            material.entity_names(),
            settings.variation,
            self._random,
        )

    def plan(
        self, label: Callable[[Example], int], pretrained: "Pretrained | None"
    ) -> TrainingPlan:
        material, settings, encoder = self._material, self._settings, None
        labels = np.array(list(map(label, material.examples)), np.int32)
        if pretrained:
            varied = self._passes(material, VectorScaler(), None)
            encoder = fine_tuned(pretrained, material, labels, varied, self._swaps, settings)
            material = material.encoded(encoder, settings.token_vectors)
        featurizer, counts = self._featurizer(material)
        bags, names = featurizer.bags(self._swaps.table), featurizer.inputs.features
        batches = Batches(
            material.examples,
            labels,
            self._passes(material, featurizer.vectors, encoder if settings.token_vectors else None),
            FeatureDropout(bags, names, counts, settings.variation, self._random),
            settings.schedule.size_of_batch(material.own),
            settings,
            self._random,
        )
        steps = settings.schedule.steps(material.own)
        early = round(settings.held_until * steps) if material.held.trials else 0
        stages = [self._stage(early, batches, featurizer, material.held)] if early else []
        stages.append(self._stage(steps - early, batches, featurizer, HeldOut()))
        return TrainingPlan(settings, material, featurizer, labels, stages, encoder)

    def _featurizer(self, material: Material) -> tuple[Featurizer, Array]:
        names, settings = self._histories(material.stories.turns).names(), self._settings
        return Featurizer.fit(
            vocabulary(material.examples, material.texts, material.own),
            material.gazetteer,
            VectorScaler.fit([text.vectors for text in material.texts[: material.own]]),
            {part: row for part, row in names.items() if part in settings.context},
            settings.words_only,
        )

    def _passes(
        self, material: Material, scaler: VectorScaler, encoder: "SentenceEncoder | None"
    ) -> Passes:
        asked = [
            index
            for index, example in enumerate(self._own)
            if any(answers(one, example, material.answering) for one in material.questions)
        ]
        data = material.texts, material.shares, material.own, asked
        return Passes(*data, self._swaps, scaler, encoder, self._settings, self._random)

    def _stage(
        self, steps: int, batches: Batches, featurizer: Featurizer, without: HeldOut
    ) -> Stage:
        material, usual = self._material, Counter[str]()
        turns = [turn for turn in material.stories.turns if turn.passage not in without.passages]
        histories = self._histories(turns)
        contexts = DrawnContexts(material.examples, histories, featurizer, self._random)
        shares = material.shares.copy()
        shares[list(without.examples)] = 0
        for example, share in zip(self._own, material.shares.tolist(), strict=False):
            usual[example.intent or ""] += share
        domains = self._dataset.domains
        stories = material.stories._replace(turns=turns)
        counts = prior.count(usual, stories, material.questions, domains, material.answering)
        return Stage(steps, batches.stream(shares > 0, contexts), shares, counts)

    def _histories(self, turns: list[Turn]) -> Histories:
        material, domains, settings = self._material, self._dataset.domains, self._settings
        return Histories(
            material.stories._replace(turns=turns),
            material.questions,
            domains,
            material.answering,
            homes_of(self._own, material.questions, domains, material.stories.form_domains),
            settings.histories,
            settings.schedule.seed,
        )
