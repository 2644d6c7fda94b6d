"""How the words, the prior and the learnt context add up, and become confidences."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from rasa_joint_slu.models.calibration import Calibration
from rasa_joint_slu.models.evidence import Evidence, Weights, softmax
from rasa_joint_slu.models.neighbours import Neighbours, linear_as_neighbours

WEIGHTS = Weights(network=0.6, linear=4, encoder=6, temperature=0.9, prior=1, context=0.3)
CALIBRATION = Calibration(slope=0.38, offset=0.45)


def evidence(familiarity=1.0, asked=0.0, **rows):
    size = len(next(iter(rows.values())))
    found = {name: np.array([rows.get(name, [0.0] * size)]) for name in Evidence._fields}
    return Evidence(
        **found | {"familiarity": np.array([[familiarity]]), "asked": np.array([[asked]])}
    )


@pytest.mark.parametrize("source", ["network", "linear", "encoder", "prior", "context"])
def test_each_source_decides_alone_and_can_be_switched_off(source):
    found = evidence(**{source: [0.0, 1.0, 0.0]})
    assert WEIGHTS.scores(found).argmax() == 1
    assert not replace(WEIGHTS, **{source: 0}).scores(found).any()


def test_the_prior_settles_a_doubt_and_never_outvotes_clear_words():
    prior = [-4.0, 4.0, 0.0]
    assert WEIGHTS.scores(evidence(linear=[0.2, 0.0, -1.0], prior=prior)).argmax() == 1
    assert WEIGHTS.scores(evidence(linear=[0.6, -0.4, -1.0], prior=prior)).argmax() == 0


def test_unfamiliar_words_leave_the_decision_to_the_prior_at_a_question_alone():
    rows = {"linear": [0.6, -0.4, -1.0], "prior": [-1.0, 2.0, 0.0]}
    assert WEIGHTS.scores(evidence(0.05, asked=1, **rows)).argmax() == 1
    assert WEIGHTS.scores(evidence(0.05, **rows)).argmax() == 2


def test_a_tie_is_an_even_chance_however_far_it_leads_the_rest():
    shares = CALIBRATION.probabilities(np.array([30.0, 30.0, *[0.0] * 20]))
    assert shares[:2] == pytest.approx([0.5, 0.5], abs=1e-4)


def test_an_answer_is_no_surer_than_its_share_among_its_intents_answers():
    scores = np.array([20.0, 19.5, 0.0, 0.0])
    shares = CALIBRATION.probabilities(scores, {0: [0, 1], 1: [0, 1]})
    assert shares[0] == pytest.approx(softmax(scores[:2])[0])
    assert shares[0] < CALIBRATION.probabilities(scores)[0]


def test_text_that_reads_as_none_of_these_has_a_low_confidence():
    assert CALIBRATION.probabilities(np.array([2.0, 0.0, 0.0, 8.0]))[:-1].max() < 0.3


@seed(1)
@settings(max_examples=200, deadline=None, database=None)
@given(st.lists(st.floats(-60, 60), min_size=2, max_size=12).map(np.array))
def test_confidences_are_a_distribution_in_the_order_of_the_scores(scores):
    shares = CALIBRATION.probabilities(scores)
    assert shares.min() >= 0
    assert shares.sum() == pytest.approx(1)
    assert (np.diff(shares[np.argsort(-scores[:-1], kind="stable")]) <= 1e-12).all()


def test_a_linear_model_of_vectors_is_kept_as_neighbours():
    random = np.random.default_rng(0)
    weights, vectors = random.normal(size=(16, 4)), 1.5 * softmax(random.normal(size=(5, 16)))
    found = Neighbours.from_arrays(linear_as_neighbours(weights)).scores(vectors)
    np.testing.assert_allclose(found, vectors @ weights, atol=2e-3)
