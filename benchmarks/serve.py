"""Load a Rasa model, replay a corpus's split to it, and write its scores and latency as JSON.

python -m benchmarks.serve MODEL.tar.gz SPLIT.jsonl OUT.json [--history true|none]
"""

import argparse
import asyncio
import json
import logging
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import structlog
from rasa.core.agent import Agent
from rasa.core.channels import UserMessage
from rasa.shared.core.constants import REQUESTED_SLOT
from rasa.shared.core.events import ActionExecuted, ActiveLoop, BotUttered, Event, SlotSet

from benchmarks.corpus import Dialogue, read_dialogues, turns_of
from rasa_joint_slu.evaluation.metrics import summary
from rasa_joint_slu.evaluation.replay import History, replay
from rasa_joint_slu.evaluation.turns import Conversation, Turn


def read_split(path: Path) -> list[Conversation]:
    return [
        Conversation(str(dialogue[0]["conversation"]), tuple(_turns(dialogue)))
        for dialogue in read_dialogues(path)
    ]


def _turns(dialogue: Dialogue) -> Iterator[Turn]:
    """Each turn, with the events that the bot's action before it leaves on a tracker."""
    form = None
    for row, turn in zip(dialogue, turns_of(dialogue), strict=True):
        events: list[Event] = []
        if bot := row.get("bot"):
            events.append(ActionExecuted(bot["action"]))
            form_before, form = form, bot["action"] if "asks" in bot else None
            if form != form_before:
                events.append(ActiveLoop(form))
            if form or form_before:
                events.append(SlotSet(REQUESTED_SLOT, bot.get("asks")))
            events.append(BotUttered(bot["text"]))
        yield replace(turn, events=tuple(events))


def measure(model: Path, split: Path, history: History = History.PREDICTED) -> dict[str, float]:
    conversations = read_split(split)
    intent_domains = {
        turn.intent: turn.domain
        for conversation in conversations
        for turn in conversation.turns
        if turn.intent
    }
    started = time.perf_counter()
    processor = Agent.load(model).processor
    asyncio.run(processor.parse_message(UserMessage("hello")))
    first_answer = time.perf_counter() - started

    played = replay(processor, conversations, intent_domains, history)
    return {
        **summary(played.outcomes),
        "first_answer_s": first_answer,
        "p50_ms": 1000 * float(np.percentile(played.seconds, 50)),
        "p99_ms": 1000 * float(np.percentile(played.seconds, 99)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("model", "split", "out"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--history", choices=[h.value for h in History], default="predicted")
    arguments = parser.parse_args()
    # Unconfigured, structlog prints every parse, and the printing would be timed.
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.WARNING))
    figures = measure(arguments.model, arguments.split, History(arguments.history))
    arguments.out.write_text(json.dumps(figures, indent=2) + "\n")


if __name__ == "__main__":
    main()
