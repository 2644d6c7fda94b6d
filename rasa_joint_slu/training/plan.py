"""Prepares all that an ensemble's training needs from a bot's data."""

import gc
import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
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
from rasa_joint_slu.training.held_out import HeldOut
from rasa_joint_slu.training.histories import Histories, homes_of
from rasa_joint_slu.training.material import Material, gather
from rasa_joint_slu.training.passes import Passes
from rasa_joint_slu.training.spares import spares
from rasa_joint_slu.training.swaps import Swaps
from rasa_joint_slu.training.texts import vocabulary

if TYPE_CHECKING:
    from rasa_joint_slu.features.encoder import SentenceEncoder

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


@contextmanager
def _no_collection() -> Iterator[None]:
    """Reading makes millions of small objects and no cycles. Sweeping them costs a quarter more."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@_no_collection()
def prepare(
    dataset: Dataset,
    settings: Settings,
    label: Callable[[Example], int],
    title: str,
    encoder: "SentenceEncoder | None" = None,
) -> TrainingPlan:
    worded = [example for example in dataset.examples if has_tokens(example.text[:MAX_CHARACTERS])]
    if not worded:
        raise JointSluError(
            f"{title} has no examples to learn from. Add some under `nlu:` in the training data."
        )
    stories = walk(dataset.dialogues.passages, dataset.domains)
    sources = dataset.context_sources(stories) if settings.context else "uses no context"
    logger.info(f"{title} {sources}.")
    material = gather(replace(dataset, examples=worded), stories, settings, encoder)
    return _Planner(dataset, material, settings).plan(label, encoder)


class _Planner:
    def __init__(self, dataset: Dataset, material: Material, settings: Settings) -> None:
        self._dataset, self._material, self._settings = dataset, material, settings
        self._own = material.examples[: material.own]
        self._random = np.random.default_rng(settings.schedule.seed)
        names = self._histories(material.stories.turns).names()
        self._featurizer, self._counts = Featurizer.fit(
            vocabulary(material.examples, material.texts, material.own),
            material.gazetteer,
            VectorScaler.fit([text.vectors for text in material.texts[: material.own]]),
            {part: row for part, row in names.items() if part in settings.context},
            settings.words_only,
        )

    def plan(
        self, label: Callable[[Example], int], encoder: "SentenceEncoder | None"
    ) -> TrainingPlan:
        material, settings = self._material, self._settings
        labels = np.array(list(map(label, material.examples)), np.int32)
        batches = self._batches(labels, encoder if settings.token_vectors else None)
        steps = settings.schedule.steps(material.own)
        early = round(settings.held_until * steps) if material.held.trials else 0
        stages = [self._stage(early, batches, material.held)] if early else []
        stages.append(self._stage(steps - early, batches, HeldOut()))
        return TrainingPlan(settings, material, self._featurizer, labels, stages)

    def _batches(self, labels: Array, encoder: "SentenceEncoder | None") -> Batches:
        material, settings, featurizer = self._material, self._settings, self._featurizer
        examples, texts, own = material.examples, material.texts, material.own
        rates, random = settings.variation, self._random
        seeded = Random(settings.schedule.seed)
        spare = spares(featurizer, self._dataset.glossary, material.fake_words, seeded)
        swaps = Swaps(examples, texts, own, spare, material.entity_names(), rates, random)
        bags = featurizer.bags(swaps.table)
        dropout = FeatureDropout(bags, featurizer.inputs.features, self._counts, rates, random)
        asked = [
            index
            for index, example in enumerate(self._own)
            if any(answers(one, example, material.answering) for one in material.questions)
        ]
        scaler, size = featurizer.vectors, settings.schedule.size_of_batch(own)
        passes = Passes(
            texts, material.shares, own, asked, swaps, scaler, encoder, settings, random
        )
        return Batches(examples, labels, passes, dropout, size, settings, random)

    def _stage(self, steps: int, batches: Batches, without: HeldOut) -> Stage:
        material, usual = self._material, Counter[str]()
        turns = [turn for turn in material.stories.turns if turn.passage not in without.passages]
        histories = self._histories(turns)
        contexts = DrawnContexts(material.examples, histories, self._featurizer, self._random)
        shares = material.shares.copy()
        shares[list(without.examples)] = 0
        for example, share in zip(self._own, material.shares.tolist(), strict=False):
            usual[example.intent or ""] += share
        domains = self._dataset.domains
        counts = prior.count(usual, turns, material.questions, domains, material.answering)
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
