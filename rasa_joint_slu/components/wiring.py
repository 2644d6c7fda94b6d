"""Adds the nodes that the networks depend on to Rasa's graphs."""

from dataclasses import replace
from typing import Any

from rasa.engine.graph import SchemaNode
from rasa.nlu.extractors.entity_synonyms import EntitySynonymMapper
from rasa.nlu.featurizers.dense_featurizer.dense_featurizer import DenseFeaturizer

from rasa_joint_slu.adapters import compat, pretrained
from rasa_joint_slu.components.script_provider import ScriptProvider
from rasa_joint_slu.components.turn_completer import TurnCompleter
from rasa_joint_slu.components.value_keeper import ValueKeeper

_NODE = "joint_slu_script_provider"
_EXAMPLES_NODE = "joint_slu_example_provider"


def wire(train_nodes: dict[str, SchemaNode], predict_nodes: dict[str, SchemaNode]) -> None:
    readers = {
        name: node
        for name, node in train_nodes.items()
        if node.fn == "train" and getattr(node.uses, "reads_dialogues", False)
    }
    compat.silence_advice(any(node.uses.replaces_diet for node in readers.values()))
    if not readers:
        return
    for name, node in readers.items():
        node.uses.check_order(train_nodes, name)
    slots = [node.config.get("domain_slot") for node in readers.values()]
    config = {"domain_slots": [slot for slot in slots if slot and isinstance(slot, str)]}
    _wire_training(train_nodes, readers, config)
    _wire_prediction(predict_nodes, config)


def _wire_training(
    train_nodes: dict[str, SchemaNode], readers: compat.Nodes, config: dict[str, Any]
) -> None:
    train_nodes[_NODE] = SchemaNode(
        needs={"importer": compat.IMPORTER_NODE},
        uses=ScriptProvider,
        constructor_name="create",
        fn="provide",
        config=config,
        is_input=True,
    )
    train_nodes[_EXAMPLES_NODE] = replace(
        train_nodes[_NODE], needs={"data": compat.NLU_DATA_NODE}, fn="provide_examples"
    )
    with_encoder = None
    for name, node in readers.items():
        if node.config.get(pretrained.OPTION):
            with_encoder = name
        elif with_encoder and not node.uses.replaces_diet:
            node.needs["tagger"] = with_encoder
        node.needs["dialogues"] = _NODE
        if not any(map(_matters, compat.preprocessors_of(node, train_nodes))):
            node.needs["training_data"] = _EXAMPLES_NODE


def _wire_prediction(nodes: dict[str, SchemaNode], config: dict[str, Any]) -> None:
    if mappers := [name for name, node in nodes.items() if node.uses is EntitySynonymMapper]:
        nodes[mappers[-1]] = replace(nodes[mappers[-1]], uses=ValueKeeper)
    if compat.has_policies(nodes):
        completer = SchemaNode({}, TurnCompleter, "create", "complete", config, eager=True)
        compat.insert_before_policies(nodes, "joint_slu_turn_completer", completer)


def _matters(preprocessor: SchemaNode) -> bool:
    """The networks read nothing of what Rasa's own tokenizers and sparse featurizers add."""
    uses = preprocessor.uses
    return issubclass(uses, DenseFeaturizer) or not uses.__module__.startswith("rasa.")
