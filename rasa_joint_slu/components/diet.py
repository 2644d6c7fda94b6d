"""What it takes to stand where `DIETClassifier` stood."""

import logging
import warnings
from collections.abc import Collection, Mapping
from typing import Any

import pluggy
from rasa.nlu.classifiers.diet_classifier import DIETClassifier
from rasa.plugin import plugin_manager

logger = logging.getLogger(__name__)

DIET_OPTIONS = {*DIETClassifier.get_default_config(), "weight_sparsity"}

# Rasa's validator knows extractors by their exact class, and advises adding DIET or a featurizer
# for the entities, roles, regexes and lookups that the tagger reads itself.
_FALSE_ADVICE = (
    "You have defined training data (consisting of entity examples|with entities that have roles"
    "|with regexes|consisting of lookup tables, but your NLU configuration does not)"
)


class _Advice:
    """One process may train many pipelines. For those without the tagger, the advice is true."""

    @pluggy.HookimplMarker("rasa")
    def modify_default_recipe_graph_train_nodes(self, train_config: Mapping[str, Any]) -> None:
        # When Rasa calls again, for the policies, it has taken the names out.
        if names := [one["name"] for one in train_config.get("pipeline") or () if "name" in one]:
            false = any(name.endswith("JointTagger") for name in names)
            warnings.filterwarnings("ignore" if false else "default", _FALSE_ADVICE, UserWarning)


def silence_false_advice() -> None:
    """For the pipeline that imports the tagger, whose hook has been called, and for later ones."""
    warnings.filterwarnings("ignore", _FALSE_ADVICE, UserWarning)
    plugin_manager().register(_Advice())


def warn_of_ignored(config: Mapping[str, Any], own: Collection[str]) -> None:
    if ignored := sorted(DIET_OPTIONS.intersection(config).difference(own)):
        logger.warning(
            f"JointTagger ignores these options of DIETClassifier, which you can delete from "
            f"config.yml: {', '.join(ignored)}."
        )
