"""Times each way in which users call the product, beside the stock pipelines.

python -m benchmarks.interfaces CORPUS_FOLDER
"""

import argparse
import os
import signal
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import pexpect

from benchmarks import pipelines
from benchmarks.corpus import Row, read_rows
from benchmarks.enlarged import dialect, write_bot
from benchmarks.pipelines import Pipeline
from benchmarks.runs import ENVIRONMENT, RASA, ROOT, RUNS, Figures, remembered, timed, write_config
from benchmarks.server import LOOPBACK, PATIENCE_S, Server, free_port
from benchmarks.tables import publish

MODEL = "models/model.tar.gz"
PRODUCT = Path(sys.executable).with_name("rasa-joint-slu")


def seconds(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return time.perf_counter() - started


def seconds_to_prompt(command: Sequence[str], folder: Path, **variables: str) -> float:
    started = time.perf_counter()
    environment = ENVIRONMENT | {"PROMPT_TOOLKIT_NO_CPR": "1", **variables}
    shell = pexpect.spawn(command[0], list(command[1:]), PATIENCE_S, cwd=folder, env=environment)
    shell.expect("Your input")
    waited = time.perf_counter() - started
    os.killpg(shell.pid, signal.SIGKILL)
    return waited


def make_chat() -> Figures:
    """The environment is installed already. The first run has to train, with an empty cache."""
    (ROOT / "example_bot/models/example.tar.gz").unlink(missing_ok=True)
    with TemporaryDirectory() as cache:
        return {
            f"`make chat`, {run}": seconds_to_prompt(
                ["make", "chat", f"PORT={free_port()}"], ROOT, RASA_CACHE_DIRECTORY=cache
            )
            for run in ("first", "again")
        }


def write_conll(path: Path, rows: Sequence[Row]) -> None:
    with path.open("w") as lines:
        for row in rows:
            words = enumerate(row["text"].split(), start=1)
            lines.writelines(f"{n}\t{word}\t{row['intent']}\tO\n" for n, word in words)
            lines.write("\n")


def measure(folder: Path, rows: Sequence[Row], pipeline: Pipeline) -> Figures:
    def run(*command: str | Path) -> float:
        return float(timed(command, folder)["seconds"])

    write_config(folder, pipeline)
    train = [*RASA, "train", *write_bot(folder, rows, stories=20), "--fixed-model-name", "model"]
    figures = {"`rasa train`, first (s)": run(*train), "`rasa train`, unchanged (s)": run(*train)}
    domain = folder / "domain.yml"
    domain.write_text(domain.read_text().replace("Done.", "All done."))
    figures["`rasa train`, after editing a response (s)"] = run(*train)
    finetune = ["--finetune", MODEL, "--epoch-fraction", "0.25"]
    figures["`--finetune --epoch-fraction 0.25` (s)"] = run(*train, *finetune)
    folds = ["--cross-validation", "--folds", "2", "--no-plot"]
    figures["cross-validation, 2 folds (s)"] = run(*RASA, "test", "nlu", *folds)
    shell = [*RASA, "shell", "-m", MODEL, "-i", LOOPBACK, "-p", str(free_port())]
    figures["`rasa shell`, to its prompt (s)"] = seconds_to_prompt(shell, folder)
    with Server(folder / MODEL, folder) as server:
        server.ready()
        texts = [row["text"] for row in rows[:: len(rows) // 100]]
        calls = {
            "`/model/parse`, median (ms)": [partial(server.parse, text) for text in texts],
            "REST channel, median (ms)": [partial(server.say, text, text) for text in texts],
        }
        figures |= {name: 1000 * median(map(seconds, found)) for name, found in calls.items()}
    test = ["--model", MODEL, "--nlu", "data/nlu.yml", "--out", "report"]
    figures["`evaluate` on all examples (s)"] = run(PRODUCT, "evaluate", *test)
    write_conll(folder / "corpus.conll", rows)
    figures["`import` of all examples (s)"] = run(
        PRODUCT, "import", "corpus.conll", "--out", "in.yml"
    )
    return figures


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a corpus with domains")
    rows = [dialect(row, 13) for row in read_rows(parser.parse_args().corpus / "train.jsonl")]
    both, floor = {"both": pipelines.both()}, {"floor": pipelines.FLOOR}
    encoder = pipelines.SENTENCE_ENCODER + pipelines.both()
    slower = {"encoder": encoder, "linear-crf": pipelines.LINEAR_CRF}
    bots = {"small": (rows[::30], both | slower | floor), "large": (rows[::2], both | floor)}
    columns = {}
    for size, (chosen, compared) in bots.items():
        for name, pipeline in compared.items():
            folder = RUNS / f"interfaces/{size}-{name}"
            figures = remembered(folder / "times.json", partial(measure, folder, chosen, pipeline))
            columns[f"{len(chosen):,}: {name}"] = figures
    table = [[name, *(f"{found[name]:.1f}" for found in columns.values())] for name in figures]
    publish("benchmarks", "interfaces", ["Examples: pipeline", *columns], table)
    chat = remembered(RUNS / "interfaces/chat.json", make_chat).items()
    publish("benchmarks", "chat", ["Command", "Seconds"], [[c, f"{s:.1f}"] for c, s in chat])


if __name__ == "__main__":
    main()
