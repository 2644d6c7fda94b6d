"""Times each command, as a whole process, on a small bot and on a large one."""

import asyncio
import re
import shutil
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

from rasa.core.channels import UserMessage
from rasa.core.tracker_store import SQLTrackerStore
from rasa.shared.core.constants import ACTION_LISTEN_NAME
from rasa.shared.core.events import ActionExecuted, UserUttered
from rasa.shared.core.trackers import DialogueStateTracker

from benchmarks import bots, pipelines, timing
from benchmarks.corpus import Row, read_rows
from benchmarks.projects import write_nlu
from benchmarks.runs import RUNS, existing_folder, parser_for, remembered, timed
from benchmarks.tables import publish
from rasa_joint_slu.cli.terminal import working
from rasa_joint_slu.evaluation.archives import load_models

PRODUCT = (sys.executable, "-m", "rasa_joint_slu.cli")
STORED_TURNS, TURNS_A_CONVERSATION = 1000, 5


def steps(
    folder: Path, bot: Path, tests: Sequence[str | Path], traffic: Sequence[str]
) -> Iterator[tuple[str, Callable[[], float]]]:
    """Each command's title, and what times it. The later ones use the models of the first."""
    examples = [one.data for one in bots.read(bot).nlu.intent_examples]
    types = Counter(one["entity"] for row in examples for one in row.get("entities", ()))
    model, fuzzy_model = folder / "default" / timing.MODEL, folder / "fuzzy" / timing.MODEL

    def train(name: str, pipeline: pipelines.Pipeline) -> float:
        (folder / name).mkdir(exist_ok=True)
        return timing.train(folder / name, pipeline, bot)["train_s"]

    def run(*arguments: str | Path) -> float:
        return timed([*PRODUCT, *arguments], folder)["seconds"]

    def review() -> float:
        return run("review", "--list", "--model", model, *_stored(folder, model, traffic))

    def import_examples() -> float:
        (folder / "imported.yml").unlink(missing_ok=True)
        (folder / "examples.conll").write_text("\n".join(map(conll, examples)), "utf-8")
        return run("import", "examples.conll", "--out", "imported.yml")

    tagger, commonest = pipelines.tagger, [name for name, _ in types.most_common(2)]
    yield "`rasa train`: the floor", partial(train, "floor", pipelines.FLOOR)
    yield "With linear-crf", partial(train, "linear-crf", pipelines.LINEAR_CRF)
    yield "With the tagger", partial(train, "default", tagger())
    yield "With `pretrained: true`", partial(train, "pretrained", tagger(pretrained=True))
    yield "With two `fuzzy_entities`", partial(train, "fuzzy", tagger(fuzzy_entities=commonest))
    yield "`check`", partial(run, "check")
    yield "`explain`", partial(run, "explain", examples[0]["text"], "--model", model)
    yield f"`review --list`, {len(traffic):,} stored turns", review
    yield "`evaluate`", partial(run, "evaluate", "--model", model, *tests)
    gate = ["--model", fuzzy_model, "--baseline", model]
    yield "`evaluate --baseline`", partial(run, "evaluate", *gate, *tests)
    yield "`evaluate --folds 2`", partial(run, "evaluate", "--folds", "2")
    yield "`import` of all examples", import_examples
    yield "`--help`", partial(run, "--help")


def _stored(folder: Path, model: Path, texts: Sequence[str]) -> list[str]:
    """Store the model's parses of the texts in SQLite, and return the option that names it."""
    database = folder / "trackers.db"
    database.unlink(missing_ok=True)

    async def converse() -> None:
        processor = load_models([model])[0].processor
        store = SQLTrackerStore(processor.domain, db=str(database))
        for first in range(0, len(texts), TURNS_A_CONVERSATION):
            tracker = DialogueStateTracker(f"user-{first}", processor.domain.slots)
            for text in texts[first : first + TURNS_A_CONVERSATION]:
                tracker.update(ActionExecuted(ACTION_LISTEN_NAME))
                parse = await processor.parse_message(UserMessage(text), tracker)
                tracker.update(UserUttered(text, parse["intent"], parse["entities"], parse))
            await store.save(tracker)

    with working(debug=False):
        asyncio.run(converse())
    endpoints = f"tracker_store: {{type: SQL, dialect: sqlite, db: {database.name}}}\n"
    (folder / "endpoints.yml").write_text(endpoints)
    return ["--endpoints", "endpoints.yml"]


def conll(row: Row) -> str:
    """A line for each word: its number, itself, the intent and its tag."""
    lines, last = [], None
    for number, word in enumerate(re.finditer(r"\S+", row["text"]), start=1):
        spans = row.get("entities", ())
        span = next((one for one in spans if one["start"] <= word.start() < one["end"]), None)
        tag = f"{'I' if span is last else 'B'}-{span['entity']}" if span else "O"
        lines.append(f"{number}\t{word[0]}\t{row['intent']}\t{tag}\n")
        last = span
    return "".join(lines)


def column(
    name: str, bot: Path, tests: Sequence[str | Path], traffic: Sequence[str]
) -> dict[str, float]:
    folder = RUNS / "interfaces" / name
    # The commands run in a copy of the bot, and find its files as they would for a user.
    for path in bot.rglob("*.yml"):
        copy = folder / path.relative_to(bot)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    pipelines.write_config(folder, pipelines.tagger())
    return {
        title: remembered(folder / f"{title.replace('`', '')}.json", step)
        for title, step in steps(folder, bot, tests, traffic)
    }


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("bot", type=existing_folder, help="a small Rasa project with test stories")
    arguments = parser.parse_args()
    small, corpus = arguments.bot, arguments.corpora / "hwu64"
    test = read_rows(corpus / "test.jsonl")
    traffic = [row["text"] for row in test[:STORED_TURNS]]
    projects = {
        small.name: (small, ["--stories", small / "tests"]),
        corpus.name: (corpus / "bot", ["--nlu", write_nlu(RUNS / "interfaces/test.yml", test)]),
    }
    columns = {
        f"`{name}`, {len(bots.read(bot).nlu.intent_examples):,} examples (s)": column(
            name, bot, tests, traffic
        )
        for name, (bot, tests) in projects.items()
    }
    titles = next(iter(columns.values()))
    rows = [[title, *(f"{found[title]:.1f}" for found in columns.values())] for title in titles]
    publish("interfaces", ["Command", *columns], rows)


if __name__ == "__main__":
    main()
