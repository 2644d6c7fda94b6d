"""The graph node that follows `EntitySynonymMapper`."""

from typing import Any

from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.nlu.training_data.message import Message

from rasa_joint_slu.adapters.entities import restore_pinned


class ValueKeeper(GraphComponent):
    """Sets the values right that the mapper confuses, since it ignores letter case and types."""

    @classmethod
    def create(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "ValueKeeper":
        return cls()

    def process(self, messages: list[Message]) -> list[Message]:
        for message in messages:
            restore_pinned(message)
        return messages
