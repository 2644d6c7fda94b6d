"""A corpus's .jsonl split as the product's plain types, and its scores."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from pathlib import Path
from typing import Any

from rasa_joint_slu.data.dataset import Dataset
from rasa_joint_slu.data.dialogues import BotStep, Dialogues, Passage, UserStep
from rasa_joint_slu.data.frames import Entity, Example
from rasa_joint_slu.evaluation.metrics import in_scope, summary
from rasa_joint_slu.evaluation.outcomes import Outcome
from rasa_joint_slu.evaluation.turns import Turn, spans_of

Row = dict[str, Any]
Dialogue = Sequence[Row]


def read_dialogues(path: Path) -> list[Dialogue]:
    """Neighbouring rows that name one conversation are its turns; any other row stands alone."""
    with path.open(encoding="utf-8") as lines:
        rows = [{"conversation": number, **json.loads(line)} for number, line in enumerate(lines)]
    return [list(members) for _, members in groupby(rows, lambda row: row["conversation"])]


def read_rows(path: Path) -> list[Row]:
    return rows_of(read_dialogues(path))


def write_rows(path: Path, rows: Iterable[Row]) -> Path:
    """Write messages that each stand alone."""
    numbered = (row | {"conversation": number} for number, row in enumerate(rows))
    path.write_text("".join(f"{json.dumps(row)}\n" for row in numbered), "utf-8")
    return path


def rows_of(dialogues: Iterable[Dialogue]) -> list[Row]:
    return list(chain.from_iterable(dialogues))


def example_of(row: Row) -> Example:
    entities = tuple(Entity(*span.place) for span in spans_of(row["entities"]))
    return Example(row["text"], row["intent"], entities)


def turns_of(dialogue: Dialogue) -> Iterator[Turn]:
    """The true labels to score against, without the bot's events."""
    domain = None
    for number, row in enumerate(dialogue, start=1):
        intent, _, response = row["intent"].partition("/")
        yield Turn(
            text=row["text"],
            intent=intent,
            response_key=row["intent"] if response else None,
            intents=tuple(row.get("intents", ())),
            also=tuple(row.get("also", ())),
            entities=spans_of(row["entities"]),
            domain=row.get("domain"),
            previous_domain=domain,
            out_of_scope=row["intent"] == "oos",
            number=number,
        )
        domain = row.get("domain")


def scores(outcomes: Sequence[Outcome]) -> dict[str, float]:
    """The product's metrics, except that a retrieval intent is right only with its answer."""
    right = [outcome.answer_right for outcome in in_scope(outcomes)]
    figures = summary(outcomes) | {"intent_accuracy": sum(right) / len(right)}
    del figures["delivered_accuracy"]  # No pipeline here has a fallback.
    return figures


def script_of(dialogues: Iterable[Dialogue]) -> Dialogues:
    """A story for each dialogue of several turns."""

    def steps(dialogue: Dialogue) -> Iterator[UserStep | BotStep]:
        for row in dialogue:
            if row.get("bot"):
                yield BotStep(row["bot"]["action"])
            types = frozenset(entity["entity"] for entity in row["entities"])
            yield UserStep(row["intent"], row["text"], types)

    return Dialogues(tuple(Passage(tuple(steps(one))) for one in dialogues if len(one) > 1))


def bot_of(dialogues: Sequence[Dialogue]) -> Dataset:
    """Rasa keeps one copy of a text under an intent. This keeps them all, as papers do."""
    rows = rows_of(dialogues)
    domains = dict(sorted({row["intent"]: row.get("domain") for row in rows}.items()))
    return Dataset([example_of(row) for row in rows], domains, dialogues=script_of(dialogues))
