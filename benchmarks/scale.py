"""Both components on more of everything: examples, intents, stories, types, lookups, characters.

python -m benchmarks.scale CORPUS_FOLDER
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from benchmarks import pipelines
from benchmarks.corpus import Row, read_dialogues, rows_of
from benchmarks.enlarged import dialect, made_up_values, write_bot
from benchmarks.runs import RUNS, score, train
from benchmarks.tables import publish

FOLDER = RUNS / "scale"
LENGTHS = (10, 1_000, 10_000)


def bots(rows: Sequence[Row]) -> Iterator[tuple[str, Sequence[Row], dict[str, Any]]]:
    yield "corpus", rows, {}
    yield "corpus-x10", [dialect(row, number) for number in range(10) for row in rows], {}
    yield "500-types", [dialect(row, index % 11, True) for index, row in enumerate(rows)], {}
    few = rows[::10]
    yield "tenth", few, {}
    yield "tenth-lookup", few, {"lookups": {_commonest_type(few): made_up_values(100_000)}}
    yield "tenth-stories", few, {"stories": 100}
    yield "tenth-stories-x10", few, {"stories": 1000}


def _commonest_type(rows: Sequence[Row]) -> str:
    types: list[str] = [one["entity"] for row in rows for one in row["entities"]]
    return max(sorted(set(types)), key=types.count)


def measure(name: str, rows: Sequence[Row], extras: dict[str, Any]) -> list[str]:
    folder = FOLDER / name
    figures = train(folder, pipelines.both(), write_bot(folder, rows, **extras))
    figures |= score(folder, folder / "test.jsonl")
    sizes = (
        len(rows),
        len({row["intent"] for row in rows}),
        len({one["entity"] for row in rows for one in row["entities"]}),
        extras.get("stories", 0),
        sum(map(len, extras.get("lookups", {}).values())),
    )
    costs = f"{figures['seconds']:.1f}", f"{figures['gb']:.2f}", f"{figures['p50_ms']:.2f}"
    return [*(f"{size:,}" for size in sizes), *costs]


def long_messages(rows: Sequence[Row], length: int) -> list[str]:
    text, split = " ".join(row["text"] for row in rows), FOLDER / f"characters-{length}.jsonl"
    cuts = (text[start : start + length] for start in range(0, 30_000, 1000))
    split.write_text(
        "".join(json.dumps({**rows[0], "text": cut, "entities": []}) + "\n" for cut in cuts)
    )
    return [f"{length:,}", f"{score(FOLDER / 'corpus', split)['p50_ms']:.1f}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a corpus with domains and entities")
    rows = rows_of(read_dialogues(parser.parse_args().corpus / "train.jsonl"))
    sizes = ["Examples", "Intents", "Entity types", "Stories", "Lookup values"]
    costs = ["Training (s)", "Peak memory (GB)", "p50 (ms)"]
    publish("benchmarks", "scale", sizes + costs, [measure(*bot) for bot in bots(rows)])
    lengths = [long_messages(rows, length) for length in LENGTHS]
    publish("benchmarks", "lengths", ["Characters", "p50 (ms)"], lengths)


if __name__ == "__main__":
    main()
