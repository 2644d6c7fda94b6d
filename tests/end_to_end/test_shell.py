"""The example bot in a real `rasa shell`, typed to as a person would."""

import os
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import pexpect
import pytest

from tests.end_to_end.server import LOOPBACK, free_port

# The shell prints the bot's replies, and nothing else, in this blue.
REPLY = re.compile(r"\x1b\[94m(.*?)\x1b\[0m")
# prompt_toolkit turns on bracketed paste once it is ready for keys.
READY = re.escape("\x1b[?2004h")

Say = Callable[[str], list[str]]


@pytest.fixture(scope="module")
def shell(example_model: Path, tmp_path_factory: pytest.TempPathFactory) -> Iterator[Say]:
    address = ["--interface", LOOPBACK, "--port", str(free_port())]
    with pexpect.spawn(
        sys.executable,
        ["-m", "rasa", "shell", "--model", str(example_model), *address],
        cwd=tmp_path_factory.mktemp("shell"),
        env=os.environ | {"PROMPT_TOOLKIT_NO_CPR": "1", "TERM": "xterm"},
        encoding="utf-8",
        timeout=180,
    ) as terminal:

        def say(text: str) -> list[str]:
            terminal.send(text + "\r")
            terminal.expect(READY)
            return REPLY.findall(terminal.before)

        terminal.expect(READY)
        yield say


@pytest.fixture
def say(shell: Say) -> Say:
    shell("/restart")
    return shell


def test_the_papers_conversation_moves_through_three_domains(say: Say) -> None:
    assert say("How is the weather in Houston") == ["Looking up the weather in Houston."]
    assert say("how about Orlando") == ["Looking up the weather in Orlando."]
    assert say("am I free tomorrow") == ["Checking your calendar for tomorrow."]
    assert say("find hours for disney world") == [
        "Looking up the opening hours of disney world for today."
    ]
    assert say("get driving directions") == [
        "Looking up directions from your location to disney world."
    ]


@pytest.mark.parametrize(
    ("question", "reply"),
    [
        ("How is the weather in Houston", "Looking up the weather in Houston for Friday."),
        ("am I free tomorrow", "Checking your calendar for Friday."),
        ("find hours for disney world", "Looking up the opening hours of disney world for Friday."),
    ],
    ids=["weather", "calendar", "places"],
)
def test_one_follow_up_is_answered_in_the_domain_before_it(
    say: Say, question: str, reply: str
) -> None:
    say(question)
    assert say("what about Friday") == [reply]


def test_the_readmes_conversation_is_real(say: Say) -> None:
    readme = (Path(__file__).parents[2] / "README.md").read_text()
    turns = re.findall(r"^Your input -> (.*)\n(.*)$", readme, re.MULTILINE)
    assert turns
    assert [say(text) for text, _ in turns] == [[reply] for _, reply in turns]
