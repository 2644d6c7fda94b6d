"""The short cuts through Rasa give what its own way gives."""

import asyncio

import pytest
from dask.callbacks import Callback
from rasa.core.channels import UserMessage
from rasa.engine.constants import PLACEHOLDER_MESSAGE, PLACEHOLDER_TRACKER
from rasa.engine.runner.dask import DaskGraphRunner
from rasa.shared.core.domain import Domain

from tests.components.project import LINEAR, Project, Served

TEXTS = "book a trip", "Oslo", "what is the weather", "how about Lima", "/greet"


def plans(bot: Served) -> int:
    """How often Dask schedules a graph during a conversation."""
    started = []
    with Callback(start=started.append):
        bot.talk(*TEXTS)
    return len(started)


def test_only_a_bot_with_our_components_goes_without_dask(bot: Served, project: Project) -> None:
    assert plans(bot) == 0
    assert plans(Served(project.train(*LINEAR))) > len(TEXTS)


@pytest.mark.parametrize("text", TEXTS)
def test_a_parse_and_a_prediction_are_those_of_rasas_own_runner(bot: Served, text: str) -> None:
    processor = bot.agent.processor
    nlu, core = processor.model_metadata.nlu_target, processor.model_metadata.core_target
    found = []
    for run in DaskGraphRunner.run, DaskGraphRunner.run.__wrapped__:
        tracker = bot.talk("book a trip")
        inputs = {PLACEHOLDER_MESSAGE: [UserMessage(text)], PLACEHOLDER_TRACKER: tracker}
        (message,) = run(processor.graph_runner, inputs, [nlu])[nlu]
        asyncio.run(processor._handle_message_with_tracker(UserMessage(text), tracker))
        action = run(processor.graph_runner, {PLACEHOLDER_TRACKER: tracker}, [core])[core]
        parse = message.as_dict(only_output_properties=True) | {"message_id": None}
        found.append((parse, action.probabilities))
    assert found[0] == found[1]


def test_only_an_empty_domain_is_empty(bot: Served) -> None:
    assert Domain.empty().is_empty()
    assert not bot.agent.domain.is_empty()
