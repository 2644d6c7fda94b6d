"""What the two networks' graph nodes have in common: options, a stored model and its context."""

from typing import Any, Generic, TypeVar

from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.nlu.training_data.message import Message

from rasa_joint_slu.adapters import pretrained, remote_nlu
from rasa_joint_slu.adapters.compat import Nodes, edit_graphs, skip_replanning
from rasa_joint_slu.adapters.errors import shown_to_user
from rasa_joint_slu.adapters.options import checked
from rasa_joint_slu.adapters.stored import source_fingerprint, stored_folder
from rasa_joint_slu.adapters.tracker import read_context
from rasa_joint_slu.components.wiring import wire
from rasa_joint_slu.data.frames import Context
from rasa_joint_slu.models.domain_model import DomainModel
from rasa_joint_slu.models.tagger import Tagger
from rasa_joint_slu.settings import EPOCHS, SEED

Model = TypeVar("Model", Tagger, DomainModel)
Node = TypeVar("Node", bound="NetworkNode[Any]")

_CONTEXT = "joint_slu_context"

edit_graphs(wire)


class NetworkNode(GraphComponent, Generic[Model]):
    reads_dialogues = True
    replaces_diet = False
    model_class: type[Model]

    def __init__(
        self,
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> None:
        self._config, self._storage, self._resource = config, model_storage, resource
        self._nodes, self._node = execution_context.graph_schema.nodes, execution_context.node_name
        self.check_order(self._nodes, self._node)
        self._options = self._checked_options()
        self._model: Model | None = None

    @staticmethod
    def get_default_config() -> dict[str, Any]:
        return {"epochs": EPOCHS, "random_seed": SEED, "use_context": True, "preset": "default"}

    @classmethod
    def create(
        cls: type[Node],
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
    ) -> Node:
        return cls(config, model_storage, resource, execution_context)

    @classmethod
    def load(
        cls: type[Node],
        config: dict[str, Any],
        model_storage: ModelStorage,
        resource: Resource,
        execution_context: ExecutionContext,
        **kwargs: Any,
    ) -> Node:
        node = cls(config, model_storage, resource, execution_context)
        node._load()
        skip_replanning(NetworkNode)
        if node._options["use_context"] and not execution_context.is_finetuning:
            remote_nlu.warn_of_lost_context(cls.__name__, node._nodes)
        return node

    @classmethod
    def fingerprint_addon(cls, config: dict[str, Any]) -> str:
        return source_fingerprint() + pretrained.fingerprint(config)

    @classmethod
    def check_order(cls, nodes: Nodes, name: str) -> None:
        """Refuse a wrong order, also on loading: the cache does not see that components moved."""

    def _checked_options(self) -> dict[str, Any]:
        return checked(type(self).__name__, self._config, self.get_default_config())

    def _load(self) -> None:
        with shown_to_user(), stored_folder(self._storage, self._resource) as folder:
            self._model = self.model_class.load(folder)

    def _keep(self, model: Model) -> Resource:
        self._model = model
        with self._storage.write_to(self._resource) as folder:
            model.save(folder)
        return self._resource

    @property
    def _loaded(self) -> Model:
        assert self._model, "Rasa loads a component before it lets it process."
        return self._model

    def _context(self, message: Message, tracker: DialogueStateTracker | None) -> Context:
        """Two nodes with the same labels would read the same, so the message carries it on."""
        if not self._options["use_context"]:
            return Context()
        context: Context
        builder, context = message.get(_CONTEXT, (None, Context()))
        if builder != self._loaded.context_builder:
            context = read_context(tracker, self._loaded.context_builder)
            message.set(_CONTEXT, (self._loaded.context_builder, context))
        return context
