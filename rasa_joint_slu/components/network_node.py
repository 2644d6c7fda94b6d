"""What the two networks' graph nodes have in common: options, a stored model and its context."""

from typing import Any, Generic, TypeVar

from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_joint_slu.components.errors import shown_to_user
from rasa_joint_slu.components.options import checked
from rasa_joint_slu.components.pipeline import Nodes
from rasa_joint_slu.components.stored import source_fingerprint, stored_folder
from rasa_joint_slu.components.tracker import read_context
from rasa_joint_slu.components.wiring import wire_into_training
from rasa_joint_slu.frames import Context
from rasa_joint_slu.models.domain_model import DomainModel
from rasa_joint_slu.models.tagger import Tagger
from rasa_joint_slu.settings import EPOCHS, SEED

Model = TypeVar("Model", Tagger, DomainModel)
Node = TypeVar("Node", bound="NetworkNode[Any]")

wire_into_training()


class NetworkNode(GraphComponent, Generic[Model]):
    reads_script = True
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
        with shown_to_user(), stored_folder(model_storage, resource) as folder:
            node._model = node.model_class.load(folder)
        return node

    @classmethod
    def fingerprint_addon(cls, config: dict[str, Any]) -> str:
        return source_fingerprint()

    @classmethod
    def check_order(cls, nodes: Nodes, name: str) -> None:
        """Refuse a wrong order, also on loading: the cache does not see that components moved."""

    def _checked_options(self) -> dict[str, Any]:
        return checked(type(self).__name__, self._config, self.get_default_config())

    def _keep(self, model: Model) -> Resource:
        self._model = model
        with self._storage.write_to(self._resource) as folder:
            model.save(folder)
        return self._resource

    def _model_and_context(self, tracker: DialogueStateTracker | None) -> tuple[Model, Context]:
        assert self._model, "Rasa loads a component before it lets it process."
        heeded = tracker if self._options["use_context"] else None
        return self._model, read_context(heeded, self._model.recall)
