"""A graph node's place in a trained model, and in Rasa's training cache."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple

from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage

from rasa_joint_slu.adapters.errors import shown_to_user
from rasa_joint_slu.adapters.responses import Responses
from rasa_joint_slu.data.frames import IntentDomains
from rasa_joint_slu.models.storage import damaged

_NOTES, _NOTES_FILE = Resource("joint_slu_notes"), "notes.json"


class Notes(NamedTuple):
    """What every training stores anew, also when the networks come from the cache."""

    responses: Responses
    intent_domains: IntentDomains


def write_notes(storage: ModelStorage, notes: Notes) -> None:
    with storage.write_to(_NOTES) as folder:
        (folder / _NOTES_FILE).write_text(json.dumps(notes._asdict()), "ascii")


def read_notes(storage: ModelStorage) -> Notes:
    """Format 1 has none."""
    with shown_to_user(), ExitStack() as stack:
        try:
            folder = stack.enter_context(storage.read_from(_NOTES))
        except ValueError:
            return Notes({}, {})
        try:
            return Notes(**json.loads((folder / _NOTES_FILE).read_bytes()))
        except (OSError, ValueError, TypeError) as error:
            raise damaged(f"{_NOTES_FILE}: {error}") from error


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
    files = Path(__file__).parent.parent.rglob("*")
    sources = sorted(path for path in files if path.suffix in (".py", ".yml"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
