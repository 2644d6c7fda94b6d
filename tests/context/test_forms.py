import pytest

from rasa_joint_slu.context.forms import answering_intents, answers, as_answer, missing_answers
from rasa_joint_slu.context.script import Question, Wanted
from rasa_joint_slu.frames import Entity, Example

BARE = Example("Rome please", "inform", (Entity(0, 4, "city"),))
REQUEST = Example(
    "book a trip to Rome today", "book", (Entity(15, 19, "city"), Entity(20, 25, "day"))
)
ORIGIN = Question("form", "origin", (Wanted("city", "from"),))


def city(start, end, role=None):
    return Entity(start, end, "city", role, confidences={"entity": 0.9})


def test_the_intents_of_bare_values_are_the_answering_ones():
    assert answering_intents([BARE, REQUEST]) == ["inform"]


def test_a_request_that_holds_the_entity_is_no_answer():
    assert answers(ORIGIN, BARE, ["inform"])
    assert not answers(ORIGIN, REQUEST, ["inform"])


def test_free_text_favours_no_intent():
    assert not answers(Question("form", "address"), BARE, ["inform"])


def test_a_type_that_no_answer_holds_gets_bare_examples():
    questions = [ORIGIN, Question("form", "when", (Wanted("day"),))]
    made = missing_answers(questions, [BARE, REQUEST], ["inform"])
    assert made == [Example("today", "inform", (Entity(0, 5, "day"),))]


@pytest.mark.parametrize(
    ("text", "entity", "answered", "role"),
    [
        ("Rome please", city(0, 4), True, "from"),
        ("Rome!", city(0, 4, "to"), False, "from"),
        ("to Rome", city(3, 7, "to"), True, "to"),
        ("weather in Rome", city(11, 15), False, None),
    ],
)
def test_a_value_takes_the_asked_role_unless_the_words_say_otherwise(text, entity, answered, role):
    assert [one.role for one in as_answer(ORIGIN.entities, text, [entity], answered)] == [role]


def test_no_second_value_takes_a_role_that_the_words_have_given():
    entities = [city(0, 4), city(10, 14, "from")]
    assert as_answer(ORIGIN.entities, "Rome from Oslo", entities, True) == entities
