"""Writes a corpus's rows as Rasa's files."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import yaml

from benchmarks.corpus import Row


class _Dumper(yaml.SafeDumper):
    """Writes examples as `|` blocks, as authors do. Rasa reads quoted ones far more slowly."""

    def represent_scalar(self, tag: str, value: str, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)


def write_bot(folder: Path, rows: Sequence[Row]) -> Path:
    write_nlu(folder / "data/nlu.yml", rows)
    _write(
        folder / "domain.yml",
        intents=sorted({row["intent"] for row in rows}),
        entities=sorted({one["entity"] for row in rows for one in row["entities"]}),
    )
    return folder


def write_nlu(path: Path, rows: Sequence[Row]) -> Path:
    blocks: dict[str, dict[str, Any]] = {}
    for row in rows:
        block = {"intent": row["intent"], "metadata": {"domain": row["domain"]}, "examples": ""}
        blocks.setdefault(row["intent"], block)["examples"] += f"- {_annotated(row)}\n"
    _write(path, nlu=list(blocks.values()))
    return path


def _write(path: Path, **content: object) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    document = {"version": "3.1", **content}
    text = yaml.dump(document, Dumper=_Dumper, sort_keys=False, allow_unicode=True)
    path.write_text(text, "utf-8")


def _annotated(row: Row) -> str:
    text: str = row["text"]
    for one in sorted(row["entities"], key=lambda one: -one["start"]):
        start, end = one["start"], one["end"]
        text = f"{text[:start]}[{text[start:end]}]({one['entity']}){text[end:]}"
    return text
