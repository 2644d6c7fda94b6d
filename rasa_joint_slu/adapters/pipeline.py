"""Checks of a component's place in the pipeline, which Rasa makes for its own only."""

import logging
from collections.abc import Collection, Sequence

from rasa.core.policies.ted_policy import TEDPolicy
from rasa.core.policies.unexpected_intent_policy import UnexpecTEDIntentPolicy
from rasa.engine.graph import SchemaNode
from rasa.nlu.classifiers.classifier import IntentClassifier
from rasa.nlu.extractors.regex_entity_extractor import RegexEntityExtractor
from rasa.nlu.featurizers.featurizer import Featurizer
from rasa.nlu.selectors.response_selector import ResponseSelector
from rasa.nlu.tokenizers.tokenizer import Tokenizer
from rasa.shared.core.events import UserUttered
from rasa.shared.core.training_data.structures import RuleStep, StoryGraph
from rasa.shared.exceptions import InvalidConfigException

from rasa_joint_slu.adapters.compat import Nodes
from rasa_joint_slu.adapters.options import suggestion
from rasa_joint_slu.data.dataset import Dataset

logger = logging.getLogger(__name__)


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


def warn_of_second_copies(nodes: Nodes, name: str, bot: Dataset) -> None:
    learnt = {entity.type for example in bot.examples for entity in example.entities}
    both = learnt & {*bot.glossary.lookups, *bot.glossary.regexes}
    if both and any(issubclass(node.uses, RegexEntityExtractor) for node in _after(nodes, name)):
        title = nodes[name].uses.__name__
        logger.warning(
            f"RegexEntityExtractor stands after {title}, and will add a second copy of each "
            f"{', '.join(sorted(both))}. Move it before {title}, or delete it."
        )


def refuse_unreadable_steps(nodes: Nodes, stories: StoryGraph) -> None:
    """`TEDPolicy` reads a step without an intent through Rasa's own tokens and features."""
    classes = {node.uses for node in nodes.values()}
    readers = {one for one in classes if issubclass(one, TEDPolicy)} - {UnexpecTEDIntentPolicy}
    equipped = all(
        any(issubclass(one, kind) for one in classes) for kind in (Tokenizer, Featurizer)
    )
    for block in stories.story_steps if readers and not equipped else ():
        for event in () if isinstance(block, RuleStep) else block.events:
            if isinstance(event, UserUttered) and not event.intent_name:
                raise InvalidConfigException(
                    f"The story '{block.block_name}' in {block.source_name} has a step with "
                    "`user:` text and no `intent:`. TEDPolicy reads such text with a tokenizer and "
                    "a featurizer. Give the step an `intent:`, or start the pipeline in config.yml "
                    "with WhitespaceTokenizer and CountVectorsFeaturizer."
                )


def left_to_selectors(nodes: Nodes, retrieval_intents: Collection[str]) -> tuple[str, ...]:
    """A `ResponseSelector` that names no retrieval intent takes them all."""
    selectors = (node for node in nodes.values() if issubclass(node.uses, ResponseSelector))
    named = {node.config.get("retrieval_intent") for node in selectors}
    return tuple(sorted(name for name in retrieval_intents if name in named or not all(named)))


def _after(nodes: Nodes, name: str) -> list[SchemaNode]:
    return list(nodes.values())[list(nodes).index(name) + 1 :]
