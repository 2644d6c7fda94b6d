"""User cases: messages, each after a short history, with what a bot should make of them."""

import asyncio
import json
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from rasa.core.channels import UserMessage
from rasa.core.processor import MessageProcessor
from rasa.shared.core.constants import ACTION_LISTEN_NAME
from rasa.shared.core.events import ActionExecuted, UserUttered
from rasa.shared.core.trackers import DialogueStateTracker

from benchmarks.runs import Figures
from benchmarks.serve import bot_events
from rasa_joint_slu.evaluation.turns import Prediction

Case = Mapping[str, Any]
# A case's `not_intent` may still come first, if its confidence is no higher.
DOUBTFUL = 0.5


def read_cases(path: Path) -> list[Case]:
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def passed(processor: MessageProcessor, cases: Sequence[Case]) -> Figures:
    return {"passed": sum(asyncio.run(_passes(processor, case)) for case in cases) / len(cases)}


async def _passes(processor: MessageProcessor, case: Case) -> bool:
    tracker = DialogueStateTracker("case", processor.domain.slots)
    for step in [*case.get("history", ()), {"user": case["text"]}]:
        if "user" in step:
            tracker.update(ActionExecuted(ACTION_LISTEN_NAME))
            message = UserMessage(step["user"])
            parse = await processor.parse_message(message, tracker)
            tracker.update(UserUttered(message.text, parse["intent"], parse["entities"], parse))
            await processor.run_action_extract_slots(message.output_channel, tracker)
        else:
            action, form = step.get("form") or step["action"], tracker.active_loop_name
            for event in bot_events(action, step.get("text"), step.get("asks"), form):
                tracker.update(event)
    return all(checks(case, Prediction.from_parse(parse), tracker.current_slot_values()))


def checks(case: Case, found: Prediction, slots: Mapping[str, Any]) -> Iterator[bool]:
    """Only what the case states is compared. Values may differ in letter case."""
    if "intent" in case:
        wanted = case["intent"]
        yield found.intent in (wanted if isinstance(wanted, list) else [wanted])
    yield case.get("min_confidence", 0) <= found.confidence <= case.get("max_confidence", 1)
    if "not_intent" in case:
        yield found.intent != case["not_intent"] or found.confidence <= DOUBTFUL
    if "intents" in case:
        yield sorted(found.intents) == sorted(case["intents"])
    if "response" in case:
        yield found.response_keys[:1] == (case["response"],)
    if "entities" in case:
        text = case["text"].strip()
        yield sorted(
            _folded(one.entity, one.role, one.group, one.value, text[one.start : one.end])
            for one in found.entities
        ) == sorted(
            _folded(
                *map(one.get, ("entity", "role", "group", "value")), one.get("text", one["value"])
            )
            for one in case["entities"]
        )
    for name, value in case.get("slots", {}).items():
        yield _folded(slots.get(name)) == _folded(value)


def _folded(*values: object) -> list[str]:
    return [unicodedata.normalize("NFC", str(value)).casefold() for value in values]
