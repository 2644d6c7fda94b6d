"""What it takes to stand where `DIETClassifier` stood."""

import logging
import warnings
from collections.abc import Collection, Mapping
from typing import Any

from rasa.nlu.classifiers.diet_classifier import DIETClassifier

logger = logging.getLogger(__name__)

DIET_OPTIONS = {*DIETClassifier.get_default_config(), "weight_sparsity"}

# Rasa's validator knows extractors by their exact class, and advises adding DIET or a featurizer
# for the entities, roles, regexes and lookups that the tagger reads itself.
_FALSE_ADVICE = (
    "You have defined training data (consisting of entity examples|with entities that have roles"
    "|with regexes|consisting of lookup tables, but your NLU configuration does not)"
)


def silence_false_advice() -> None:
    warnings.filterwarnings("ignore", _FALSE_ADVICE, UserWarning)


def warn_of_ignored(config: Mapping[str, Any], own: Collection[str]) -> None:
    if ignored := sorted(DIET_OPTIONS.intersection(config).difference(own)):
        logger.warning(
            f"JointTagger ignores these options of DIETClassifier, which you can delete from "
            f"config.yml: {', '.join(ignored)}."
        )
