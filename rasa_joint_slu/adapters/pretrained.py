"""The tagger's option `pretrained`. The encoder's libraries are an extra, and load only with it."""

from collections.abc import Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from rasa_joint_slu.adapters.errors import shown_to_user

if TYPE_CHECKING:
    from rasa_joint_slu.features.encoder import SentenceEncoder

OPTION = "pretrained"
# In the training graph, the classifier's config has the option of the tagger before it here.
INHERITED = "joint_slu_pretrained"
# The message's key for the tagger's vectors, which the classifier reads too. It is not output.
VECTORS = "joint_slu_vectors"


def encoder_of(config: Mapping[str, Any], language: str) -> "SentenceEncoder | None":
    source = _source(config)
    return _fetched(source, language, fingerprint(config)) if source else None


def fingerprint(config: Mapping[str, Any]) -> str:
    """Changes with the files of a named encoder. A default one changes with the language."""
    source = _source(config)
    if not isinstance(source, str) or not source:
        return ""
    with shown_to_user():
        from rasa_joint_slu.features import encoder

        return encoder.fingerprint(source)


def _source(config: Mapping[str, Any]) -> Any:
    return config.get(OPTION) or config.get(INHERITED)


@lru_cache(maxsize=1)
def _fetched(source: bool | str, language: str, version: str) -> "SentenceEncoder":
    """Both components train with it, one after the other."""
    from rasa_joint_slu.features.encoder import fetch_encoder

    return fetch_encoder(source, language)
