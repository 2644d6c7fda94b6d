"""Larger bots made from a corpus, written as Rasa's files."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from random import Random
from string import ascii_lowercase
from typing import Any

import yaml

from benchmarks.corpus import Row


class _Dumper(yaml.SafeDumper):
    """Writes examples as `|` blocks, as authors do. Rasa reads quoted ones far more slowly."""

    def represent_scalar(self, tag: str, value: str, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)


def dialect(row: Row, number: int, own: Collection[str] = ()) -> Row:
    """The row with its letters rotated: new words, as hard to learn.

    `own` has the kinds of label that are new too: `intent`, `domain` or `entity`.
    """

    def relabelled(labels: Row) -> Row:
        return labels | {kind: f"{labels[kind]}_{number}" for kind in own if kind in labels}

    rotated = str.maketrans(ascii_lowercase, ascii_lowercase[number:] + ascii_lowercase[:number])
    entities = [relabelled(one) for one in row["entities"]]
    return relabelled(row) | {"text": row["text"].lower().translate(rotated), "entities": entities}


def made_up_values(count: int) -> list[str]:
    random = Random(0)
    words = ("".join(random.choices(ascii_lowercase, k=7)) for _ in range(2 * count))
    return [f"{next(words)} {next(words)}" if index % 2 else next(words) for index in range(count)]


def write_bot(
    folder: Path, rows: Sequence[Row], stories: int = 0, lookups: Mapping[str, Sequence[str]] = {}
) -> list[str | Path]:
    """Write a bot with random stories of five turns, and return `rasa train`'s arguments for it."""
    blocks: dict[str, dict[str, Any]] = {}
    for row in rows:
        block = {"intent": row["intent"], "metadata": {"domain": row["domain"]}, "examples": ""}
        blocks.setdefault(row["intent"], block)["examples"] += f"- {_annotated(row)}\n"
    tables = [
        {"lookup": name, "examples": "".join(f"- {value}\n" for value in values)}
        for name, values in lookups.items()
    ]
    random, intents = Random(0), sorted(blocks)
    steps = [
        [
            step
            for name in random.choices(intents, k=5)
            for step in ({"intent": name}, {"action": f"utter_{name}"})
        ]
        for _ in range(stories)
    ]
    files = {
        "data/nlu.yml": {"nlu": [*blocks.values(), *tables]},
        "data/stories.yml": {
            "stories": [{"story": f"s{n}", "steps": s} for n, s in enumerate(steps)]
        },
        "domain.yml": {
            "intents": intents,
            "entities": sorted({one["entity"] for row in rows for one in row["entities"]}),
            "responses": {f"utter_{name}": [{"text": "Done."}] for name in intents},
        },
    }
    (folder / "data").mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        document = {"version": "3.1", **content}
        text = yaml.dump(document, Dumper=_Dumper, sort_keys=False, allow_unicode=True)
        (folder / name).write_text(text, "utf-8")
    return ["--augmentation", "0"] if stories else ["nlu", "--nlu", "data/nlu.yml"]


def _annotated(row: Row) -> str:
    text: str = row["text"]
    for one in sorted(row["entities"], key=lambda one: -one["start"]):
        start, end = one["start"], one["end"]
        text = f"{text[:start]}[{text[start:end]}]({one['entity']}){text[end:]}"
    return text
