"""Every use of Rasa's internals, as they are in 3.6.21. Check this file against a new Rasa."""

import logging
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache, wraps
from typing import Any

from rasa.core.http_interpreter import RasaNLUHttpInterpreter
from rasa.engine.constants import PLACEHOLDER_MESSAGE, PLACEHOLDER_TRACKER
from rasa.engine.graph import SchemaNode
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.runner.dask import DaskGraphRunner
from rasa.shared.core.domain import Domain

logger = logging.getLogger(__name__)

Nodes = Mapping[str, SchemaNode]
"""A graph's nodes by name, in the order of the pipeline."""
GraphEdit = Callable[[dict[str, SchemaNode], dict[str, SchemaNode]], None]
"""Changes the nodes for training and those for prediction, in place."""

IMPORTER_NODE = "finetuning_validator"
NLU_DATA_NODE = "nlu_training_data_provider"
_STORIES_NODE, _POLICIES_NODE = "story_graph_provider", "select_prediction"

# Rasa's validator knows components by their exact class, and advises adding others for the
# entities, roles, regexes, lookups and retrieval intents that the tagger reads itself.
_FALSE_ADVICE = (
    "You have defined training data (consisting of entity examples|with entities that have roles"
    "|with regexes|consisting of lookup tables, but your NLU configuration does not"
    "|with examples for training a response selector)"
)


def edit_graphs(edit: GraphEdit) -> None:
    """Run `edit` whenever the default recipe has laid out a bot's graphs.

    Rasa's plugin hooks will not do: in `rasa train nlu` they fire before any component has a node.
    """
    create = DefaultV1Recipe._create_predict_nodes

    @wraps(create)
    def create_and_edit(
        recipe: DefaultV1Recipe, config: Any, preprocessors: Any, train_nodes: dict[str, SchemaNode]
    ) -> dict[str, SchemaNode]:
        predict_nodes: dict[str, SchemaNode] = create(recipe, config, preprocessors, train_nodes)
        edit(train_nodes, predict_nodes)
        return predict_nodes

    DefaultV1Recipe._create_predict_nodes = create_and_edit


@cache
def skip_replanning(component: type) -> None:
    """Spare bots with this component two things that Rasa works out anew for every message.

    Dask plans the order of the nodes, and `Domain.is_empty` builds a domain to compare with.
    Together they take a quarter of a parse. The second is replaced for the whole process.
    """
    planned, nothing = DaskGraphRunner.run, Domain.empty().as_dict()

    @wraps(planned)
    def run(runner: DaskGraphRunner, inputs: Any = None, targets: Any = None) -> Any:
        nodes = runner._graph_schema.nodes
        is_prediction = targets and inputs and PLACEHOLDER_TRACKER in inputs
        if is_prediction and any(component in node.uses.__mro__ for node in nodes.values()):
            outputs = dict(inputs)
            return {name: _output(runner, name, outputs) for name in targets}
        return planned(runner, inputs, targets)

    DaskGraphRunner.run = run
    Domain.is_empty = lambda domain: domain.as_dict() == nothing


def _output(runner: DaskGraphRunner, name: str, outputs: dict[str, Any]) -> Any:
    """Run a node once, after those that it needs."""
    if name not in outputs:
        needs = runner._graph_schema.nodes[name].needs.values()
        given = [(one, _output(runner, one, outputs)) for one in needs]
        _, outputs[name] = runner._instantiated_nodes[name](*given)
    return outputs[name]


def silence_advice(silent: bool) -> None:
    """One process may train many pipelines. For those without the tagger, the advice is true."""
    warnings.filterwarnings("ignore", _FALSE_ADVICE, UserWarning)  # It moves to the front.
    if not silent:
        warnings.filters[:] = warnings.filters[1:]  # type: ignore[index]


@cache
def warn_of_remote_parsing(warning: str) -> None:
    """Log this once if the bot sends a message to an NLU server. No graph node hears of that."""
    parse = RasaNLUHttpInterpreter.parse
    warn_once = cache(lambda: logger.warning(warning))

    @wraps(parse)
    async def warn_and_parse(interpreter: RasaNLUHttpInterpreter, message: Any) -> Any:
        warn_once()
        return await parse(interpreter, message)

    RasaNLUHttpInterpreter.parse = warn_and_parse


def language_of(train_nodes: Nodes) -> str | None:
    language: str | None = train_nodes[NLU_DATA_NODE].config["language"]
    return language


def has_policies(nodes: Nodes) -> bool:
    return _STORIES_NODE in nodes or _POLICIES_NODE in nodes


def insert_before_policies(nodes: dict[str, SchemaNode], name: str, node: SchemaNode) -> None:
    """Put a node on the tracker's way to the policies. The pipeline's components bypass it."""
    for child in nodes.values():
        if child.needs.get("tracker") == PLACEHOLDER_TRACKER and "messages" not in child.needs:
            child.needs["tracker"] = name
    nodes[name] = replace(node, needs={"tracker": PLACEHOLDER_TRACKER})


def message_after(processor: Any, node: str, message: Any, tracker: Any) -> Any:
    """Run a loaded model's pipeline only as far as this node."""
    inputs = {PLACEHOLDER_MESSAGE: [message], PLACEHOLDER_TRACKER: tracker}
    return processor.graph_runner.run(inputs, [node])[node][0]


def preprocessors_of(node: SchemaNode, train_nodes: Nodes) -> Iterator[SchemaNode]:
    """The tokenizers and featurizers that a node's training data passes through."""
    while (name := node.needs["training_data"]) != NLU_DATA_NODE:
        yield (node := train_nodes[name])
