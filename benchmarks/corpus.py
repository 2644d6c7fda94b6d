"""A corpus's .jsonl split as the product's plain types, for benchmarks that need no Rasa."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby
from pathlib import Path
from typing import Any

from rasa_joint_slu.context.script import Did, Passage, Said, Script
from rasa_joint_slu.evaluation.turns import Turn, spans_of
from rasa_joint_slu.frames import Entity, Example
from rasa_joint_slu.models.bot import Bot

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
    entities = tuple(Entity(*span) for span in spans_of(row["entities"]))
    return Example(row["text"], row["intent"], entities)


def turns_of(dialogue: Dialogue) -> Iterator[Turn]:
    """The true labels to score against, without the bot's events."""
    domain = None
    for number, row in enumerate(dialogue, start=1):
        yield Turn(
            text=row["text"],
            intent=row["intent"],
            entities=spans_of(row["entities"]),
            domain=row.get("domain"),
            previous_domain=domain,
            out_of_scope=row["intent"] == "oos",
            number=number,
        )
        domain = row.get("domain")


def script_of(dialogues: Iterable[Dialogue], with_text: bool = True) -> Script:
    """A story for each dialogue of several turns."""

    def steps(dialogue: Dialogue) -> Iterator[Said | Did]:
        for row in dialogue:
            if row.get("bot"):
                yield Did(row["bot"]["action"])
            types = frozenset(entity["entity"] for entity in row["entities"])
            yield Said(row["intent"], row["text"] if with_text else None, types)

    return Script(tuple(Passage(tuple(steps(one))) for one in dialogues if len(one) > 1))


def bot_of(dialogues: Sequence[Dialogue], repeats: bool = False) -> Bot:
    """Rasa keeps one copy of a text under an intent. `repeats` keeps them all, as papers do."""
    rows = rows_of(dialogues)
    if not repeats:
        rows = list({(row["text"], row["intent"]): row for row in rows}.values())
    domains = dict(sorted({row["intent"]: row.get("domain") for row in rows}.items()))
    return Bot([example_of(row) for row in rows], domains, script=script_of(dialogues))
