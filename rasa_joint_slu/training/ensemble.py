"""Trains an ensemble: its parts without the held-out data, their weights on it, then on all."""

from collections.abc import Mapping
from dataclasses import asdict
from itertools import chain, islice
from typing import Any

import numpy as np

from rasa_joint_slu.data.frames import Array, Context
from rasa_joint_slu.data.stories import Situation
from rasa_joint_slu.models.ensemble import Ensemble, Task
from rasa_joint_slu.models.evidence import Evidence
from rasa_joint_slu.networks.parameters import Arrays, carry_over, initial_weights
from rasa_joint_slu.networks.training import train
from rasa_joint_slu.training.linear import LinearTrainer, fit_neighbours
from rasa_joint_slu.training.plan import Stage, TrainingPlan
from rasa_joint_slu.training.weights import expected_values, fit_calibration, fit_weights

_TRIALS_AT_ONCE = 64
# A network meets a rare example again and again. The linear model has to learn it in one go.
_LEAST_MADE_UP = 0.25
_NETWORK_ALONE: Mapping[str, Any] = {"weights": {}, "calibration": None}


def train_ensemble(task: Task, plan: TrainingPlan, title: str, start: Ensemble | None) -> Ensemble:
    """Train anew or, to finetune, from what `start` knows of the same words and labels."""
    network, settings = task.network(plan.featurizer.inputs), plan.settings
    first = initial_weights(network, settings.schedule.seed)
    if start:
        carry_over(start.network, start.arrays, network, first)
    *earlier, last = plan.stages
    batches = chain(*(islice(stage.batches, stage.steps) for stage in earlier), last.batches)
    learnt = train(network, first, batches, [one.steps for one in plan.stages], settings, title)
    parts = _Parts(task, plan)
    fitted = _NETWORK_ALONE
    if parts.has_linear:
        tried = parts.ensemble(earlier[0], learnt[0], _NETWORK_ALONE) if earlier else None
        evidence, labels, shares = _held_out(tried, plan)
        vectors = bool(plan.featurizer.inputs.sentence_vectors)
        expected = expected_values(len(plan.material.stories.turns), vectors)
        weights = fit_weights(evidence, labels, shares, expected)
        calibration = fit_calibration(weights.scores(evidence), labels, shares, expected)
        fitted = {"weights": asdict(weights), "calibration": asdict(calibration)}
    return parts.ensemble(last, learnt[-1], fitted)


class _Parts:
    """Fits what stands beside the network, on the data of a stage."""

    def __init__(self, task: Task, plan: TrainingPlan) -> None:
        self._task, self._plan, self._count = task, plan, len(task.members)
        plain, texts = plan.material.plain, plan.material.texts
        self._texts, self._labels = [texts[at] for at in plain], plan.labels[plain]
        self.has_linear = self._count > 1 and not plan.settings.words_only
        if self.has_linear:
            self._trainer = LinearTrainer(self._texts, self._labels, self._count)

    def ensemble(self, stage: Stage, learnt: Arrays, fitted: Mapping[str, Any]) -> Ensemble:
        featurizer, material = self._plan.featurizer, self._plan.material
        arrays = {name: array.astype(np.float16) for name, array in learnt.items()}
        state: dict[str, Any] = {
            "featurizer": featurizer.state(),
            "linear": None,
            "prior": vars(stage.counts),
        }
        if self.has_linear:
            shares = stage.shares[material.plain]
            made_up = (material.plain >= material.own) & (shares > 0)
            shares = np.maximum(shares, _LEAST_MADE_UP * made_up)
            linear = self._trainer.fit(shares)
            state["linear"] = linear.names
            arrays |= linear.arrays()
            if featurizer.inputs.sentence_vectors:
                vectors = np.array([featurizer.vectors.sentence(t.vectors) for t in self._texts])
                arrays |= fit_neighbours(vectors, self._labels, self._count, shares).arrays()
        return Ensemble(self._task, {**state, **fitted}, arrays)


def _held_out(ensemble: Ensemble | None, plan: TrainingPlan) -> tuple[Evidence, Array, Array]:
    """The evidence in each trial, its right label, and how much it counts."""
    if ensemble is None:
        return Evidence(*np.zeros((len(Evidence._fields), 0, 1))), np.zeros(0, int), np.zeros(0)
    material = plan.material
    trials = sorted(material.held.trials, key=lambda one: len(material.texts[one.example].tokens))
    texts = [material.texts[trial.example] for trial in trials]
    contexts = [_context(trial.situation) for trial in trials]
    parts = [
        ensemble.read(texts[at:][:_TRIALS_AT_ONCE], contexts[at:][:_TRIALS_AT_ONCE]).evidence
        for at in range(0, len(trials), _TRIALS_AT_ONCE)
    ]
    evidence = Evidence(*(np.concatenate(rows, dtype=float) for rows in zip(*parts, strict=True)))
    examples = [trial.example for trial in trials]
    # An example without history counts as it does in training. A story's turn counts once.
    blank = [context == Context() for context in contexts]
    shares = np.where(blank, material.shares[examples], [trial.weight for trial in trials])
    return evidence, plan.labels[examples], shares


def _context(now: Situation) -> Context:
    intents, domains = ({name: 1.0} if name else {} for name in (now.intent, now.domain))
    return Context(intents, domains, now.action, now.slot)
