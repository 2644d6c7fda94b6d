import pytest

from rasa_joint_slu.data.dialogues import EntityMapping, Question
from rasa_joint_slu.data.frames import Entity, Example, Vectors
from rasa_joint_slu.features.featurizer import Featurizer
from rasa_joint_slu.features.gazetteer import Gazetteer
from rasa_joint_slu.features.vectors import VectorScaler
from rasa_joint_slu.models.answers import (
    Asked,
    answering_intents,
    answers,
    as_answer,
    missing_answers,
)

BARE = Example("Rome please", "inform", (Entity(0, 4, "city"),))
REQUEST = Example(
    "book a trip to Rome today", "book", (Entity(15, 19, "city"), Entity(20, 25, "day"))
)
ORIGIN = Question("form", "origin", (EntityMapping("city", "from"),))


def city(start, end, role=None):
    return Entity(start, end, "city", role, confidences={"entity": 0.9})


def test_the_intents_of_bare_values_are_the_answering_ones():
    assert answering_intents([BARE, REQUEST]) == ["inform"]


def test_one_bare_value_makes_no_answering_intent_of_one_that_seldom_has_a_value():
    agreeing = [Example(text, "affirm") for text in ("yes", "sure", "fine", "ok")]
    stray = Example("yes Rome", "affirm", (Entity(4, 8, "city"),))
    assert answering_intents([BARE, *agreeing, stray]) == ["inform"]


def test_a_request_that_holds_the_entity_is_no_answer():
    assert answers(ORIGIN, BARE, ["inform"])
    assert not answers(ORIGIN, REQUEST, ["inform"])


def test_free_text_favours_no_intent():
    assert not answers(Question("form", "address"), BARE, ["inform"])


def test_a_type_that_no_answer_holds_gets_bare_examples():
    questions = [ORIGIN, Question("form", "when", (EntityMapping("day"),))]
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


@pytest.mark.parametrize(
    ("written", "given"),
    [
        ("[Rose](name) [Green](colour)", False),
        ("T. [J. Whitlock](name)", False),
        ("[Ola](name) Nordmann", False),
        ("[Friday](day)", False),
        ("For [Rose](name)", True),
        ("umm [Rose](name)", True),
        ("I [Rose](name)", True),
        ("[Rose](name) [Friday](day)", True),
        ("[Rose](first_name) Green", True),
    ],
)
def test_a_value_counts_as_given_unless_a_longer_name_may_hold_it(example, written, given):
    values = Gazetteer({"seen:name": ["ann lee"], "seen:first_name": ["ann"]}, {})
    featurizer, _ = Featurizer.fit({"for": 1, "i": 1, "t": 1}, values, VectorScaler(), {}, False)
    said, asked = example(written), Asked(["name", "first_name"], ["day"], featurizer)
    assert asked.is_given(featurizer.read(said.text, Vectors()), said.entities) is given
