"""Both components on a corpus and on ten times its examples and intents, in one run."""

from itertools import cycle

from benchmarks import pipelines
from benchmarks.corpus import Row, read_rows, write_rows
from benchmarks.projects import write_bot
from benchmarks.runs import RUNS, parser_for
from benchmarks.tables import cell, publish, title_of
from benchmarks.timing import Entrant, race

# One for each copy. The copies share all other words, which is the costly case for a parse.
MARKS = ("alfa", "bravo", "delta", "echo", "golf", "kilo", "lima", "oscar", "tango", "zulu")
COSTS = ("train_s", "train_gb", "p50_ms")
SCORINGS = 3


def copy_of(row: Row, mark: str) -> Row:
    """The row with a word before it, and with an intent and a domain of that word's own."""
    shift = len(mark) + 1
    entities = [
        one | {"start": one["start"] + shift, "end": one["end"] + shift} for one in row["entities"]
    ]
    labels = {kind: f"{row[kind]}_{mark}" for kind in ("intent", "domain")}
    return {"text": f"{mark} {row['text']}", "entities": entities, **labels}


def main() -> None:
    corpus = parser_for(__doc__).parse_args().corpora / "hwu64"
    training, test = (read_rows(corpus / f"{split}.jsonl") for split in ("train", "test"))
    copies = [copy_of(row, mark) for mark in MARKS for row in training]
    bot = write_bot(RUNS / "growth-bot", copies)
    marked = write_rows(bot / "test.jsonl", map(copy_of, test, cycle(MARKS)))
    entrants = {
        "corpus": Entrant(pipelines.both(), corpus / "bot", corpus / "test.jsonl"),
        "copies": Entrant(pipelines.both(), bot, marked),
    }
    small, large = race("growth", entrants, SCORINGS).values()
    rows = [
        [
            f"{len(examples):,} examples of {len({row['intent'] for row in examples})} intents",
            *(cell(figures, name) for name in COSTS),
        ]
        for examples, figures in ((training, small), (copies, large))
    ]
    rows.append(["Times as much", *(f"{large[name] / small[name]:.1f}" for name in COSTS)])
    publish("growth", ["Bot", *map(title_of, COSTS)], rows)


if __name__ == "__main__":
    main()
