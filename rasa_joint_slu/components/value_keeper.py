"""The graph node that stands in for `EntitySynonymMapper` in prediction."""

from rasa.nlu.extractors.entity_synonyms import EntitySynonymMapper
from rasa.shared.nlu.training_data.message import Message

from rasa_joint_slu.adapters.entities import restore_pinned


class ValueKeeper(EntitySynonymMapper):
    """Sets the values right that the mapper confuses, since it ignores letter case and types."""

    name = EntitySynonymMapper.__name__  # As an entity's `processors` has it.

    def process(self, messages: list[Message]) -> list[Message]:
        for message in super().process(messages):
            restore_pinned(message)
        return messages
