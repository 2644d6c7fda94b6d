"""What answers a form's question, among the examples and in a live message.

Stories leave these turns out.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from rasa_joint_slu.data.dialogues import EntityMapping, Question
from rasa_joint_slu.data.frames import NEGATED, Entity, Example
from rasa_joint_slu.features.featurizer import Featurizer, Text
from rasa_joint_slu.features.gazetteer import SEEN
from rasa_joint_slu.features.tokens import Token, covering, split

_SHORT_SHARE = 0.25
_BARE_ANSWERS = 5


class Asked(NamedTuple):
    """The question that a message answers."""

    types: Collection[str]
    others: Collection[str]
    """The types that the form's other questions ask for."""
    featurizer: Featurizer

    def is_given(self, text: Text, found: Sequence[Entity]) -> bool:
        """Whether a value was found, and is no mere part of a name as "Rose" is of "Rose Green"."""
        types = {one.type for one in found}
        given = [one.type for one in found if one.type in self.types]
        if not given or types.intersection(self.others):
            return bool(given)
        seen = self.featurizer.gazetteer.values.get(f"{SEEN}:{given[0]}", ())
        return not any(" " in value for value in seen) or not all(
            self._is_name(text.string, one) for one in _beside(text.tokens, found)
        )

    def _is_name(self, string: str, token: Token) -> bool:
        start, end, word = token
        is_initial = len(word) == 1 and string.startswith(".", end)
        return string[start].isupper() and (is_initial or not self.featurizer.is_known(word))


def words_beside(text: str, entities: Sequence[Entity]) -> int:
    """How many words and numbers lie outside the entities."""
    return len(_beside(split(text), entities))


def _beside(tokens: Sequence[Token], entities: Sequence[Entity]) -> list[Token]:
    inside = {at for entity in entities for at in covering(tokens, entity.start, entity.end)}
    return [one for at, one in enumerate(tokens) if at not in inside and one.word[0].isalnum()]


def answering_intents(
    examples: Sequence[Example], questions: Sequence[Question] = (), starters: Collection[str] = ()
) -> list[str]:
    """The intents like `inform`, whose examples are often little but a value. Likeliest first.

    Where answers are wordier, it is the intent that starts no form and gives most of their values.
    """
    asked = {wanted.type for question in questions for wanted in question.entities}
    totals = Counter(example.intent for example in examples)
    valued: Counter[str] = Counter()
    bare: Counter[str] = Counter()
    telling: Counter[str] = Counter()
    for example in examples:
        if example.intent and example.entities:
            valued[example.intent] += 1
            bare[example.intent] += words_beside(example.text, example.entities) <= 1
            telling[example.intent] += any(one.type in asked for one in example.entities)
    short = [name for name, n in bare.most_common() if n and n >= _SHORT_SHARE * valued[name]]
    short = [name for name in short if valued[name] >= _SHORT_SHARE * totals[name]]
    wordy = [name for name, n in telling.most_common() if name not in starters]
    return short or [name for name in wordy[:1] if 2 * telling[name] >= totals[name]]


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
    asked: Sequence[EntityMapping], text: str, entities: Sequence[Entity], answered: bool
) -> list[Entity]:
    """Give the role and group that the form asks for to a value whose wording names none.

    That takes a message with an answer's intent (`answered`), or one that is the value alone.
    """
    bare = len(entities) == 1 and not words_beside(text, entities)
    found = list(entities)
    for wanted in asked if answered or bare else ():
        same = [one for one in found if one.type == wanted.type and one.role != NEGATED]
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
