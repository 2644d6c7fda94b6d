"""Checks of a component's place in the pipeline, which Rasa makes for its own only."""

import logging
from collections.abc import Mapping, Sequence

from rasa.engine.graph import SchemaNode
from rasa.nlu.classifiers.classifier import IntentClassifier
from rasa.nlu.extractors.regex_entity_extractor import RegexEntityExtractor
from rasa.nlu.selectors.response_selector import ResponseSelector
from rasa.shared.exceptions import InvalidConfigException

from rasa_joint_slu.components.options import suggestion
from rasa_joint_slu.models.bot import Bot

logger = logging.getLogger(__name__)

Nodes = Mapping[str, SchemaNode]
"""A graph's nodes by name, in the order of the pipeline."""


def refuse_later_classifiers(nodes: Nodes, name: str) -> None:
    for node in _after(nodes, name):
        if (
            issubclass(node.uses, IntentClassifier)
            and (node.fn == "train" or node.resource)  # A fallback learns nothing, and may follow.
            and not issubclass(node.uses, ResponseSelector)
            and node.config.get("intent_classification") is not False
        ):
            title = nodes[name].uses.__name__
            raise InvalidConfigException(
                f"{node.uses.__name__} stands after {title} in the pipeline, and would replace "
                f"the intent that agrees with the domain. Move {title} after it in config.yml."
            )


def refuse_unknown_featurizers(nodes: Nodes, name: str, wanted: Sequence[str]) -> None:
    """A featurizer goes by its `alias` or else by its node's name."""
    earlier = list(nodes)[: list(nodes).index(name)]
    known = [nodes[one].config.get("alias") or one for one in earlier]
    for alias in wanted:
        if alias not in known:
            title = nodes[name].uses.__name__
            raise InvalidConfigException(
                f"The option `featurizers` of {title} names '{alias}', and no featurizer before "
                f"it has that alias. {suggestion(alias, known)}Write `alias: {alias}` under a "
                f"featurizer that stands before {title}, or take the name out."
            )


def warn_of_second_copies(nodes: Nodes, name: str, bot: Bot) -> None:
    learnt = {entity.type for example in bot.examples for entity in example.entities}
    both = learnt & {*bot.glossary.lookups, *bot.glossary.regexes}
    if both and any(issubclass(node.uses, RegexEntityExtractor) for node in _after(nodes, name)):
        title = nodes[name].uses.__name__
        logger.warning(
            f"RegexEntityExtractor stands after {title}, and will add a second copy of each "
            f"{', '.join(sorted(both))}. Move it before {title}, or delete it."
        )


def _after(nodes: Nodes, name: str) -> list[SchemaNode]:
    return list(nodes.values())[list(nodes).index(name) + 1 :]
