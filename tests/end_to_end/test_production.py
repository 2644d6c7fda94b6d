"""Context survives replicas, crashes and new models, as docs/production.md says."""

import shutil
import subprocess
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import pytest
import yaml

from benchmarks.runs import ENVIRONMENT
from tests.end_to_end.conversations import conversation
from tests.end_to_end.server import LOOPBACK, Server

# It sorts first among intents and among domains, so every label moves to another index.
NEW_SKILL = """
nlu:
- intent: alarm_set
  metadata: {domain: alarms}
  examples: |
    - wake me up at seven
    - set an alarm
    - I need an alarm for the morning
    - wake me early
rules:
- rule: Set an alarm
  steps:
  - intent: alarm_set
  - action: utter_alarm
"""

Replica = Callable[[], Server]


@pytest.fixture(scope="module")
def folder(documented_files: Callable[[str], Path]) -> Path:
    return documented_files("production.md")


@pytest.fixture(scope="module")
def replica(redis_port: int, example_model: Path, folder: Path) -> Replica:
    environment = ENVIRONMENT | {"REDIS_HOST": LOOPBACK, "REDIS_PORT": str(redis_port)}
    endpoints = ["--endpoints", "endpoints-redis.yml"]
    return partial(Server, example_model, folder, *endpoints, environment=environment)


@pytest.fixture(scope="module")
def replicas(replica: Replica) -> Iterator[list[Server]]:
    with replica() as first, replica() as second:
        yield [first.ready(), second.ready()]


@pytest.fixture(scope="module")
def retrained_model(
    rasa: Callable[..., subprocess.CompletedProcess[str]], example_bot: Path, folder: Path
) -> Path:
    leftovers = shutil.ignore_patterns(".rasa", "models")
    bot = shutil.copytree(example_bot, folder / "retrained", ignore=leftovers)
    (bot / "data/alarms.yml").write_text(NEW_SKILL)
    domain = yaml.safe_load((bot / "domain.yml").read_text())
    domain["intents"].append("alarm_set")
    domain["slots"]["domain"]["values"].append("alarms")
    domain["responses"]["utter_alarm"] = [{"text": "Opening your alarms."}]
    (bot / "domain.yml").write_text(yaml.safe_dump(domain, sort_keys=False))
    run = rasa("train", "--fixed-model-name", "retrained", cwd=bot)
    assert run.returncode == 0, run.stdout + run.stderr
    return bot / "models/retrained.tar.gz"


def play(servers: Sequence[Server], name: str, seed: int) -> tuple[list[Any], list[Any]]:
    """The replies and parses of a conversation whose turns go to the servers in rotation."""
    sender, turns = f"{name}-{seed}", conversation(seed)
    replies = [servers[n % len(servers)].say(sender, text) for n, text in enumerate(turns)]
    parses = servers[0].parses(sender)
    assert all(replies)
    assert len(parses) == len(turns)
    return replies, parses


def begin_conversations(server: Server, name: str) -> None:
    server.say(f"{name}-weather", "How is the weather in Houston")
    server.say(f"{name}-calendar", "am I free tomorrow")
    server.say(f"{name}-form", "I need a taxi from the hotel")


def assert_conversations_go_on(server: Server, name: str) -> None:
    assert server.say(f"{name}-weather", "what about Friday") == [
        "Looking up the weather in Houston for Friday."
    ]
    assert server.say(f"{name}-calendar", "what about Friday") == [
        "Checking your calendar for Friday."
    ]
    assert server.say(f"{name}-form", "Times Square") == [
        "Looking for a taxi from the hotel to Times Square."
    ]


def test_alternating_between_replicas_changes_no_answer(replicas: list[Server]) -> None:
    assert play(replicas, "alternating", seed=0) == play(replicas[:1], "staying", seed=0)


def test_interleaved_conversations_do_not_mix(replicas: list[Server]) -> None:
    seeds = range(8)
    with ThreadPoolExecutor(len(seeds)) as pool:
        together = list(pool.map(partial(play, replicas, "together"), seeds))
    assert together == [play(replicas[:1], "alone", seed) for seed in seeds]


def test_context_outlives_a_killed_replica(replica: Replica, replicas: list[Server]) -> None:
    with replica() as doomed:
        begin_conversations(doomed.ready(), "killed")
        doomed.kill()
    assert_conversations_go_on(replicas[0], "killed")


def test_context_carries_over_to_a_retrained_model_and_back(
    replica: Replica, replicas: list[Server], retrained_model: Path
) -> None:
    with replica() as upgraded:
        begin_conversations(upgraded.ready(), "swapped")
        upgraded.swap_model(retrained_model)
        assert upgraded.say("newcomer", "wake me up at seven") == ["Opening your alarms."]
        assert_conversations_go_on(upgraded, "swapped")
        begin_conversations(upgraded, "rolling")
    assert_conversations_go_on(replicas[0], "rolling")
    assert replicas[0].say("newcomer", "am I free tomorrow") == [
        "Checking your calendar for tomorrow."
    ]


def test_context_outlives_a_restart_with_the_sql_store(example_model: Path, folder: Path) -> None:
    start = partial(Server, example_model, folder, "--endpoints", "endpoints-sql.yml")
    with start() as before:
        begin_conversations(before.ready(), "restarted")
    with start() as after:
        assert_conversations_go_on(after.ready(), "restarted")
