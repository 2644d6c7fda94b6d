"""The options that `DIETClassifier` leaves behind in config.yml."""

import logging
from collections.abc import Collection, Mapping
from typing import Any

from rasa.nlu.classifiers.diet_classifier import DIETClassifier

from rasa_joint_slu.models.values import CommaRule

logger = logging.getLogger(__name__)

_DEFAULTS = DIETClassifier.get_default_config()
DIET_OPTIONS = {*_DEFAULTS, "weight_sparsity"}

_CONFIDENCE = "Its confidences are probabilities, so check the thresholds of FallbackClassifier."
# The others shape DIET's network and its training. These decide what its answers mean.
_DIFFERENCES = {
    "BILOU_flag": "It learns from your annotations where one entity ends and the next begins.",
    "loss_type": _CONFIDENCE,
    "model_confidence": _CONFIDENCE,
    "similarity_type": _CONFIDENCE,
}


def warn_of_ignored(config: Mapping[str, Any], own: Collection[str]) -> None:
    ignored = sorted(DIET_OPTIONS.intersection(config).difference(own))
    missed = [name for name in ignored if name in _DIFFERENCES and config[name] != _DEFAULTS[name]]
    for name in missed:
        logger.warning(
            f"JointTagger has nothing like DIETClassifier's `{name}: {config[name]}`, and may "
            f"answer differently. {_DIFFERENCES[name]}"
        )
    if idle := [name for name in ignored if name not in missed]:
        logger.warning(
            f"JointTagger ignores these options of DIETClassifier, which you can delete from "
            f"config.yml: {', '.join(idle)}."
        )


def comma_rule(option: bool | Mapping[str, bool] | None) -> CommaRule:
    """`split_entities_by_comma`. As in DIET, a mapping splits the types that it does not name."""
    return lambda kind: option.get(kind, True) if isinstance(option, Mapping) else option
