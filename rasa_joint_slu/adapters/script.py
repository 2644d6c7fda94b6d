"""What the networks learn from beside the NLU data."""

from dataclasses import dataclass, field

from rasa_joint_slu.data.dataset import Dataset
from rasa_joint_slu.data.dialogues import Dialogues


@dataclass(frozen=True)
class Script:
    dialogues: Dialogues = field(default_factory=Dialogues)
    language: str = Dataset.language
    left_to_selectors: tuple[str, ...] = ()
    """The retrieval intents whose answers a `ResponseSelector` chooses."""

    def fingerprint(self) -> str:
        """Rasa's training cache asks this of whatever one node hands to another."""
        return ascii((self.dialogues.fingerprint(), self.language, self.left_to_selectors))
