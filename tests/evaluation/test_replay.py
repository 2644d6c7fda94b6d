import asyncio
import json
import runpy
from dataclasses import replace
from pathlib import Path

import pytest
from rasa.core.agent import Agent
from rasa.core.channels import UserMessage
from rasa.shared.core.events import ActionExecuted, ActiveLoop, BotUttered, SlotSet, UserUttered
from rasa.shared.nlu.training_data.message import Message

from benchmarks.serve import read_split
from rasa_joint_slu.evaluation.archives import load_models
from rasa_joint_slu.evaluation.metrics import summary
from rasa_joint_slu.evaluation.replay import History, replay
from rasa_joint_slu.evaluation.stories import Rehearsal
from rasa_joint_slu.evaluation.suite import message_turn
from rasa_joint_slu.evaluation.turns import Conversation, Prediction, Turn

WEATHER = Turn("will it rain in Oslo tomorrow", "ask_weather", domain="weather")
FOLLOW_UP = Turn("how about Friday", "inform", domain="weather", previous_domain="weather")


@pytest.fixture(scope="module")
def model(example_model):
    return load_models([example_model])[0]


def last_domain(model, history, *conversations):
    stories = [Conversation("test", turns) for turns in conversations]
    played = replay(model.processor, stories, model.labels.intents, history)
    return played.outcomes[-1].prediction.domain


def test_the_archive_names_the_domains_and_the_threshold(model):
    assert model.labels.intents["ask_weather"] == "weather"
    assert model.labels.intents["inform"] is None
    assert model.labels.forms == {"taxi_form": "places"}
    assert model.fallback_threshold == 0.5


def test_own_history_never_sees_the_labels_and_true_history_does(model):
    mislabelled = replace(WEATHER, intent="check_calendar", domain="calendar")
    assert last_domain(model, History.PREDICTED, (mislabelled, FOLLOW_UP)) == "weather"
    assert last_domain(model, History.TRUE, (mislabelled, FOLLOW_UP)) == "calendar"


def test_no_history_is_the_same_as_a_new_conversation(model):
    alone = last_domain(model, History.PREDICTED, (FOLLOW_UP,))
    for first in (WEATHER, Turn("what is on my calendar today", "check_calendar")):
        assert last_domain(model, History.NONE, (first, FOLLOW_UP)) == alone
        assert last_domain(model, History.PREDICTED, (first,), (FOLLOW_UP,)) == alone


def test_a_turn_without_text_is_history(model):
    button = Turn(None, "check_calendar")
    assert last_domain(model, History.PREDICTED, (button, FOLLOW_UP)) == "calendar"


def test_a_form_in_a_story_gives_the_events_and_the_parse_of_a_live_one(model, example_model):
    def outline(events):
        return [
            type(event) if isinstance(event, BotUttered) else event.as_story_string()
            for event in events
            if isinstance(event, (ActionExecuted, ActiveLoop, BotUttered))
            or (isinstance(event, SlotSet) and event.key == "requested_slot")
        ]

    order, answer = "please order a cab for me", "from the airport"

    async def live_events():
        agent = Agent.load(example_model)
        for text in (order, answer):
            await agent.handle_text(text, sender_id="live")
        return list((await agent.tracker_store.retrieve("live")).events)

    live = asyncio.run(live_events())
    first, second = (i for i, event in enumerate(live) if isinstance(event, UserUttered))
    story = [
        UserUttered(order, {"name": "order_taxi"}),
        ActionExecuted("taxi_form"),
        UserUttered(answer, {"name": "inform"}),
    ]
    turns = asyncio.run(Rehearsal(model.processor.domain, model.labels, ()).turns(story))
    played = replay(model.processor, [Conversation("taxi", turns)], model.labels.intents)

    assert outline([*turns[1].events, ActionExecuted("action_listen")]) == outline(
        live[first:second]
    )
    assert played.outcomes[1].prediction == Prediction.from_parse(live[second].parse_data)

    stated = {"context": {"action": "taxi_form", "slot": turns[1].asked_slot}}
    alone = message_turn(Message.build(answer, "inform", example_metadata=stated), model.labels, ())
    assert outline(alone.events) == outline(turns[1].events)[:3]


def test_figures_agree_with_the_reference_scorer(model, shared, tmp_path):
    def row(conversation, text, intent, domain, bot=None, *entities):
        spans = [
            {"start": text.index(word), "end": text.index(word) + len(word), "entity": entity}
            for word, entity in entities
        ]
        keys = ("conversation", "text", "intent", "domain", "bot", "entities")
        return dict(zip(keys, (conversation, text, intent, domain, bot, spans), strict=True))

    said = {"action": "utter_weather", "text": "Sunny."}
    asked = {"action": "taxi_form", "text": "From where?", "asks": "pickup"}
    rows = [
        row(1, "rain in Oslo?", "ask_weather", "weather", None, ("Oslo?", "city")),
        row(1, "and on Friday", "inform", "weather", said, ("on Friday", "day")),
        row(1, "is it cold", "check_calendar", "calendar", said),
        row(2, "a taxi to the zoo", "order_taxi", "places", None, ("the zoo", "place")),
        row(2, "the airport", "inform", "places", asked, ("the airport", "place")),
        row(2, "will it snow", "ask_weather", "weather", said),
    ]
    split = tmp_path / "split.jsonl"
    split.write_text("".join(json.dumps(row) + "\n" for row in rows))
    reference = runpy.run_path(shared / "tools/score.py")
    parses, _ = asyncio.run(reference["replay"](model.processor, rows, True))

    ours = summary(replay(model.processor, read_split(split), model.labels.intents).outcomes)
    expected = {name: value / 100 for name, value in reference["metrics"](rows, parses).items()}
    assert {name: ours[name] for name in expected} == pytest.approx(expected, abs=1e-4)


def test_a_beginning_that_conversations_share_is_parsed_once_and_still_heard(model):
    first = replace(WEATHER, beginning=0)
    # Only a second parse could make this text anything but the weather.
    again = replace(first, text="what is on my calendar today", repeated=True)
    stories = [Conversation("", (first,)), Conversation("", (again, FOLLOW_UP))]
    played = replay(model.processor, stories, model.labels.intents)
    assert [outcome.prediction.domain for outcome in played.outcomes] == ["weather", "weather"]


def test_the_domains_of_a_model_in_the_first_stored_format_are_read():
    [old] = load_models([Path(__file__).parents[1] / "stored/format-1.tar.gz"])
    assert old.labels.intents == {"fly": "travel", "rain": "weather", "inform": None}


def test_a_single_message_is_parsed_alone_and_a_storys_first_as_an_opening(model):
    def confidence(conversation, history=History.PREDICTED):
        (outcome,) = replay(model.processor, [conversation], {}, history).outcomes
        return outcome.prediction.confidence

    story = Conversation("test", (Turn("Friday rain", "inform"),))
    alone = asyncio.run(model.processor.parse_message(UserMessage("Friday rain")))
    (best, *_) = (one for one in alone["intent_ranking"] if one["name"] != "nlu_fallback")
    assert confidence(replace(story, from_start=False)) == best["confidence"]
    assert confidence(story, History.NONE) == best["confidence"] != confidence(story)
