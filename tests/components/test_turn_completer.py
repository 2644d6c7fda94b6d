"""`domain_slot` where a message reaches the policies without passing the bot's pipeline."""

import asyncio
from pathlib import Path

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from rasa.core.channels import UserMessage
from rasa.core.http_interpreter import RasaNLUHttpInterpreter
from rasa.utils.endpoints import EndpointConfig

from tests.components.project import DOMAIN, RULES, Project, Served, classifier, tagger

WEATHER, TRIP, UNCLEAR = "what is the weather in Paris", "book a trip to Paris", "zzkq blorp"
TWO_STAGES = """
- rule: unclear
  steps:
  - intent: nlu_fallback
  - action: action_two_stage_fallback
  - active_loop: action_two_stage_fallback
"""


@pytest.fixture(scope="module")
def cautious(tmp_path_factory: pytest.TempPathFactory) -> Path:
    project = Project(tmp_path_factory.mktemp("cautious"))
    project.write(rules=RULES + TWO_STAGES, domain=DOMAIN.replace("pressed", "out_of_scope"))
    fallback = {"name": "FallbackClassifier", "threshold": 0.7}
    return project.train(tagger(epochs=4), classifier(epochs=4, domain_slot="topic"), fallback)


@pytest.fixture(scope="module")
def served(cautious: Path) -> Served:
    return Served(cautious)


@pytest.mark.parametrize(
    ("texts", "domain"),
    [
        ((WEATHER, UNCLEAR, "/book_trip"), "travel"),
        ((UNCLEAR, WEATHER), "weather"),
        ((WEATHER, UNCLEAR, "/out_of_scope", TRIP), "travel"),
        ((WEATHER, UNCLEAR, "/greet"), "weather"),
    ],
)
def test_the_slot_follows_a_two_stage_fallback(served: Served, texts: tuple, domain: str) -> None:
    tracker = served.talk(*texts)
    assert "action_two_stage_fallback" in [getattr(e, "action_name", "") for e in tracker.events]
    assert tracker.get_slot("topic") == domain


def test_behind_an_nlu_server_the_slot_is_kept_and_the_log_tells_of_lost_context(
    cautious: Path, served: Served, caplog: pytest.LogCaptureFixture
) -> None:
    async def parse(request: web.Request) -> web.Response:
        return web.json_response(await served.agent.parse_message((await request.json())["text"]))

    async def topics(*texts: str) -> list[str]:
        app, found = web.Application(), []
        app.router.add_post("/model/parse", parse)
        async with TestServer(app, host="127.0.0.1") as server:
            remote = RasaNLUHttpInterpreter(EndpointConfig(str(server.make_url("/"))))
            async with remote.session:
                agent = Served(cautious, http_interpreter=remote).agent
                for text in texts:
                    await agent.handle_message(UserMessage(text, sender_id="ada"))
                    found.append((await agent.tracker_store.retrieve("ada")).get_slot("topic"))
        return found

    assert asyncio.run(topics(WEATHER, "hello", "/book_trip")) == ["weather", "weather", "travel"]
    assert caplog.text.count("delete `nlu:` from endpoints.yml") == 1
