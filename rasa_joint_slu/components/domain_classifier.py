"""The graph node of the contextual domain classifier."""

from typing import Any

from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.nlu.classifiers.fallback_classifier import is_fallback_classifier_prediction
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.nlu.constants import INTENT, INTENT_RANKING_KEY, TEXT
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

from rasa_joint_slu.adapters import domain_slot, parse_data, pipeline, pretrained, responses
from rasa_joint_slu.adapters.compat import Nodes
from rasa_joint_slu.adapters.errors import shown_to_user
from rasa_joint_slu.adapters.nlu_data import read_dataset, vectors_of
from rasa_joint_slu.adapters.options import settings_for
from rasa_joint_slu.adapters.script import Script
from rasa_joint_slu.components.network_node import NetworkNode
from rasa_joint_slu.data.domains import domains_of
from rasa_joint_slu.data.frames import Ranking
from rasa_joint_slu.features.tokens import has_tokens
from rasa_joint_slu.models.domain_model import TITLE, DomainModel
from rasa_joint_slu.settings import DEFAULT_CLASSIFIER, PAPER_CLASSIFIER


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER, is_trainable=True)
class ContextualDomainClassifier(NetworkNode[DomainModel]):
    """Decides a message's domain from the conversation so far, and re-ranks its intents."""

    model_class = DomainModel

    @staticmethod
    def get_default_config() -> dict[str, Any]:
        return NetworkNode.get_default_config() | {"domain_slot": None}

    @classmethod
    def check_order(cls, nodes: Nodes, name: str) -> None:
        pipeline.refuse_later_classifiers(nodes, name)

    def train(
        self,
        training_data: TrainingData,
        *,
        dialogues: Script | None = None,
        tagger: Resource | None = None,
    ) -> Resource:
        """`tagger` is one with an encoder, whose vectors the messages will come with."""
        from rasa_joint_slu.training.domain_model import train_domain_model  # Not for a server.

        settings = settings_for(self._options, DEFAULT_CLASSIFIER, PAPER_CLASSIFIER)
        with shown_to_user():
            bot = read_dataset(training_data, dialogues)
            encoder = pretrained.of_tagger(self._storage, tagger) if tagger else None
            return self._keep(train_domain_model(bot, settings, self._model, encoder))

    def process(
        self, messages: list[Message], tracker: DialogueStateTracker | None = None
    ) -> list[Message]:
        model = self._loaded
        for message in messages:
            text = parse_data.readable_text(message, TITLE)
            context = self._context(message, tracker)
            blind = not message.get(parse_data.IN_CONTEXT)
            vectors = message.get(pretrained.VECTORS) or vectors_of(message)
            earlier = _intents(message)
            with shown_to_user():
                frame = model.predict(text, context, vectors, earlier, blind)
            reranked = frame.intents and frame.intents is not earlier
            # A fallback that was decided before this node stays on top.
            if reranked and not is_fallback_classifier_prediction(message.data):
                parse_data.set_intents(message, frame.intents)
                parse_data.reorder_expressed(message)
                responses.set_default(message)
            parse_data.set_domains(message, frame.domains)
            domains = frame.domains if has_tokens(text) else context.domains
            # Rasa reads a button's intent after the pipeline, and discards what we made of it.
            known = model.context_builder.intent_domains
            if intent := domain_slot.button_intent(message.get(TEXT) or "", known):
                domains = domains_of({intent: 1.0}, known, context.domains)
            domain_slot.keep(self._options["domain_slot"], tracker, next(iter(domains), None))
        return messages


def _intents(message: Message) -> Ranking:
    """What the earlier classifier found. Some give no ranking."""
    return parse_data.as_ranking(message.get(INTENT_RANKING_KEY) or [message.get(INTENT, {})])
