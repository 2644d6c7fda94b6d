import asyncio
import json
import shutil
import sys
from pathlib import Path

import pexpect
import pytest
from prompt_toolkit.application import create_app_session
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output import DummyOutput
from rasa.core.channels import UserMessage
from rasa.core.tracker_store import RedisTrackerStore, SQLTrackerStore
from rasa.shared.core.events import ActionExecuted, SessionStarted
from rasa.shared.importers.importer import TrainingDataImporter

from rasa_joint_slu.adapters.nlu_data import read_dataset
from rasa_joint_slu.cli.main import main
from rasa_joint_slu.cli.review_prompt import Session
from rasa_joint_slu.cli.terminal import working
from rasa_joint_slu.data.frames import Context
from rasa_joint_slu.diagnostics.candidates import find_candidates
from rasa_joint_slu.diagnostics.reviewed import Reviewed
from rasa_joint_slu.diagnostics.sources import read_sources
from rasa_joint_slu.diagnostics.stores import Conversations
from rasa_joint_slu.errors import JointSluError
from tests.end_to_end.server import LOOPBACK

ODD = "purple monkey \x1b[2J dishwasher"
CONVERSATIONS = {
    "ada": ["will it rain in Oslo on Monday", "/greet", "check my calendar"],
    "bob": [ODD],
    "cy": [ODD.upper() + "!"],
    "di": [ODD.replace("monkey", "monkeys")],
    "eve": ["I need a taxi", "Fenway Park"],
}
SQL = "tracker_store: {type: SQL, dialect: sqlite, db: store.db}"


@pytest.fixture(scope="module")
def trackers(model):
    """The conversations, as the example bot has them. Each lies in a session that has ended."""

    async def talk(sender, texts):
        for text in texts:
            await model.processor.handle_message(UserMessage(text, sender_id=sender))
        tracker = await model.processor.tracker_store.retrieve_full_tracker(sender)
        tracker.update(ActionExecuted("action_session_start"))
        tracker.update(SessionStarted())
        return tracker

    return [asyncio.run(talk(*conversation)) for conversation in CONVERSATIONS.items()]


@pytest.fixture
def bot(trackers, model, example_bot, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(example_bot, tmp_path / "bot"))
    Path("endpoints.yml").write_text(SQL)
    store = SQLTrackerStore(model.processor.domain, db="store.db")
    for tracker in trackers:
        asyncio.run(store.save(tracker))


def candidates(model, done=()):
    store = Conversations(Path("endpoints.yml"), model.processor.domain)
    return asyncio.run(find_candidates(store, model.processor, done, lambda senders, _: senders))


def label(model, turns, keys):
    session = Session(model, [], Reviewed(Path("data/reviewed.yml")))
    pipe = create_pipe_input()
    pipe.send_text(keys)
    with working(debug=False), create_app_session(pipe, DummyOutput()):
        asyncio.run(asyncio.wait_for(session.offer(turns), 60))  # It may wait for another key.
    pipe.close()
    return [one.example for one in read_sources([Path("data/reviewed.yml")]).examples]


def test_the_list_has_the_worst_turn_first_and_once(bot, documented, capsys):
    stored = Path("store.db").read_bytes()
    [(arguments, output)] = [one for one in documented("review.md") if "--list" in one[0]]
    assert main(arguments) == 0
    first, *others = map(json.loads, capsys.readouterr().out.splitlines())
    assert first.keys() == json.loads(output.splitlines()[0]).keys()
    assert (first["intent"], first["count"]) == ("nlu_fallback", 3)
    assert "fell back" in first["reason"]
    # Two other messages are training examples, and one is a button's.
    assert {one["text"] for one in others} == {"will it rain in Oslo on Monday", "Fenway Park"}
    assert Path("store.db").read_bytes() == stored


