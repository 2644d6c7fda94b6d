"""Converts a model of an earlier format, as it is loaded."""

from typing import Any

import numpy as np

from rasa_joint_slu.data.frames import Array
from rasa_joint_slu.models.linear import BIAS, LinearModel
from rasa_joint_slu.models.neighbours import linear_as_neighbours
from rasa_joint_slu.models.values import state_from_format_1

Stored = tuple[dict[str, Any], dict[str, Array]]

# Format 1 blended its parts by a rule of the message. These fixed values answer as well. The first
# are for a tagger of up to 3,000 examples, which is the kind that had a "second opinion".
_SMALL = {
    "weights": {"network": 0.65, "linear": 4.2, "encoder": 4.2, "context": 1.0},
    "calibration": {"slope": 0.45, "offset": 0.75},
}
_OTHER = {
    "weights": {"network": 0.8, "linear": 1.8, "encoder": 1.8, "context": 1.1},
    "calibration": {"slope": 0.55, "offset": 0.75},
}
_PAPER: dict[str, Any] = {"weights": {}, "calibration": None}
_NONE = -0.45


def upgraded(version: int, state: dict[str, Any], arrays: dict[str, Array]) -> Stored:
    # A featurizer's record has no network, and has not changed.
    return _from_format_1(state, arrays) if version == 1 and "reader" in state else (state, arrays)


def _from_format_1(state: dict[str, Any], arrays: dict[str, Array]) -> Stored:
    settings, names = state["settings"], state.pop("linear")
    small = settings.pop("second_opinion", False)
    del settings["network_weight"], settings["linear_weight"]
    state["ensemble"] = {
        "featurizer": state.pop("reader"),
        "linear": names,
        "prior": {"shares": dict.fromkeys(state["intent_domains"], 1.0)},
        **(_PAPER if names is None else _SMALL if small else _OTHER),
    }
    if names is not None:
        arrays |= _linear_parts(names, {**arrays, "idf": arrays.pop("rarity")})
    if "intents" in state:
        intents, settings["cuts"], state["encoder"] = state["intents"], False, False
        answering = state.pop("answering")
        state["intents"] = {"names": intents, "intents": intents, "answering": answering}
        state["entity_values"] = state_from_format_1(state.pop("spellings"))
    return state, arrays


def _linear_parts(names: list[str], arrays: dict[str, Array]) -> dict[str, Array]:
    """Format 1's linear model read the sentence vector too, and had no "none of these"."""
    old = LinearModel.from_arrays(names, arrays)
    weights = np.pad(old.weights, [(0, 0), (0, 1)])
    weights[-1, -1] = _NONE / BIAS
    dense = slice(len(names), len(weights) - 1)
    parts = LinearModel(names, old.idf, np.delete(weights, dense, axis=0)).arrays()
    return parts | linear_as_neighbours(weights[dense]) if len(weights[dense]) else parts
