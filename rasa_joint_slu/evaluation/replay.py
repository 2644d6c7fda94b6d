"""Play conversations to a Rasa model, turn by turn, on a tracker like a live one."""

import asyncio
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum
from typing import Any

from rasa.core.channels import UserMessage
from rasa.core.processor import MessageProcessor
from rasa.shared.core.constants import ACTION_LISTEN_NAME
from rasa.shared.core.events import ActionExecuted, UserUttered
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_joint_slu.evaluation.outcomes import Outcome
from rasa_joint_slu.evaluation.turns import Conversation, Prediction, Turn

Parse = dict[str, Any]


class History(Enum):
    """What the tracker holds when a message is parsed."""

    PREDICTED = "predicted"  # the bot's turns and the model's own parses, as in production
    TRUE = "true"  # the bot's turns and the true labels
    NONE = "none"  # nothing, as in `rasa test`


@dataclass
class Replay:
    """An outcome, and the seconds that its parse took, for each scored turn in order."""

    outcomes: list[Outcome] = field(default_factory=list)
    seconds: list[float] = field(default_factory=list)


def replay(
    processor: MessageProcessor,
    conversations: Iterable[Conversation],
    intent_domains: Mapping[str, str | None],
    history: History = History.PREDICTED,
    on_scored: Callable[[], None] = lambda: None,
) -> Replay:
    result = Replay()
    parses: dict[int, Parse] = {}

    async def play(conversation: Conversation) -> None:
        tracker = _new_tracker(processor)
        last_domain = None
        for turn in conversation.turns:
            if history is History.NONE:
                tracker = _new_tracker(processor)
            else:
                for event in turn.events:
                    tracker.update(event)
            # On an empty tracker, a message is not taken for a conversation's first.
            if tracker.events or (conversation.from_start and history is not History.NONE):
                tracker.update(ActionExecuted(ACTION_LISTEN_NAME))

            started = time.perf_counter()
            if turn.text is None:
                parse = _payload_parse(turn)
            elif turn.repeated and turn.beginning in parses:
                parse = parses[turn.beginning]
            else:
                parse = await processor.parse_message(UserMessage(turn.text), tracker)
                if turn.beginning is not None:
                    parses[turn.beginning] = parse
            seconds = time.perf_counter() - started

            prediction = Prediction.from_parse(parse)
            domain = prediction.domain or intent_domains.get(prediction.intent or "")
            if domain is None and "domain" not in parse and history is not History.NONE:
                # A model without domains gets the rule that labels a shared intent's turn.
                domain = turn.form_domain or (last_domain if turn.previous_domain else None)
            if turn.scored:
                result.outcomes.append(Outcome(turn, replace(prediction, domain=domain)))
                result.seconds.append(seconds)
                on_scored()

            last_domain = domain
            if history is History.TRUE and turn.intent is not None:
                parse, last_domain = _true_parse(turn), turn.domain
            tracker.update(UserUttered(parse["text"], parse["intent"], parse["entities"], parse))

    async def play_all() -> None:
        for conversation in conversations:
            await play(conversation)

    asyncio.run(play_all())
    return result


def _new_tracker(processor: MessageProcessor) -> DialogueStateTracker:
    return DialogueStateTracker("evaluation", processor.domain.slots)


def _payload_parse(turn: Turn) -> Parse:
    """What a button that sends `/intent` leaves on the tracker."""
    intent = {"name": turn.intent, "confidence": 1.0}
    return {"text": f"/{turn.intent}", "intent": intent, "intent_ranking": [intent], "entities": []}


def _true_parse(turn: Turn) -> Parse:
    parse = _payload_parse(turn)
    if turn.text is not None:
        parse["text"] = turn.text
        parse["entities"] = [
            {"value": turn.text[span.start : span.end]}
            | {key: value for key, value in span._asdict().items() if value is not None}
            for span in turn.entities
        ]
    if turn.domain is not None:
        domain = {"name": turn.domain, "confidence": 1.0}
        parse |= {"domain": domain, "domain_ranking": [domain]}
    return parse
