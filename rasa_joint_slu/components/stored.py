"""A graph node's place in a trained model, and in Rasa's training cache."""

import hashlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path

from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage

from rasa_joint_slu.models.storage import damaged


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
