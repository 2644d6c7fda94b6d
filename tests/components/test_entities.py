"""The tagger's entities beside another extractor's."""

import pytest
from rasa.shared.nlu.training_data.message import Message

from rasa_joint_slu.adapters.entities import add_entities
from rasa_joint_slu.data.frames import Entity
from rasa_joint_slu.models.values import Valued

TEXT = "from Oslo to New York City or Rome"


def matched(value, kind="city", **more):
    start = TEXT.index(value)
    span = {"start": start, "end": start + len(value)}
    return {"entity": kind, **span, "value": value, "extractor": "Other", **more}


def merged(earlier, *values):
    message = Message({"text": TEXT, "entities": earlier})
    confidences = {"entity": 0.9, "role": 0.9}
    found = [
        Valued(Entity(one["start"], one["end"], "city", "to", None, confidences), one["value"])
        for one in map(matched, values)
    ]
    add_entities(message, found, "Tagger", {"city", "name"})
    return [(one["value"], one["extractor"], one.get("role")) for one in message.get("entities")]


@pytest.mark.parametrize(
    "earlier",
    [[matched("York")], [matched("York", "name")], [matched("New"), matched("York City")]],
    ids=["its type", "another type", "two"],
)
def test_a_fragment_gives_way_to_the_whole_value(earlier):
    assert merged(earlier, "New York City") == [("New York City", "Tagger", "to")]


@pytest.mark.parametrize("value", ["New York", "New York City"])
def test_the_same_or_a_longer_match_stays_and_gains_the_role(value):
    assert merged([matched(value)], "New York") == [(value, "Other", "to")]


def test_a_value_that_was_worked_out_stays():
    assert merged([matched("York") | {"value": 7}], "New York") == [(7, "Other", "to")]


def test_a_type_that_the_tagger_has_not_learnt_stays():
    assert merged([matched("York", "county")], "New York") == [
        ("York", "Other", None),
        ("New York", "Tagger", "to"),
    ]


def test_entities_of_one_type_stay_in_the_order_of_the_text():
    found = merged([matched("York"), matched("Rome")], "Oslo", "New York")
    assert [value for value, _, _ in found] == ["Oslo", "New York", "Rome"]
