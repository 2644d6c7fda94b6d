"""Joint, context-aware language understanding for Rasa."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from rasa_joint_slu.components.domain_classifier import ContextualDomainClassifier
    from rasa_joint_slu.components.sentence_encoder import SentenceEncoderFeaturizer
    from rasa_joint_slu.components.tagger import JointTagger

__all__ = ["ContextualDomainClassifier", "JointTagger", "SentenceEncoderFeaturizer"]

# Trained models name these modules, so they are part of the stored format.
_MODULES = {
    "ContextualDomainClassifier": "domain_classifier",
    "JointTagger": "tagger",
    "SentenceEncoderFeaturizer": "sentence_encoder",
}


def __getattr__(name: str) -> Any:
    """Import a component on first use: Rasa and TensorFlow take seconds to load."""
    if name not in _MODULES:
        raise AttributeError(f"{__name__} has no {name!r}; it offers {', '.join(__all__)}")
    return getattr(import_module(f"{__name__}.components.{_MODULES[name]}"), name)
