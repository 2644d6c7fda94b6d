"""The graph node that hands stories, rules and forms to the networks.

Rasa's own providers will not do: one changes with every edited response, which would retrain the
networks, and the other drops the forms' slots.
"""

from collections.abc import Iterator, Mapping
from typing import Any

import pluggy
from rasa.engine.graph import ExecutionContext, GraphComponent, SchemaNode
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.plugin import plugin_manager
from rasa.shared.core import events
from rasa.shared.core.constants import ACTION_LISTEN_NAME, RULE_SNIPPET_ACTION_NAME
from rasa.shared.core.domain import Domain
from rasa.shared.core.slot_mappings import SlotMapping
from rasa.shared.core.training_data.structures import STORY_START, StoryGraph, StoryStep
from rasa.shared.exceptions import InvalidConfigException
from rasa.shared.importers.importer import TrainingDataImporter

from rasa_joint_slu.context.script import Did, Loop, Passage, Question, Said, Script, Wanted

_NODE = "joint_slu_script_provider"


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
        for name in self._domain_slots:
            if name not in {slot.name for slot in domain.slots}:
                raise InvalidConfigException(
                    f"`domain_slot` is '{name}', and the bot has no such slot. Add it under "
                    "`slots:` in domain.yml, with `type: text` and `mappings: [{type: custom}]`."
                )
        return read_script(importer.get_stories(), domain)


def read_script(stories: StoryGraph, domain: Domain) -> Script:
    # Rasa makes up names for the checkpoints of an `or`. Numbers keep the fingerprint stable.
    numbers: dict[str, int] = {}
    passages = []
    for block in stories.story_steps:
        starts, ends = (
            tuple(
                numbers.setdefault(one.name, len(numbers))
                for one in found
                if one.name != STORY_START
            )
            for found in (block.start_checkpoints, block.end_checkpoints)
        )
        passages.append(Passage(tuple(_steps(block)), starts, ends))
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
    entities, intents, entity_intents = [], set(), set()
    refused = set(SlotMapping.to_list(domain.forms[form].get("ignored_intents")))
    mappings = [mapping for one in domain.slots if one.name == slot for mapping in one.mappings]
    for mapping in mappings:
        if not _applies(mapping, form, slot):
            continue
        named = SlotMapping.to_list(mapping.get("intent"))
        if mapping["type"] == "from_entity":
            role, group = (
                None if mapping.get(key) is None else str(mapping[key]) for key in ("role", "group")
            )
            entities.append(Wanted(mapping["entity"], role, group))
            entity_intents.update(named)
            refused.update(SlotMapping.to_list(mapping.get("not_intent")))
        elif mapping["type"] == "custom":
            entities.append(Wanted(slot))
        elif mapping["type"] in ("from_intent", "from_text"):
            # A `from_text` that names no intent favours none, so that "stop" stays a way out.
            intents.update(named)
    names = (tuple(sorted(found)) for found in (intents, entity_intents, refused))
    return Question(form, slot, tuple(dict.fromkeys(entities)), *names)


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
        readers = [
            node
            for node in train_nodes.values()
            if node.fn == "train" and getattr(node.uses, "reads_script", False)
        ]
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
        for node in readers:
            node.needs["script"] = _NODE


def wire_into_training() -> None:
    if not plugin_manager().has_plugin(_NODE):
        plugin_manager().register(_Wiring(), _NODE)
