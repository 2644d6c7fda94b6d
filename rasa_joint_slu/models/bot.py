"""Everything that a model is trained on."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from rasa_joint_slu.context.script import Script
from rasa_joint_slu.frames import Example, Glossary, IntentDomains


@dataclass(frozen=True)
class Bot:
    examples: Sequence[Example]
    domains: IntentDomains
    glossary: Glossary = field(default_factory=Glossary)
    script: Script = field(default_factory=Script)
