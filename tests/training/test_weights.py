"""The weights follow a bot's held-out data, as far as there is any."""

from random import Random

import numpy as np
import pytest

from rasa_joint_slu.data.frames import Example
from rasa_joint_slu.data.stories import Situation, Turn, UserStep
from rasa_joint_slu.models.evidence import Evidence
from rasa_joint_slu.training.held_out import hold_out
from rasa_joint_slu.training.weights import expected_values, fit_calibration, fit_weights


def trials(count, telling):
    """The `telling` source knows most labels, and the others guess."""
    random = np.random.default_rng(0)
    labels = random.integers(5, size=count)
    scales = {"network": 2, "linear": 0.4, "encoder": 0.2, "prior": 0.3, "context": 2}
    rows = {name: scale * random.normal(size=(count, 6)) for name, scale in scales.items()}
    rows[telling][np.arange(count), labels] += 3 * scales[telling]
    return (
        Evidence(**rows, familiarity=np.ones((count, 1)), asked=np.ones((count, 1))),
        labels,
        np.ones(count),
        expected_values(),
    )


def test_the_source_that_is_right_gains_weight():
    by_network, by_linear = (fit_weights(*trials(300, name)) for name in ("network", "linear"))
    assert by_network.network > 2 * by_linear.network
    assert by_linear.linear > 2 * by_network.linear


def test_learnt_context_counts_for_more_with_more_dialogues():
    none, few, many = (fit_weights(*trials(n, "context")).context for n in (0, 3, 300))
    assert none < few < many
    assert many > 2 * none


def test_with_thousands_of_turns_learnt_context_takes_the_priors_place():
    few, many = (fit_weights(*trials(0, "context")[:3], expected_values(n)) for n in (200, 8000))
    assert few.prior > 4 * few.context
    assert many.context > 4 * many.prior


def test_confidence_falls_where_held_out_answers_are_wrong():
    scores, shares = np.tile([6.0, 0, 0, -2], (200, 1)), np.ones(200)
    right, mixed = (
        fit_calibration(scores, np.arange(200) % n, shares, expected_values()) for n in (1, 2)
    )
    assert mixed.probabilities(scores[0])[0] < 0.7 < right.probabilities(scores[0])[0]


@pytest.mark.parametrize(("each", "held"), [(1, 0), (3, 0), (10, 2), (15, 3)])
def test_an_intent_keeps_most_of_its_examples_and_a_small_one_all(each, held):
    examples = [Example(f"text {n}", intent) for intent in "ab" for n in range(each)]
    assert len(hold_out(examples, [], 0.2, Random(1)).examples) == 2 * held


def test_a_held_out_storys_texts_are_held_out_and_tried_in_their_situation():
    examples = [Example(f"text {n}", "a") for n in range(10)]
    turns = [Turn(Situation(action=f"{n}"), UserStep("a", f"text {n}"), n) for n in range(10)]
    held = hold_out(examples, turns, 0.2, Random(1))
    assert held.examples == held.passages
    tried = {(one.example, one.situation.action) for one in held.trials if one.situation.action}
    assert tried == {(n, f"{n}") for n in held.passages}
