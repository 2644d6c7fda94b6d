"""The graph node that hands stories, rules, forms and examples to the networks.

Rasa's own providers will not do: they change with every edited response, which would retrain the
networks, or drop the forms' slots.
"""

from dataclasses import replace
from typing import Any

from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.importers.importer import TrainingDataImporter
from rasa.shared.nlu.constants import ENTITIES, INTENT, INTENT_RESPONSE_KEY, METADATA, TEXT
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

from rasa_joint_slu.adapters import compat, domain_slot, pipeline
from rasa_joint_slu.adapters.errors import shown_to_user
from rasa_joint_slu.adapters.nlu_data import intent_domains
from rasa_joint_slu.adapters.script import Script
from rasa_joint_slu.adapters.stored import Notes, write_notes
from rasa_joint_slu.adapters.story_data import read_dialogues
from rasa_joint_slu.data.domains import domain_names


class ScriptProvider(GraphComponent):
    def __init__(self, domain_slots: list[str], nodes: compat.Nodes, storage: ModelStorage) -> None:
        self._domain_slots, self._nodes, self._storage = domain_slots, nodes, storage

    @classmethod
    def create(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "ScriptProvider":
        return cls(config["domain_slots"], execution_context.graph_schema.nodes, model_storage)

    def provide(self, importer: TrainingDataImporter) -> Script:
        language = compat.language_of(self._nodes) or Script.language
        data = importer.get_nlu_data(language)
        with shown_to_user():
            domains = intent_domains(data)
        answers = {name: one for name, one in data.responses.items() if "/" in name}
        write_notes(self._storage, Notes(answers, domains))
        selected = pipeline.left_to_selectors(self._nodes, data.retrieval_intents)
        script = Script(language=language, left_to_selectors=selected)
        if not compat.has_policies(self._nodes):
            return script
        domain, stories = importer.get_domain(), importer.get_stories()
        for name in self._domain_slots:
            domain_slot.check(name, domain.slots, domain_names(domains))
        pipeline.refuse_unreadable_steps(self._nodes, stories)
        return replace(script, dialogues=read_dialogues(stories, domain))

    def provide_examples(self, data: TrainingData) -> TrainingData:
        """The NLU data without its responses: those of retrieval intents, and any in `data/`."""
        keys = (TEXT, INTENT, INTENT_RESPONSE_KEY, ENTITIES, METADATA)
        examples = [
            Message({key: one.data[key] for key in keys if key in one.data})
            for one in data.intent_examples
        ]
        return TrainingData(examples, data.entity_synonyms, data.regex_features, data.lookup_tables)
