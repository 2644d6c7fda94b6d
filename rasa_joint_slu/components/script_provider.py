"""The graph node that hands stories, rules, forms and examples to the networks.

Rasa's own providers will not do: they change with every edited response, which would retrain the
networks, or drop the forms' slots.
"""

from typing import Any

from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.importers.importer import TrainingDataImporter
from rasa.shared.nlu.constants import ENTITIES, INTENT, INTENT_RESPONSE_KEY, METADATA, TEXT
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

from rasa_joint_slu.components import domain_slot
from rasa_joint_slu.components.errors import shown_to_user
from rasa_joint_slu.components.nlu_data import intent_domains
from rasa_joint_slu.components.story_data import read_script
from rasa_joint_slu.context.domains import domain_names
from rasa_joint_slu.context.script import Script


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
            with shown_to_user():
                labels = domain_names(intent_domains(importer.get_nlu_data()))
            domain_slot.check(name, domain.slots, labels)
        return read_script(importer.get_stories(), domain)

    def provide_examples(self, data: TrainingData) -> TrainingData:
        """The NLU data without its responses: those of retrieval intents, and any in `data/`."""
        keys = (TEXT, INTENT, INTENT_RESPONSE_KEY, ENTITIES, METADATA)
        examples = [
            Message({key: one.data[key] for key in keys if key in one.data})
            for one in data.intent_examples
        ]
        return TrainingData(examples, data.entity_synonyms, data.regex_features, data.lookup_tables)
