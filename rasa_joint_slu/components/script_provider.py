"""The graph node that hands stories, rules and forms to the networks.

Rasa's own providers will not do: one changes with every edited response, which would retrain the
networks, and the other drops the forms' slots.
"""

from typing import Any

from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.exceptions import InvalidConfigException
from rasa.shared.importers.importer import TrainingDataImporter
from rasa.shared.nlu.constants import ENTITIES, INTENT, INTENT_RESPONSE_KEY, METADATA, TEXT
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

from rasa_joint_slu.components.options import suggestion
from rasa_joint_slu.components.story_data import read_script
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
