"""Fits the ensemble's weights, its temperature and its calibration to held-out evidence."""

from collections.abc import Callable, Mapping
from typing import TypeVar

import numpy as np
from scipy.optimize import minimize

from rasa_joint_slu.data.frames import Array
from rasa_joint_slu.models.calibration import Calibration, lead_of
from rasa_joint_slu.models.evidence import Evidence, Weights, softmax

Fitted = TypeVar("Fitted")

# Where each value stands without held-out data, and how far a bot's own is expected to lie from
# there. History has to prove its worth, so its weight grows with the number of dialogues.
_WEIGHTS = {
    "network": (0.6, 0.12),
    "linear": (4.2, 0.7),
    "encoder": (6.0, 2.0),
    "temperature": (0.85, 0.06),
    "prior": (1.25, 0.15),
    "context": (0.2, 0.1),
}
# With sentence vectors, the network reads what the encoder's own evidence has said already.
_BESIDE_ENCODER = {"network": (0.4, 0.08)}
_CALIBRATION = {"slope": (0.39, 0.045), "offset": (0.45, 0.25)}
# No value lies further than this many times what is expected, nor does a weight fall below 0.
_FURTHEST = 10
_NEVER_CERTAIN = 1e-4


def fit_weights(evidence: Evidence, labels: Array, shares: Array, vectors: bool = False) -> Weights:
    """`shares` is how much each row of the evidence counts."""

    def likelihoods(weights: Weights) -> Array:
        right: Array = softmax(weights.scores(evidence))[np.arange(len(labels)), labels]
        return right

    expected = _WEIGHTS | _BESIDE_ENCODER if vectors else _WEIGHTS
    return _likeliest(Weights, expected, likelihoods, shares, least=0)


def fit_calibration(scores: Array, labels: Array, shares: Array) -> Calibration:
    leads = list(map(lead_of, scores))
    right = np.array([lead.best for lead in leads]) == labels

    def likelihoods(calibration: Calibration) -> Array:
        sure = np.array(list(map(calibration.confidence, leads)))
        return np.where(right, sure, 1 - sure)

    return _likeliest(Calibration, _CALIBRATION, likelihoods, shares, least=-np.inf)


def _likeliest(
    make: Callable[..., Fitted],
    expected: Mapping[str, tuple[float, float]],
    likelihoods: Callable[[Fitted], Array],
    shares: Array,
    least: float,
) -> Fitted:
    """The maximum a posteriori, with a normal prior on each value."""
    start, spread = np.array(list(expected.values())).T

    def at(steps: Array) -> Fitted:
        return make(**dict(zip(expected, (start + spread * steps).tolist(), strict=True)))

    def loss(steps: Array) -> float:
        return float(steps @ steps / 2 - shares @ np.log(likelihoods(at(steps)) + _NEVER_CERTAIN))

    bounds = [(max(lowest, -_FURTHEST), _FURTHEST) for lowest in (least - start) / spread]
    options = {"ftol": 1e-4, "eps": 1e-3}
    return at(minimize(loss, 0 * start, method="L-BFGS-B", bounds=bounds, options=options).x)
