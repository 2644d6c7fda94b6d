"""Bare answers to a form's questions: known values and new ones, as people type them."""

from collections.abc import Sequence
from random import Random

from rasa_joint_slu.data.dialogues import Question
from rasa_joint_slu.data.frames import Context, Entity, Example
from rasa_joint_slu.training.fake_words import FakeWords
from rasa_joint_slu.training.values import Values


def bare_answers(
    questions: Sequence[Question],
    answering: Sequence[str],
    values: Values,
    fake_words: FakeWords,
    count: int,
    random: Random,
) -> list[Example]:
    asked = [
        (question, wanted, intents[0])
        for question in questions
        for wanted in question.entities
        if (
            intents := [
                i for i in question.entity_intents or answering if i not in question.refused
            ]
        )
    ]
    made = []
    for question, wanted, intent in random.choices(asked, k=count) if asked else ():
        text = fake_words.value(wanted.type)
        if text is None:
            continue
        entity = Entity(0, len(text), wanted.type)
        if wanted.type in values.by_type and random.random() < 0.4:
            text, entity = values.phrase(wanted.type, random)
        context = Context(action=question.form, slot=question.slot)
        made.append(
            Example(text + "." * (random.random() < 0.3), intent, (entity,), context=context)
        )
    return made
