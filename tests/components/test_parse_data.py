"""What a parse holds, for ordinary messages and for awkward ones."""

import asyncio
import json
import logging
from typing import Any

import pytest
from hypothesis import given, settings, strategies
from rasa.core.channels import UserMessage
from rasa.shared.core.events import ActionExecuted, UserUttered

from rasa_joint_slu.data.frames import MAX_CHARACTERS
from tests.components.project import Served


def types(value: Any) -> set[type]:
    if isinstance(value, dict):
        value = [*value, *value.values()]
    return set().union(*map(types, value)) if isinstance(value, list | tuple) else {type(value)}


def test_an_entity_has_the_keys_that_diet_gives_it(bot: Served) -> None:
    (city,) = bot.parse("book a trip to Paris")["entities"]
    confidences = [city.pop("confidence_entity"), city.pop("confidence_role")]
    assert all(0.5 < confidence <= 1 for confidence in confidences)
    assert city == {
        "entity": "city",
        "start": 15,
        "end": 20,
        "value": "Paris",
        "role": "to",
        "extractor": "JointTagger",
    }


def test_each_ranking_starts_with_the_answer(bot: Served) -> None:
    parse = bot.parse("will it rain in Lima")
    assert (parse["intent"]["name"], parse["domain"]["name"]) == ("ask_weather", "weather")
    assert parse["intent_ranking"][0] == parse["intent"]
    assert parse["domain_ranking"][0] == parse["domain"]


def test_intents_starts_with_the_main_intent(bot: Served) -> None:
    parse = bot.parse("will it rain in Lima")
    assert parse["intents"] == [parse["intent"] | {"start": 0, "end": 20}]


def test_a_form_answer_is_plain_json(bot: Served) -> None:
    events = bot.talk("book a trip", "Oslo").events
    parse = [event for event in events if isinstance(event, UserUttered)][-1].parse_data
    assert parse["entities"][0]["role"] == "to"
    assert types(parse) <= {str, int, float, type(None)}


@settings(derandomize=True, deadline=None, database=None, max_examples=50)
@given(strategies.lists(strategies.text() | strategies.just(" Paris ")).map("".join))
def test_any_text_gives_json_and_offsets_into_the_text(bot: Served, text: str) -> None:
    parse = bot.parse(f"a{text}")
    parse = json.loads(json.dumps(parse, allow_nan=False))
    assert all(parse["text"][e["start"] : e["end"]] == e["value"] for e in parse["entities"])


@pytest.mark.parametrize("text", ["", " \n", "\u200b"])
def test_an_empty_message_gets_no_intent(bot: Served, text: str) -> None:
    parse = bot.parse(text)
    assert parse["intent"] == parse["domain"] == {"name": None, "confidence": 0.0}
    assert parse["entities"] == parse["intents"] == parse["intent_ranking"] == []


def test_a_message_over_the_limit_gets_no_intent_and_a_warning(
    bot: Served, caplog: pytest.LogCaptureFixture
) -> None:
    longest = ("weather " * MAX_CHARACTERS)[: MAX_CHARACTERS - 1] + "!"
    assert bot.parse(longest)["intent"]["name"]
    assert "limit" not in caplog.text
    assert bot.parse(longest + "!")["intent"]["name"] is None
    assert "10,001 characters unparsed: the limit is 10,000" in caplog.text


def test_an_unknown_action_counts_as_none(bot: Served) -> None:
    def after(action: str) -> dict:
        tracker = bot.talk("will it rain in Lima")
        tracker.update(ActionExecuted(action))
        return asyncio.run(bot.agent.processor.parse_message(UserMessage("Oslo"), tracker))

    assert after("action_new") == after("action_newer")
    assert after("action_new")["domain"]["name"] == "weather"


def test_what_users_type_stays_out_of_the_logs(
    bot: Served, caplog: pytest.LogCaptureFixture
) -> None:
    caplog.set_level(logging.INFO)
    bot.talk("book a trip", "Secretville", "Secretville " * 1000)
    assert "limit" in caplog.text
    assert "secret" not in caplog.text.lower()
