"""Load a Rasa model, replay a corpus's split to it, and write its scores and latency as JSON."""

import argparse
import asyncio
import json
import logging
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median

import structlog
from rasa.core.agent import Agent
from rasa.core.channels import UserMessage
from rasa.core.processor import MessageProcessor
from rasa.shared.core.constants import REQUESTED_SLOT
from rasa.shared.core.events import ActionExecuted, ActiveLoop, BotUttered, Event, SlotSet

from benchmarks.corpus import Dialogue, read_dialogues, scores, turns_of
from benchmarks.runs import Figures
from rasa_joint_slu.evaluation.replay import replay
from rasa_joint_slu.evaluation.turns import Conversation, Turn


def read_split(path: Path) -> list[Conversation]:
    return [
        Conversation(str(dialogue[0]["conversation"]), tuple(_turns(dialogue)))
        for dialogue in read_dialogues(path)
    ]


def _turns(dialogue: Dialogue) -> Iterator[Turn]:
    form = None
    for row, turn in zip(dialogue, turns_of(dialogue), strict=True):
        if bot := row.get("bot"):
            events = bot_events(bot["action"], bot["text"], bot.get("asks"), form)
            form = bot["action"] if bot.get("asks") else None
            turn = replace(turn, events=tuple(events))
        yield turn


def bot_events(
    action: str, text: str | None, asks: str | None, active_form: str | None
) -> Iterator[Event]:
    """What a bot's turn leaves on a tracker. An action that asks for a slot is a form."""
    form = action if asks else None
    yield ActionExecuted(action)
    if form != active_form:
        yield ActiveLoop(form)
    if form or active_form:
        yield SlotSet(REQUESTED_SLOT, asks)
    yield BotUttered(text)


def played(processor: MessageProcessor, conversations: Sequence[Conversation]) -> Figures:
    """The scores and the median parse. A model that reports no domain gets its intent's."""
    domains = {turn.intent or "": turn.domain for one in conversations for turn in one.turns}
    result = replay(processor, conversations, domains)
    return scores(result.outcomes) | {"p50_ms": 1000 * median(result.seconds)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("model", "split", "out"):
        parser.add_argument(name, type=Path)
    arguments = parser.parse_args()
    # Unconfigured, structlog prints every parse, and the printing would be timed.
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.WARNING))
    conversations = read_split(arguments.split)
    started = time.perf_counter()
    processor = Agent.load(arguments.model).processor
    asyncio.run(processor.parse_message(UserMessage("hello")))
    first_answer = {"first_answer_s": time.perf_counter() - started}
    arguments.out.write_text(json.dumps(played(processor, conversations) | first_answer))


if __name__ == "__main__":
    main()
