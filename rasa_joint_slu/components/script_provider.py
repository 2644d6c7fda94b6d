"""The graph node that hands stories, rules and forms to the networks.

Rasa's own providers will not do: one changes with every edited response, which would retrain the
networks, and the other drops the forms' slots.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import pluggy
from rasa.engine.graph import ExecutionContext, GraphComponent, SchemaNode
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.nlu.featurizers.dense_featurizer.dense_featurizer import DenseFeaturizer
from rasa.plugin import plugin_manager
from rasa.shared.core import events
from rasa.shared.core.constants import ACTION_LISTEN_NAME, RULE_SNIPPET_ACTION_NAME
from rasa.shared.core.domain import Domain
from rasa.shared.core.slot_mappings import SlotMapping
from rasa.shared.core.training_data.structures import STORY_START, Checkpoint, StoryGraph, StoryStep
from rasa.shared.exceptions import InvalidConfigException
from rasa.shared.importers.importer import TrainingDataImporter
from rasa.shared.nlu.constants import ENTITIES, INTENT, INTENT_RESPONSE_KEY, METADATA, TEXT
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

from rasa_joint_slu.components.options import suggestion
from rasa_joint_slu.context.script import Did, Loop, Passage, Question, Said, Script, Wanted

_NODE = "joint_slu_script_provider"
_EXAMPLES_NODE = "joint_slu_example_provider"
_RASAS_NODE = "nlu_training_data_provider"


class ScriptProvider(GraphComponent):
    def __init__(self, domain_slots: list[str]) -> None:
        self._domain_slots = domain_slots

    @classmethod
    def create(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "ScriptProvider":
        return cls(config["domain_slots"])

    def provide(self, importer: TrainingDataImporter) -> Script:
        domain = importer.get_domain()
        slots = [slot.name for slot in domain.slots]
        for name in self._domain_slots:
            if name not in slots:
                raise InvalidConfigException(
                    f"`domain_slot` is '{name}', and the bot has no such slot. "
                    f"{suggestion(name, slots)}Add it under `slots:` in domain.yml, with "
                    "`type: categorical`, the domains as `values` and `mappings: [{type: custom}]`."
                )
        return read_script(importer.get_stories(), domain)

    def provide_examples(self, data: TrainingData) -> TrainingData:
        """The NLU data without its responses: those of retrieval intents, and any in `data/`."""
        keys = (TEXT, INTENT, INTENT_RESPONSE_KEY, ENTITIES, METADATA)
        examples = [
            Message({key: one.data[key] for key in keys if key in one.data})
            for one in data.intent_examples
        ]
        return TrainingData(examples, data.entity_synonyms, data.regex_features, data.lookup_tables)


def read_script(stories: StoryGraph, domain: Domain) -> Script:
    # Rasa makes up names for the checkpoints of an `or`. Numbers keep the fingerprint stable.
    numbers: dict[str, int] = {}

    def numbered(checkpoints: Sequence[Checkpoint]) -> tuple[int, ...]:
        names = (one.name for one in checkpoints if one.name != STORY_START)
        return tuple(sorted(numbers.setdefault(name, len(numbers)) for name in names))

    passages = [
        Passage(tuple(_steps(one)), numbered(one.start_checkpoints), numbered(one.end_checkpoints))
        for one in stories.story_steps
    ]
    questions = (
        _question(domain, form, slot)
        for form in sorted(domain.form_names)
        for slot in domain.required_slots_for_form(form)
    )
    return Script(tuple(passages), tuple(questions))


def _steps(block: StoryStep) -> Iterator[Said | Did | Loop]:
    for event in block.events:
        if isinstance(event, events.UserUttered):
            types = frozenset(entity["entity"] for entity in event.entities if entity.get("entity"))
            yield Said(event.intent_name, event.text, types)
        elif isinstance(event, events.ActiveLoop):
            yield Loop(event.name)
        elif isinstance(event, events.ActionExecuted) and event.action_name != ACTION_LISTEN_NAME:
            name = event.action_name or event.action_text
            yield Did(None if name == RULE_SNIPPET_ACTION_NAME else name)


def _question(domain: Domain, form: str, slot: str) -> Question:
    every = (mapping for one in domain.slots if one.name == slot for mapping in one.mappings)
    mappings = [mapping for mapping in every if _applies(mapping, form, slot)]
    by_entity = [one for one in mappings if one["type"] in ("from_entity", "custom")]
    by_text = [one for one in mappings if one["type"] == "from_text"]
    by_intent = [one for one in mappings if one["type"] == "from_intent"]
    # A `from_text` that names no intent favours none, so that "stop" stays a way out.
    intents = _named(by_intent + by_text, "intent")
    limited = all(one.get("intent") for one in by_entity)
    blocked = _named(by_entity + by_text, "not_intent")
    refused = {
        intent for intent in blocked if all(_refuses(one, intent) for one in by_entity + by_text)
    }
    refused |= _named([domain.forms[form]], "ignored_intents")
    return Question(
        form,
        slot,
        tuple(dict.fromkeys(_wanted(one, slot) for one in by_entity)),
        tuple(sorted(intents)),
        tuple(sorted(_named(by_entity, "intent"))) if limited else (),
        # As in Rasa, an intent that a mapping names gets through, whatever else blocks it.
        tuple(sorted(refused - intents - _named(by_entity, "intent"))),
    )


def _wanted(mapping: Mapping[str, Any], slot: str) -> Wanted:
    """What a `custom` mapping reads is unknown. Most often it is an entity named like the slot."""
    if mapping["type"] == "custom":
        return Wanted(slot)
    role, group = (None if mapping.get(k) is None else str(mapping[k]) for k in ("role", "group"))
    return Wanted(mapping["entity"], role, group)


def _named(mappings: Sequence[Mapping[str, Any]], key: str) -> set[str]:
    return {name for mapping in mappings for name in SlotMapping.to_list(mapping.get(key))}


def _refuses(mapping: Mapping[str, Any], intent: str) -> bool:
    return bool(mapping.get("intent")) or intent in _named([mapping], "not_intent")


def _applies(mapping: Mapping[str, Any], form: str, slot: str) -> bool:
    conditions = mapping.get("conditions")
    return not conditions or any(
        one.get("active_loop") == form and one.get("requested_slot") in (None, slot)
        for one in conditions
    )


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
