"""Everything that a model is trained on."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from rasa_joint_slu.data.dialogues import Dialogues
from rasa_joint_slu.data.domains import domain_names
from rasa_joint_slu.data.frames import Example, Glossary, IntentDomains
from rasa_joint_slu.data.stories import Walk


@dataclass(frozen=True)
class Dataset:
    examples: Sequence[Example]
    domains: IntentDomains
    glossary: Glossary = field(default_factory=Glossary)
    dialogues: Dialogues = field(default_factory=Dialogues)
    language: str = "en"
    """As `config.yml` names it."""

    def context_sources(self, stories: Walk) -> str:
        """For the log, what the bot has to learn context from."""
        with_text = sum(turn.said.text is not None for turn in stories.turns)
        counts = [
            (
                len(stories.turns),
                "follow-up turn",
                f" of stories and rules ({with_text} with text)",
            ),
            (len(self.dialogues.questions), "form question", ""),
            (len(domain_names(self.domains)), "domain label", ""),
        ]
        found = ", ".join(f"{n} {noun}{'s' * (n > 1)}{rest}" for n, noun, rest in counts if n)
        hint = (
            ""
            if self.dialogues.passages
            else "; stories reach it only in `rasa train` with policies"
        )
        return f"learns context from {found or 'nothing'}{hint}"
