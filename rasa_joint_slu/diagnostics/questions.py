"""A form's questions that no example can answer."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from rasa.shared.core.domain import Domain
from rasa.shared.core.training_data.structures import StoryGraph

from rasa_joint_slu.adapters.story_data import read_dialogues
from rasa_joint_slu.data.dialogues import Question
from rasa_joint_slu.data.frames import Example
from rasa_joint_slu.diagnostics.findings import Finding
from rasa_joint_slu.diagnostics.places import Outline, Place
from rasa_joint_slu.evaluation.faults import reading
from rasa_joint_slu.evaluation.files import data_files
from rasa_joint_slu.models.answers import answering_intents, answers, missing_answers


def unanswerable(
    path: Path, examples: Sequence[Example], has_pretrained_extractor: bool
) -> Iterator[Finding]:
    """`path` is the domain's. Duckling and spaCy find their types without any example."""
    with reading(path):
        domain = Domain.load(str(path))
        questions = read_dialogues(StoryGraph([]), domain).questions
    intents = {example.intent or "" for example in examples}
    types = {entity.type for example in examples for entity in example.entities}
    made_up = missing_answers(questions, examples, answering_intents(examples, questions))
    for question in questions:
        elsewhere = has_pretrained_extractor and {one.type for one in question.entities} - types
        answered = any(answers(question, one, intents) for one in (*examples, *made_up))
        if not (answered or elsewhere or _needs_no_example(domain, question.slot)):
            place = _place(path, question)
            yield Finding("unanswerable", question.slot, place, _advice(question))


def _needs_no_example(domain: Domain, slot: str) -> bool:
    return any(
        mapping["type"] in ("custom", "from_trigger_intent")
        or (mapping["type"] in ("from_text", "from_intent") and not mapping.get("intent"))
        for one in domain.slots
        if one.name == slot
        for mapping in one.mappings
    )


def _advice(question: Question) -> str:
    ways = [f"of {intent}" for intent in question.intents]
    within = f"of {' or '.join(question.entity_intents)} " if question.entity_intents else ""
    ways += [f"{within}with [value]({one.type})" for one in question.entities]
    fix = "Give the slot a mapping that applies in this form."
    if ways:
        fix = f"Write examples {', or '.join(dict.fromkeys(ways))}."
    return f"{question.form} asks for this slot, and no example answers it. {fix}"


def _place(path: Path, question: Question) -> Place:
    for file in data_files(path)[0]:
        if question.form in (file.content.get("forms") or ()):
            forms = Outline(file).content["forms"]
            slots = (forms[question.form] or {}).get("required_slots", [])
            if question.slot in slots:
                return Place(file.path, slots.lc.item(slots.index(question.slot))[0] + 1)
    return Place(path, 1)
