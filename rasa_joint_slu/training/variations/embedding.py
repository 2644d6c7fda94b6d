"""Values in places where the bot's examples do not have them."""

import re
from collections.abc import Sequence
from random import Random

from rasa_joint_slu.data.frames import Entity, Example
from rasa_joint_slu.training.languages import Language
from rasa_joint_slu.training.values import Values
from rasa_joint_slu.training.variations.edits import spliced


def quotations(
    examples: Sequence[Example], values: Values, count: int, random: Random
) -> list[Example]:
    """Free-text values that hold another request's words."""
    holders = [(one, e) for one in examples for e in one.entities if e.type not in values.by_type]
    made = []
    for example, old in random.choices(holders, k=min(count, 10 * len(holders))) if holders else ():
        text = ", ".join(one.text for one in random.choices(examples, k=random.choice([1, 1, 2])))
        new = Entity(0, len(text), old.type, old.role, old.group)
        made.append(spliced(example, old.start, old.end, text, [new]))
    return made


def possessives(
    examples: Sequence[Example], values: Values, language: Language, random: Random
) -> list[Example]:
    """ "Laura's order" of "my order", for the intents that hold names."""
    names = {
        example.label: (entity.type, typed)
        for example, entity in random.sample(values.holders, len(values.holders))
        if (typed := example.text[entity.start : entity.end]).istitle() and typed[0].isalpha()
    }
    made = []
    for example in examples:
        for pattern, templates in language.possessives.items():
            match = re.search(pattern, example.text)
            if match and example.label in names and not example.entities:
                (kind, name), template = names[example.label], random.choice(templates)
                start = template.index("{}")
                entity = Entity(start, start + len(name), kind)
                made.append(spliced(example, *match.span(), template.format(name), [entity]))
    return made
