"""The example bot trains cleanly, passes its own tests, and gives replies fit to copy."""

import json
import re
import uuid
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from subprocess import CompletedProcess

import pytest
import yaml
from rasa_sdk import Tracker
from rasa_sdk.executor import CollectingDispatcher

from tests.end_to_end.server import Server

SOURCE = Path(__file__).resolve().parents[2] / "example_bot"
# Any bot gets these: Rasa's dependencies are old, its validator overlooks a form's questions, it
# adds each retrieval intent to the domain a second time, and it expects examples of every `a+b`.
RASAS_OWN_WARNINGS = re.compile(
    r"DeprecationWarning|'utter_ask_(pickup|dropoff)' is not used|duplicated intents .*: faq$"
    r"|'ask_weather\+check_calendar' is listed in the domain file, but is not found in the NLU"
)
PICKUP = "Where should the taxi pick you up?"
DROPOFF = "Where should the taxi take you?"

Say = Callable[[str], list[str]]


@pytest.fixture(scope="module")
def server(example_model: Path, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Server]:
    with Server(example_model, tmp_path_factory.mktemp("server")) as server:
        yield server.ready()


@pytest.fixture
def say(server: Server) -> Say:
    return partial(server.say, uuid.uuid4().hex)


def words(annotated: str) -> tuple[str, ...]:
    plain = re.sub(r"\](\(.*?\)|\{.*?\})", "", annotated)
    return tuple(re.findall(r"\w+", plain.lower()))


@pytest.mark.usefixtures("example_model")
def test_training_finds_nothing_to_warn_of(example_training: CompletedProcess[str]) -> None:
    output = example_training.stdout + example_training.stderr
    warnings = re.findall(r".*(?:Warning:|WARNING|ERROR).*", output)
    assert [line for line in warnings if not RASAS_OWN_WARNINGS.search(line)] == []


@pytest.mark.usefixtures("example_model")
def test_training_rewrites_no_file(example_bot: Path) -> None:
    for name in ("config.yml", "domain.yml"):
        assert (example_bot / name).read_text() == (SOURCE / name).read_text()


def test_the_tested_messages_are_not_training_examples() -> None:
    blocks = yaml.safe_load((SOURCE / "data/nlu.yml").read_text())["nlu"]
    trained = {words(line) for block in blocks for line in block["examples"].splitlines()}
    stories = yaml.safe_load((SOURCE / "tests/test_stories.yml").read_text())["stories"]
    tested = [step["user"] for story in stories for step in story["steps"] if "user" in step]
    tested += [
        "How is the weather in Houston",
        "how about Orlando",
        "am I free tomorrow",
        "find hours for disney world",
        "get driving directions",
        "what about Friday",
        "no problem, go ahead",
        "of course not",
        "that's not right",
    ]
    assert [text for text in tested if words(text) in trained] == []


def test_its_test_stories_pass(
    rasa: Callable[..., CompletedProcess[str]],
    example_bot: Path,
    example_model: Path,
    tmp_path: Path,
) -> None:
    options = ["--model", example_model, "--out", tmp_path, "--no-plot"]
    run = rasa("test", *options, cwd=example_bot)
    assert run.returncode == 0, run.stderr
    report = json.loads((tmp_path / "story_report.json").read_text())["conversation_accuracy"]
    stories = yaml.safe_load((SOURCE / "tests/test_stories.yml").read_text())["stories"]
    assert report["correct"] == len(stories), (tmp_path / "failed_test_stories.yml").read_text()


def test_a_follow_up_to_nothing_asks_for_the_whole_question(say: Say) -> None:
    assert say("what about Friday") == [
        "Is that about the weather, your calendar or a place? Please ask the whole question."
    ]


def test_a_follow_up_to_directions_gets_directions(say: Say) -> None:
    say("directions to the zoo")
    assert say("what about from the hotel") == ["Looking up directions from the hotel to the zoo."]