def test_redis_gives_the_same_turns_and_is_only_read(bot, trackers, model, redis_port):
    from_sql = [(one.sender, one.text, one.reason) for one in candidates(model)]
    store = RedisTrackerStore(model.processor.domain, LOOPBACK, redis_port, key_prefix="shop")
    for tracker in trackers:
        asyncio.run(store.save(tracker))
    Path("endpoints.yml").write_text(
        f"tracker_store: {{type: redis, url: {LOOPBACK}, port: {redis_port}, key_prefix: shop}}"
    )
    changes = (
        pytest.importorskip("redis")
        .Redis(LOOPBACK, redis_port)
        .info()["rdb_changes_since_last_save"]
    )
    assert [(one.sender, one.text, one.reason) for one in candidates(model)] == from_sql
    assert (
        pytest.importorskip("redis")
        .Redis(LOOPBACK, redis_port)
        .info()["rdb_changes_since_last_save"]
        == changes
    )


@pytest.mark.parametrize(
    ("endpoints", "message"),
    [("action_endpoint:", "names no tracker store"), (SQL, "store.db does not exist")],
)
def test_a_missing_store_is_named_and_not_created(model, tmp_path, monkeypatch, endpoints, message):
    monkeypatch.chdir(tmp_path)
    Path("endpoints.yml").write_text(endpoints)
    with pytest.raises(JointSluError, match=message):
        candidates(model)
    assert not Path("store.db").exists()


def test_answers_are_saved_and_not_asked_again(bot, model, capsys):
    turns = sorted(candidates(model), key=lambda one: one.text.lower())
    assert [one.text[:4].lower() for one in turns] == ["chec", "fenw", "i ne", "purp", "will"]
    capsys.readouterr()
    edit = "e\x15[Fenway Park](plaec)\r\x15[Fenway Park](place)\r"
    examples = label(model, turns, f"s{edit}?1\riout_of_scope\rq")
    assert [(one.label, [e.type for e in one.entities]) for one in examples[:2]] == [
        ("inform", ["place"]),
        ("order_taxi", []),
    ]
    assert examples[2].label == "out_of_scope"
    shown = capsys.readouterr().out
    assert "bot:  Where should the taxi pick you up?" in shown
    assert "Did you mean `place`?" in shown
    assert "\x1b" not in shown
    left = candidates(model, Reviewed(Path("data/reviewed.yml")).asked())
    assert [one.text for one in left] == ["will it rain in Oslo on Monday"]


def test_a_turn_keeps_the_context_that_it_needs_and_adds_no_story(bot, model):
    def imported():
        return TrainingDataImporter.load_from_config("config.yml", "domain.yml", ["data"])

    stories = len(imported().get_stories().story_steps)
    turn = next(one for one in candidates(model) if one.text == "Fenway Park")
    # Alone, the name of a place does not order a taxi. At this question it is likelier to.
    label(model, [turn], "iorder_taxi\r")
    examples = read_dataset(imported().get_nlu_data(), None).examples
    [learnt] = [one for one in examples if one.context]
    assert (learnt.text, learnt.context) == (turn.text, Context(action="taxi_form", slot="pickup"))
    assert len(imported().get_stories().story_steps) == stories


def test_one_key_in_a_terminal_saves_at_once(bot, documented, monkeypatch):
    monkeypatch.setenv("PROMPT_TOOLKIT_NO_CPR", "1")
    arguments = ["-m", "rasa_joint_slu.cli", *documented("review.md")[0][0]]
    with pexpect.spawn(sys.executable, arguments, timeout=300, dimensions=(40, 120)) as terminal:
        terminal.expect("q: quit")
        terminal.send("1")
        terminal.expect("2 of 3(?s:.*)q: quit")
        assert "dishwasher" in Path("data/reviewed.yml").read_text().lower()
        terminal.sendintr()
        terminal.expect(pexpect.EOF)
    assert terminal.exitstatus == 130


def test_without_a_terminal_it_points_at_the_list(tmp_path, capsys):
    assert main(["review", "--model", str(tmp_path), "--endpoints", str(tmp_path)]) == 2
    assert "add --list" in capsys.readouterr().err
