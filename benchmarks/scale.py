"""Both components on more of everything: examples, intents, stories, types, lookups, characters.

python -m benchmarks.scale CORPUS_FOLDER
"""

import argparse
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks import pipelines
from benchmarks.corpus import Row, read_rows, write_rows
from benchmarks.enlarged import dialect, made_up_values, write_bot
from benchmarks.runs import RUNS, score, train
from benchmarks.tables import percent, publish

FOLDER = RUNS / "scale"
LENGTHS = (10, 1_000, 10_000)


def ten_times(rows: Sequence[Row]) -> list[Row]:
    return [dialect(row, number, ("intent", "domain")) for number in range(10) for row in rows]


def more_types(rows: Sequence[Row]) -> list[Row]:
    return [dialect(row, index % 11, ("entity",)) for index, row in enumerate(rows)]


class Size(NamedTuple):
    made: Callable[[Sequence[Row]], Sequence[Row]] = list
    """What becomes of the corpus's train and test splits."""
    every: int = 1
    stories: int = 0
    lookup_values: int = 0


SIZES = {
    "corpus": Size(),
    "corpus-x10": Size(ten_times),
    "500-types": Size(more_types),
    "stories": Size(every=10, stories=100),
    "stories-x10": Size(every=10, stories=1000),
    "lookup": Size(every=10, stories=100, lookup_values=100_000),
}


def measure(name: str, training: Sequence[Row], test: Sequence[Row]) -> list[str]:
    folder, size = FOLDER / name, SIZES[name]
    rows = size.made(training[:: size.every])
    types = [one["entity"] for row in rows for one in row["entities"]]
    values = made_up_values(size.lookup_values)
    lookups = {max(sorted(set(types)), key=types.count): values} if values else {}
    figures = train(folder, pipelines.both(), write_bot(folder, rows, size.stories, lookups))
    figures |= score(folder, write_rows(folder / "test.jsonl", size.made(test)))
    intents = {row["intent"] for row in rows}
    counts = len(rows), len(intents), len(set(types)), size.stories, size.lookup_values
    return [
        *(f"{count:,}" for count in counts),
        f"{figures['seconds']:.1f}",
        f"{figures['gb']:.2f}",
        f"{figures['p50_ms']:.2f}",
        *(percent([figures], key) for key in ("intent_accuracy", "slot_f1")),
    ]


def long_message_ms(name: str, test: Sequence[Row], length: int) -> str:
    rows = SIZES[name].made(test)
    text = " ".join(row["text"] for row in rows)
    cuts = (text[start : start + length] for start in range(0, len(text) - length, len(text) // 40))
    long = ({**rows[0], "text": cut, "entities": []} for cut in cuts)
    split = write_rows(FOLDER / name / f"characters-{length}.jsonl", long)
    return f"{score(FOLDER / name, split)['p50_ms']:.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a corpus with domains and entities")
    corpus = parser.parse_args().corpus
    training, test = (read_rows(corpus / f"{split}.jsonl") for split in ("train", "test"))
    sizes = ["Examples", "Intents", "Entity types", "Stories", "Lookup values"]
    figures = ["Training (s)", "Peak memory (GB)", "p50 (ms)", "Intent accuracy", "Slot F1"]
    rows = [measure(name, training, test) for name in SIZES]
    publish("benchmarks", "scale", sizes + figures, rows)
    bots = {"corpus": "The corpus", "corpus-x10": "Ten times", "500-types": "More entity types"}
    lengths = [[f"{n:,}", *(long_message_ms(name, test, n) for name in bots)] for n in LENGTHS]
    publish("benchmarks", "lengths", ["Characters", *bots.values()], lengths)


if __name__ == "__main__":
    main()
