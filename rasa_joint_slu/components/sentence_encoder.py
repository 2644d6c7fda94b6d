"""The graph node of the optional sentence encoder."""

from collections.abc import Sequence
from typing import Any

from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.recipes.default_recipe import DefaultV1Recipe
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.nlu.constants import DENSE_FEATURIZABLE_ATTRIBUTES, TOKENS_NAMES
from rasa.nlu.featurizers.dense_featurizer.dense_featurizer import DenseFeaturizer
from rasa.nlu.tokenizers.tokenizer import Tokenizer
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

from rasa_joint_slu.adapters.errors import shown_to_user
from rasa_joint_slu.adapters.options import checked
from rasa_joint_slu.adapters.stored import source_fingerprint, stored_folder
from rasa_joint_slu.data.frames import MAX_CHARACTERS
from rasa_joint_slu.models import storage

with shown_to_user():
    from rasa_joint_slu.features import encoder

_TITLE = "SentenceEncoderFeaturizer"


@DefaultV1Recipe.register(DefaultV1Recipe.ComponentType.MESSAGE_FEATURIZER, is_trainable=True)
class SentenceEncoderFeaturizer(DenseFeaturizer, GraphComponent):
    """Adds a pretrained encoder's sentence and token vectors. The model holds the encoder."""

    def __init__(
        self, config: dict[str, Any], name: str, storage: ModelStorage, resource: Resource
    ) -> None:
        super().__init__(name, checked(_TITLE, config, self.get_default_config()))
        self._storage, self._resource = storage, resource
        self._encoder: encoder.SentenceEncoder | None = None

    @staticmethod
    def get_default_config() -> dict[str, Any]:
        # A stored model that names no encoder is loaded with this one, so it cannot change.
        return {**DenseFeaturizer.get_default_config(), "model": "Xenova/all-MiniLM-L6-v2"}

    @classmethod
    def required_components(cls) -> list[type]:
        return [Tokenizer]

    @classmethod
    def validate_config(cls, config: dict[str, Any]) -> None:
        """The constructor has checked it."""

    @classmethod
    def fingerprint_addon(cls, config: dict[str, Any]) -> str:
        if config.keys() == {"output"}:  # Rasa has put a cached result in this node's place.
            return source_fingerprint()
        model = checked(_TITLE, config, cls.get_default_config())["model"]
        with shown_to_user():
            return source_fingerprint() + encoder.fingerprint(model)

    @classmethod
    def create(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> "SentenceEncoderFeaturizer":
        return cls(config, execution_context.node_name, model_storage, resource)

    @classmethod
    def load(
        cls,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
        **kwargs: Any,
    ) -> "SentenceEncoderFeaturizer":
        node = cls.create(config, model_storage, resource, execution_context)
        with shown_to_user(), stored_folder(model_storage, resource) as folder:
            record, _ = storage.load(folder)
            if "weights" in record:  # Version 0.1 stored a checksum in the encoder's place.
                node._encoder = encoder.recorded_encoder(
                    node._config["model"], record["revision"], record["weights"]
                )
            else:
                node._encoder = encoder.SentenceEncoder.load(folder)
        return node

    def train(self, training_data: TrainingData) -> Resource:
        with shown_to_user(), self._storage.write_to(self._resource) as folder:
            encoder.fetch_encoder(self._config["model"]).save(folder)
            storage.save(folder, {}, {})
        return self._resource

    def process_training_data(self, training_data: TrainingData) -> TrainingData:
        self._featurize(training_data.training_examples)
        return training_data

    def process(self, messages: list[Message]) -> list[Message]:
        self._featurize(messages)
        return messages

    def _featurize(self, messages: Sequence[Message]) -> None:
        assert self._encoder, "Rasa loads a featurizer before it lets it process."
        for attribute in DENSE_FEATURIZABLE_ATTRIBUTES:
            found = [
                one for one in messages if one.get(attribute) and one.get(TOKENS_NAMES[attribute])
            ]
            texts = [one.get(attribute) for one in found]
            texts = [text if len(text) <= MAX_CHARACTERS else "" for text in texts]
            spans = [[(t.start, t.end) for t in one.get(TOKENS_NAMES[attribute])] for one in found]
            for index, vectors in self._encoder.encode(texts, spans):
                assert vectors.sentence is not None
                self.add_features_to_message(
                    vectors.tokens, vectors.sentence[None], attribute, found[index]
                )
