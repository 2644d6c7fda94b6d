"""Adds the script provider to Rasa's training graph, and feeds the networks from it."""

from collections.abc import Mapping
from dataclasses import replace

import pluggy
from rasa.engine.graph import SchemaNode
from rasa.nlu.featurizers.dense_featurizer.dense_featurizer import DenseFeaturizer
from rasa.plugin import plugin_manager

from rasa_joint_slu.components.script_provider import ScriptProvider

_NODE = "joint_slu_script_provider"
_EXAMPLES_NODE = "joint_slu_example_provider"
_RASAS_NODE = "nlu_training_data_provider"


class _Wiring:
    """Adds the provider where there are stories. `rasa train nlu` must work without it."""

    @pluggy.HookimplMarker("rasa")
    def modify_default_recipe_graph_train_nodes(self, train_nodes: dict[str, SchemaNode]) -> None:
        readers = []
        for name, node in train_nodes.items():
            if node.fn == "train" and getattr(node.uses, "reads_script", False):
                node.uses.check_order(train_nodes, name)
                readers.append(node)
        if not readers:
            return
        slots = [node.config.get("domain_slot") for node in readers]
        train_nodes[_NODE] = SchemaNode(
            needs={"importer": "finetuning_validator"},
            uses=ScriptProvider,
            constructor_name="create",
            fn="provide",
            config={"domain_slots": [slot for slot in slots if slot and isinstance(slot, str)]},
            is_input=True,
        )
        train_nodes[_EXAMPLES_NODE] = replace(
            train_nodes[_NODE], needs={"data": _RASAS_NODE}, fn="provide_examples"
        )
        for node in readers:
            node.needs["script"] = _NODE
            if _needs_no_preprocessing(node, train_nodes):
                node.needs["training_data"] = _EXAMPLES_NODE


def _needs_no_preprocessing(node: SchemaNode, nodes: Mapping[str, SchemaNode]) -> bool:
    """The networks read nothing of what Rasa's own tokenizers and sparse featurizers add."""
    while (name := node.needs["training_data"]) != _RASAS_NODE:
        node = nodes[name]
        if issubclass(node.uses, DenseFeaturizer) or not node.uses.__module__.startswith("rasa."):
            return False
    return True


def wire_into_training() -> None:
    if not plugin_manager().has_plugin(_NODE):
        plugin_manager().register(_Wiring(), _NODE)
