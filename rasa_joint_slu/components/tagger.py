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

from rasa_joint_slu.adapters import diet, entities, parse_data, pipeline, pretrained, responses
from rasa_joint_slu.adapters.errors import shown_to_user
from rasa_joint_slu.adapters.nlu_data import (
    read_dataset,
    refuse_overlaps,
    vectors_of,
    warn_of_idle_lists,
)
from rasa_joint_slu.adapters.options import checked, settings_for, warn_of_unknown_types
from rasa_joint_slu.adapters.script import Script
from rasa_joint_slu.adapters.stored import read_notes
from rasa_joint_slu.components.network_node import NetworkNode
from rasa_joint_slu.data.frames import normalised
from rasa_joint_slu.features.tokens import split
from rasa_joint_slu.models.tagger import Tagger
from rasa_joint_slu.settings import DEFAULT_TAGGER, PAPER_TAGGER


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
    replaces_diet = True

    @staticmethod
    def get_default_config() -> dict[str, Any]:
        return NetworkNode.get_default_config() | {
            "pretrained": False,
            "encoder": "blstm",
            "exclude_entities": [],
            "fuzzy_entities": [],
            "split_entities_by_comma": None,
            "intent_classification": True,
            "entity_recognition": True,
            "ranking_length": LABEL_RANKING_LENGTH,
            "renormalize_confidences": False,
            "featurizers": [],
        }

    def _load(self) -> None:
        super()._load()
        self._responses = read_notes(self._storage).responses

    def _checked_options(self) -> dict[str, Any]:
        options = checked(self.name, self._config, self.get_default_config(), diet.DIET_OPTIONS)
        if not (options["intent_classification"] or options["entity_recognition"]):
            raise InvalidConfigException(
                f"{self.name} has both `intent_classification` and `entity_recognition` set to "
                "false. Turn one on, or take it out of the pipeline."
            )
        return options

    def train(self, training_data: TrainingData, *, dialogues: Script | None = None) -> Resource:
        from rasa_joint_slu.training.tagger import train_tagger  # A server never loads it.

        options = self._options
        diet.warn_of_ignored(self._config, options)
        pipeline.refuse_unknown_featurizers(self._nodes, self._node, options["featurizers"])
        settings = replace(
            settings_for(options, DEFAULT_TAGGER, PAPER_TAGGER).with_encoder(options["encoder"]),
            intents=options["intent_classification"],
            entities=options["entity_recognition"],
        )
        warn_of_unknown_types(self.name, options, training_data.entities)
        excluded = options["exclude_entities"] if settings.entities else training_data.entities
        with shown_to_user():
            refuse_overlaps(training_data, excluded)
            bot = read_dataset(training_data, dialogues, options["featurizers"], excluded)
            bot = replace(bot, glossary=replace(bot.glossary, fuzzy=options["fuzzy_entities"]))
            if settings.entities:
                warn_of_idle_lists(bot, training_data.entities)
            pipeline.warn_of_second_copies(self._nodes, self._node, bot)
            encoder = pretrained.fetched(options, bot.language)
            return self._keep(train_tagger(bot, settings, self._model, encoder))

    def process(
        self, messages: list[Message], tracker: DialogueStateTracker | None = None
    ) -> list[Message]:
        model, options = self._loaded, self._options
        for message in messages:
            text = parse_data.readable_text(message, self.name)
            context = self._context(message, tracker)
            if model.encoder:
                vectors = model.encode(text)
                message.set(pretrained.VECTORS, vectors)
            else:
                vectors = vectors_of(message, options["featurizers"])
            with shown_to_user():
                frame = model.predict(text, context, vectors, options["ranking_length"])
            if model.settings.intents:
                rescale = options["renormalize_confidences"] and options["ranking_length"]
                parse_data.set_intents(
                    message, normalised(frame.intents) if rescale else frame.intents
                )
                parse_data.set_expressed(message, frame.expressed)
                responses.set_responses(message, frame.responses, self._responses)
                message.set(parse_data.IN_CONTEXT, bool(model.settings.context))
                if model.context_builder.has_domains:
                    parse_data.set_domains(message, frame.domains)
            commas = diet.comma_rule(options["split_entities_by_comma"])
            found = model.values.read(text, frame.entities, commas)
            entities.add_entities(message, found, self.name, model.labels.entities.names["type"])
            if message.get(TOKENS_NAMES[TEXT]) is None:  # `rasa test nlu` scores entities by token
                tokens = [Token(text[start:end], start) for start, end, _ in split(text)]
                message.set(TOKENS_NAMES[TEXT], tokens)
        return messages