def test_a_follow_up_reaches_past_a_fallback(say: Say) -> None:
    say("am I free tomorrow")
    assert say("asdf qwer") == ["Sorry, I did not understand. Could you put it another way?"]
    assert say("what about Friday") == ["Checking your calendar for Friday."]


def test_each_faq_gets_its_own_answer(say: Say) -> None:
    assert say("do you speak Polish") == ["I only understand English."]
    assert say("are you free to use") == ["I am free to use."]


@pytest.mark.parametrize(
    ("answer", "reply"),
    [
        ("no problem, go ahead", 'Ask "will it rain in Oslo", and then "what about Friday".'),
        ("of course not", "Okay."),
        ("that's not right", "Okay."),
    ],
)
def test_yes_and_no_are_understood_in_new_words(say: Say, answer: str, reply: str) -> None:
    assert say("what can you do")[-1] == "Would you like an example?"
    assert say(answer) == [reply]


def test_a_negated_value_fills_no_slot(say: Say) -> None:
    say("am I free tomorrow")
    assert say("Friday, not Saturday") == ["Checking your calendar for Friday."]


@pytest.mark.parametrize(
    "text",
    ["will it rain in Oslo and am I free tomorrow", "am I free tomorrow and will it rain in Oslo"],
)
def test_a_rule_answers_two_requests_in_either_order(say: Say, text: str) -> None:
    assert say(text) == [
        "Looking up the weather in Oslo for tomorrow.",
        "Checking your calendar for tomorrow.",
    ]


def test_the_documented_action_answers_a_second_request(server: Server, documented_code) -> None:
    sender, dispatcher = uuid.uuid4().hex, CollectingDispatcher()
    [reply] = server.say(sender, "when does the zoo open and will it rain tomorrow")
    tracker = Tracker.from_dict({"sender_id": sender, "latest_message": server.parses(sender)[0]})
    action = documented_code("everyday.md", "actions/actions.py")["AnswerOtherRequests"]()
    action.run(dispatcher, tracker, {})
    assert reply.startswith("Looking up the opening hours of the zoo")
    assert [one["response"] for one in dispatcher.messages] == ["utter_weather"]


def test_names_keep_their_capitals(say: Say) -> None:
    assert say("weather in Miami on Sunday") == ["Looking up the weather in Miami for Sunday."]


def test_a_new_subject_leaves_no_stale_slot(say: Say) -> None:
    say("will it snow in Denver on Monday")
    assert say("check my schedule") == ["Checking your calendar for today."]
    say("directions from the hotel to the zoo")
    assert say("directions to the mall") == [
        "Looking up directions from your location to the mall."
    ]
    assert say("what is the weather") == ["Looking up the weather in your area."]
    assert say("when does it open") == ["Which place do you want the opening hours of?"]


def test_a_bare_answer_takes_the_role_that_the_form_asks_for(say: Say) -> None:
    assert say("I need a cab") == [PICKUP]
    assert say("Madrid") == [DROPOFF]
    assert say("the airport") == ["Looking for a taxi from Madrid to the airport."]


def test_the_users_own_words_win_over_the_forms_question(say: Say) -> None:
    say("I need a cab")
    assert say("to Vienna") == [PICKUP]
    assert say("the zoo") == ["Looking for a taxi from the zoo to Vienna."]


def test_the_form_goes_on_after_an_interruption(say: Say) -> None:
    say("book a taxi to the zoo")
    assert say("when does the mall close") == [
        "Looking up the opening hours of the mall for today.",
        PICKUP,
    ]
    assert say("what about Friday") == [
        'I need the name of a place or a city, or you can say "stop".',
        PICKUP,
    ]
    assert say("from the hotel") == ["Looking for a taxi from the hotel to the zoo."]


def test_a_stopped_form_starts_afresh(say: Say) -> None:
    assert say("I need a taxi from the zoo") == [DROPOFF]
    assert say("stop") == ["Okay, I have stopped."]
    assert say("I need a cab") == [PICKUP]
