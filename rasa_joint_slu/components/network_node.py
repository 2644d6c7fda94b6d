"""What the two networks' graph nodes have in common: options, storage and the training cache."""

import hashlib
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from rasa.engine.graph import ExecutionContext, GraphComponent
from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage

from rasa_joint_slu.components.errors import shown_to_user
from rasa_joint_slu.components.pipeline import Nodes
from rasa_joint_slu.components.script_provider import wire_into_training
from rasa_joint_slu.models.storage import damaged
from rasa_joint_slu.settings import EPOCHS, SEED

Node = TypeVar("Node", bound="NetworkNode")

wire_into_training()


class NetworkNode(GraphComponent):
    reads_script = True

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
            node._read(folder)
        return node

    @classmethod
    def fingerprint_addon(cls, config: dict[str, Any]) -> str:
        return source_fingerprint()

    @classmethod
    def check_order(cls, nodes: Nodes, name: str) -> None:
        """Refuse a wrong order, also on loading: the cache does not see that components moved."""

    @abstractmethod
    def _read(self, folder: Path) -> None: ...


@contextmanager
def stored_folder(storage: ModelStorage, resource: Resource) -> Iterator[Path]:
    with ExitStack() as stack:
        try:
            folder = stack.enter_context(storage.read_from(resource))
        except ValueError as error:
            raise damaged(f"it has no folder {resource.name}") from error
        yield folder


@cache
def source_fingerprint() -> str:
    """Rasa's cache looks at a component's own class only, and would miss an upgrade of the rest."""
    sources = sorted(Path(__file__).parent.parent.rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
