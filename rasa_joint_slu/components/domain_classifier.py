"""The graph node of the contextual domain classifier."""

from typing import Any

from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.nlu.classifiers.fallback_classifier import is_fallback_classifier_prediction
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.nlu.constants import INTENT, INTENT_RANKING_KEY, TEXT
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

from rasa_joint_slu.components import domain_slot, parse_data, pipeline
from rasa_joint_slu.components.errors import shown_to_user
from rasa_joint_slu.components.network_node import NetworkNode
from rasa_joint_slu.components.nlu_data import read_bot, vectors_of
from rasa_joint_slu.components.options import settings_for
from rasa_joint_slu.context.domains import domains_of
from rasa_joint_slu.context.script import Script
from rasa_joint_slu.frames import Ranking
from rasa_joint_slu.models.domain_model import TITLE, DomainModel
from rasa_joint_slu.settings import DEFAULT_CLASSIFIER, PAPER_CLASSIFIER
from rasa_joint_slu.text.pieces import has_pieces


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=True)
class ContextualDomainClassifier(NetworkNode[DomainModel]):
    """Decides a message's domain from the conversation so far, and re-ranks its intents."""

    model_class = DomainModel

    @staticmethod
    def get_default_config() -> dict[str, Any]:
        return NetworkNode.get_default_config() | {"domain_slot": None}

    @classmethod
    def check_order(cls, nodes: pipeline.Nodes, name: str) -> None:
        pipeline.refuse_later_classifiers(nodes, name)

    def train(self, training_data: TrainingData, *, script: Script | None = None) -> Resource:
        settings = settings_for(self._options, DEFAULT_CLASSIFIER, PAPER_CLASSIFIER)
        with shown_to_user():
            bot = read_bot(training_data, script)
            return self._keep(DomainModel.fit(bot, settings, self._model))

    def process(
        self, messages: list[Message], tracker: DialogueStateTracker | None = None
    ) -> list[Message]:
        model, context = self._model_and_context(tracker)
        for message in messages:
            text = parse_data.readable_text(message, TITLE)
            blind = not message.get(parse_data.IN_CONTEXT)
            with shown_to_user():
                frame = model.predict(text, context, vectors_of(message), _intents(message), blind)
            # A fallback that was decided before this node stays on top.
            if frame.intents and not is_fallback_classifier_prediction(message.data):
                parse_data.set_intents(message, frame.intents)
            parse_data.set_domains(message, frame.domains)
            domains = frame.domains if has_pieces(text) else context.domains
            # Rasa reads a button's intent after the pipeline, and discards what we made of it.
            known = model.recall.intent_domains
            if intent := domain_slot.button_intent(message.get(TEXT) or "", known):
                domains = domains_of({intent: 1.0}, known, context.domains)
            domain_slot.keep(self._options["domain_slot"], tracker, next(iter(domains), None))
        return messages


def _intents(message: Message) -> Ranking:
    """What the earlier classifier found. Some give no ranking."""
    return parse_data.as_ranking(message.get(INTENT_RANKING_KEY) or [message.get(INTENT, {})])
