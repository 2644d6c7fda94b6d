"""What answers a form's question, among the examples and in a live message.

Stories leave these turns out.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace

from rasa_joint_slu.context.script import Question, Wanted
from rasa_joint_slu.frames import Entity, Example
from rasa_joint_slu.text.pieces import split

_SHORT_SHARE = 0.25
_BARE_ANSWERS = 5


def words_beside(text: str, entities: Sequence[Entity]) -> int:
    """How many words and numbers lie outside the entities."""
    return sum(
        piece.word[0].isalnum()
        and not any(entity.start < piece.end and piece.start < entity.end for entity in entities)
        for piece in split(text)
    )


def answering_intents(examples: Sequence[Example]) -> list[str]:
    """The intents like `inform`, whose examples are often little but a value. Likeliest first."""
    totals = Counter(example.intent for example in examples if example.entities)
    bare: Counter[str] = Counter()
    for example in examples:
        if example.intent and example.entities:
            bare[example.intent] += words_beside(example.text, example.entities) <= 1
    return [name for name, n in bare.most_common() if n and n >= _SHORT_SHARE * totals[name]]


def answers(question: Question, example: Example, answering: Collection[str]) -> bool:
    if example.intent in question.intents:
        return True
    wanted = {entity.type for entity in question.entities}
    return (
        example.intent in (question.entity_intents or answering)
        and example.intent not in question.refused
        and any(entity.type in wanted for entity in example.entities)
    )


def missing_answers(
    questions: Sequence[Question], examples: Sequence[Example], answering: Sequence[str]
) -> list[Example]:
    """Bare values, for the entity types that a form asks for and no answer holds."""
    made: list[Example] = []
    for question in questions:
        intents = [i for i in question.entity_intents or answering if i not in question.refused]
        said = [example for example in [*examples, *made] if example.intent in intents]
        held = {entity.type for example in said for entity in example.entities}
        for kind in sorted({wanted.type for wanted in question.entities} - held) if said else ():
            values = dict.fromkeys(
                example.text[entity.start : entity.end]
                for example in examples
                for entity in example.entities
                if entity.type == kind
            )
            intent = next(i for i in intents if any(example.intent == i for example in said))
            made += [
                Example(value, intent, (Entity(0, len(value), kind),))
                for value in list(values)[:_BARE_ANSWERS]
            ]
    return made


def as_answer(
    asked: Sequence[Wanted], text: str, entities: Sequence[Entity], answered: bool
) -> list[Entity]:
    """Give the role and group that the form asks for to a value whose wording names none.

    That takes a message with an answer's intent (`answered`), or one that is the value alone.
    """
    bare = len(entities) == 1 and not words_beside(text, entities)
    found = list(entities)
    for wanted in asked if answered or bare else ():
        same = [entity for entity in found if entity.type == wanted.type]
        if any((entity.role, entity.group) == wanted[1:] for entity in same):
            break
        unnamed = [entity for entity in same if bare or not entity.role]
        if unnamed:
            sure = unnamed[0].confidences["entity"]
            found[found.index(unnamed[0])] = replace(
                unnamed[0],
                role=wanted.role,
                group=wanted.group,
                confidences=dict.fromkeys(("entity", "role", "group"), sure),
            )
            break
    return found
