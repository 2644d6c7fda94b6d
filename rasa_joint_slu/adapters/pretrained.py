"""The tagger's option `pretrained`. The encoder's libraries are an extra, and load only with it."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from rasa.engine.storage.resource import Resource
from rasa.engine.storage.storage import ModelStorage

from rasa_joint_slu.adapters.errors import shown_to_user
from rasa_joint_slu.adapters.stored import stored_folder

if TYPE_CHECKING:
    from rasa_joint_slu.features.encoder import Pretrained

OPTION = "pretrained"
# The message's key for the tagger's vectors, which the classifier reads too. It is not output.
VECTORS = "joint_slu_vectors"


def fetched(options: Mapping[str, Any], language: str) -> "Pretrained | None":
    if not options[OPTION]:
        return None
    from rasa_joint_slu.features.encoder import fetch_pretrained

    return fetch_pretrained(options[OPTION], language)


def of_tagger(storage: ModelStorage, tagger: Resource) -> "Pretrained":
    """The encoder as a trained tagger has fine-tuned it."""
    from rasa_joint_slu.features.encoder import Pretrained, SentenceEncoder

    with stored_folder(storage, tagger) as folder:
        return Pretrained(SentenceEncoder.load(folder))


def fingerprint(config: Mapping[str, Any]) -> str:
    """Changes with the files of a named encoder. A default one changes with the language."""
    source = config.get(OPTION)
    if not isinstance(source, str) or not source:
        return ""
    with shown_to_user():
        from rasa_joint_slu.features import encoder

        return encoder.fingerprint(source)
