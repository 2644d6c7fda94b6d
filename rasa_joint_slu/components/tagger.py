"""The graph node of the joint tagger."""

from dataclasses import replace
from typing import Any

from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.nlu.classifiers import LABEL_RANKING_LENGTH
from rasa.nlu.classifiers.classifier import IntentClassifier
from rasa.nlu.constants import TOKENS_NAMES
from rasa.nlu.extractors.extractor import EntityExtractorMixin
from rasa.nlu.tokenizers.tokenizer import Token
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.exceptions import InvalidConfigException
from rasa.shared.nlu.constants import TEXT
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

from rasa_joint_slu.components import diet, parse_data, pipeline
from rasa_joint_slu.components.errors import shown_to_user
from rasa_joint_slu.components.network_node import NetworkNode
from rasa_joint_slu.components.nlu_data import read_bot, refuse_overlaps, vectors_of
from rasa_joint_slu.components.options import checked, settings_for, warn_of_unknown_types
from rasa_joint_slu.context.script import Script
from rasa_joint_slu.models.tagger import Tagger
from rasa_joint_slu.settings import DEFAULT_TAGGER, PAPER_TAGGER
from rasa_joint_slu.text.pieces import split

diet.silence_false_advice()


@DefaultV1Recipe.register(
    [
        DefaultV1Recipe.ComponentType.INTENT_CLASSIFIER,
        DefaultV1Recipe.ComponentType.ENTITY_EXTRACTOR,
    ],
    is_trainable=True,
)
class JointTagger(NetworkNode[Tagger], IntentClassifier, EntityExtractorMixin):
    """Finds a message's intent, entities and domain in one pass, given the conversation so far."""

    model_class = Tagger

    @staticmethod
    def get_default_config() -> dict[str, Any]:
        return NetworkNode.get_default_config() | {
            "encoder": "blstm",
            "exclude_entities": [],
            "intent_classification": True,
            "entity_recognition": True,
            "ranking_length": LABEL_RANKING_LENGTH,
            "featurizers": [],
        }

    def _checked_options(self) -> dict[str, Any]:
        options = checked(self.name, self._config, self.get_default_config(), diet.DIET_OPTIONS)
        if not (options["intent_classification"] or options["entity_recognition"]):
            raise InvalidConfigException(
                f"{self.name} has both `intent_classification` and `entity_recognition` set to "
                "false. Turn one on, or take it out of the pipeline."
            )
        return options

    def train(self, training_data: TrainingData, *, script: Script | None = None) -> Resource:
        options = self._options
        diet.warn_of_ignored(self._config, options)
        pipeline.refuse_unknown_featurizers(self._nodes, self._node, options["featurizers"])
        settings = replace(
            settings_for(options, DEFAULT_TAGGER, PAPER_TAGGER).with_encoder(options["encoder"]),
            intents=options["intent_classification"],
            entities=options["entity_recognition"],
        )
        warn_of_unknown_types(self.name, options["exclude_entities"], training_data.entities)
        excluded = options["exclude_entities"] if settings.entities else training_data.entities
        with shown_to_user():
            refuse_overlaps(training_data, excluded)
            bot = read_bot(training_data, script, options["featurizers"], excluded)
            pipeline.warn_of_second_copies(self._nodes, self._node, bot)
            return self._keep(Tagger.fit(bot, settings, self._model))

    def process(
        self, messages: list[Message], tracker: DialogueStateTracker | None = None
    ) -> list[Message]:
        (model, context), options = self._model_and_context(tracker), self._options
        for message in messages:
            text = parse_data.readable_text(message, self.name)
            vectors = vectors_of(message, options["featurizers"])
            with shown_to_user():
                frame = model.predict(text, context, vectors, options["ranking_length"])
            if model.settings.intents:
                parse_data.set_intents(message, frame.intents)
                message.set(parse_data.IN_CONTEXT, bool(model.settings.context))
                if model.recall.has_domains:
                    parse_data.set_domains(message, frame.domains)
            found = [(one, model.value(text[one.start : one.end])) for one in frame.entities]
            parse_data.add_entities(message, found, self.name)
            if message.get(TOKENS_NAMES[TEXT]) is None:  # `rasa test nlu` scores entities by token
                tokens = [Token(text[start:end], start) for start, end, _ in split(text)]
                message.set(TOKENS_NAMES[TEXT], tokens)
        return messages
