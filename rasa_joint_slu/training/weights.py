"""Fits the ensemble's weights, its temperature and its calibration to held-out evidence."""

from collections.abc import Callable, Mapping
from typing import TypeVar

import numpy as np
from scipy.optimize import minimize

from rasa_joint_slu.data.frames import Array
from rasa_joint_slu.models.calibration import Calibration, lead_of
from rasa_joint_slu.models.evidence import Evidence, Weights, softmax

Fitted = TypeVar("Fitted")

Expected = Mapping[str, tuple[float, float]]
"""Where each value stands without held-out data, and how far a bot's own may lie from there."""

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
# With many dialogues, the network has learnt what the others would say a second time. Held-out
# turns understate that, as they meet a half-trained network and never a misread history.
_WITH_DIALOGUES = {"network": 1.0, "linear": 1.0, "encoder": 1.5, "prior": 0.1, "context": 0.9}
_WITH_DIALOGUES |= {"temperature": 1.0, "slope": 0.65}
# At this many turns in the stories, the values stand halfway to those.
_HALFWAY = 1500
# No value lies further than this many times what is expected, nor does a weight fall below 0.
_FURTHEST = 10
_NEVER_CERTAIN = 1e-4


def expected_values(turns: int = 0, vectors: bool = False) -> Expected:
    """For a bot with so many turns in its stories, and with sentence vectors or without."""
    way = turns**2 / (turns**2 + _HALFWAY**2)
    small = _WEIGHTS | _CALIBRATION | (_BESIDE_ENCODER if vectors else {})
    return {
        name: (start + way * (_WITH_DIALOGUES.get(name, start) - start), spread)
        for name, (start, spread) in small.items()
    }


def fit_weights(evidence: Evidence, labels: Array, shares: Array, expected: Expected) -> Weights:
    """`shares` is how much each row of the evidence counts."""

    def likelihoods(weights: Weights) -> Array:
        right: Array = softmax(weights.scores(evidence))[np.arange(len(labels)), labels]
        return right

    return _likeliest(Weights, expected, likelihoods, shares, least=0)


def fit_calibration(scores: Array, labels: Array, shares: Array, expected: Expected) -> Calibration:
    leads = list(map(lead_of, scores))
    right = np.array([lead.best for lead in leads]) == labels

    def likelihoods(calibration: Calibration) -> Array:
        sure = np.array(list(map(calibration.confidence, leads)))
        return np.where(right, sure, 1 - sure)

    return _likeliest(Calibration, expected, likelihoods, shares, least=-np.inf)


def _likeliest(
    make: type[Fitted],
    expected: Expected,
    likelihoods: Callable[[Fitted], Array],
    shares: Array,
    least: float,
) -> Fitted:
    """The maximum a posteriori, with a normal prior on each value."""
    names = list(make.__annotations__)
    start, spread = np.array([expected[name] for name in names]).T

    def at(steps: Array) -> Fitted:
        return make(**dict(zip(names, (start + spread * steps).tolist(), strict=True)))

    def loss(steps: Array) -> float:
        return float(steps @ steps / 2 - shares @ np.log(likelihoods(at(steps)) + _NEVER_CERTAIN))

    bounds = [(max(lowest, -_FURTHEST), _FURTHEST) for lowest in (least - start) / spread]
    options = {"ftol": 1e-4, "eps": 1e-3}
    return at(minimize(loss, 0 * start, method="L-BFGS-B", bounds=bounds, options=options).x)
