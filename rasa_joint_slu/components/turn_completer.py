"""The graph node between the tracker and the policies."""

from collections.abc import Sequence
from typing import Any

from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_joint_slu.adapters import domain_slot, responses
from rasa_joint_slu.adapters.stored import read_notes
from rasa_joint_slu.adapters.tracker import fallback_before, unanswered_message
from rasa_joint_slu.data.frames import IntentDomains


class TurnCompleter(GraphComponent):
    """Adds what a message lacks if it did not come through the pipeline.

    The two-stage fallback rewinds and adds the user's event again; `nlu: url:` parses elsewhere.
    """

    def __init__(self, domain_slots: Sequence[str], intent_domains: IntentDomains) -> None:
        self._domain_slots, self._intent_domains = domain_slots, intent_domains

    @classmethod
    def create(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "TurnCompleter":
        return cls(config["domain_slots"], read_notes(model_storage).intent_domains)

    def complete(self, tracker: DialogueStateTracker) -> DialogueStateTracker:
        message, slots_set_since = unanswered_message(tracker)
        if message is None:
            return tracker
        if unclear := fallback_before(tracker, message):
            responses.carry_over(unclear, message)
        if domain := domain_slot.domain_of(message, self._intent_domains):
            for name in self._domain_slots:
                if name not in slots_set_since:
                    domain_slot.keep(name, tracker, domain)
        return tracker
