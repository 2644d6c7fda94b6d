"""Timed runs of the real `rasa` command, kept on disk so that a benchmark can be resumed."""

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from benchmarks.pipelines import Pipeline

ROOT = Path(__file__).resolve().parent.parent
RUNS = ROOT / "benchmarks/runs"
RASA = (sys.executable, "-m", "rasa")
ENVIRONMENT = os.environ | {
    "RASA_TELEMETRY_ENABLED": "false",
    "TF_CPP_MIN_LOG_LEVEL": "3",
    "PYTHONPATH": str(ROOT),
}

Figures = dict[str, Any]


def timed(command: Sequence[str | Path], folder: Path) -> Figures:
    """Run a command to its end, and return the whole process's seconds and peak memory."""
    log = folder / "output.log"
    with log.open("w") as output:
        started = time.perf_counter()
        child = subprocess.Popen(command, cwd=folder, env=ENVIRONMENT, stdout=output, stderr=output)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
    if status:
        raise SystemExit(f"A run failed; its output is in {log}")
    return {"seconds": seconds, "gb": usage.ru_maxrss / 2**20}


def remembered(path: Path, measure: Callable[[], Any]) -> Any:
    """Return what an earlier run left at `path`, or measure it now."""
    if not path.exists():
        print("measuring", path.relative_to(RUNS), flush=True)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(measure()))
    return json.loads(path.read_text())


def write_config(folder: Path, pipeline: Pipeline) -> None:
    config = {
        "recipe": "default.v1",
        "assistant_id": "benchmark",
        "language": "en",
        "pipeline": pipeline,
        "policies": [{"name": "RulePolicy"}],
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "config.yml").write_text(json.dumps(config))


def train(folder: Path, pipeline: Pipeline, arguments: Sequence[str | Path]) -> Figures:
    """Run `rasa train ARGUMENTS` with an empty cache, leaving `folder/model.tar.gz`."""

    def measure() -> Figures:
        write_config(folder, pipeline)
        output = ["--out", ".", "--fixed-model-name", "model"]
        cost = timed([*RASA, "train", *arguments, *output], folder)
        shutil.rmtree(folder / ".rasa")
        return cost | {"mb": (folder / "model.tar.gz").stat().st_size / 1e6}

    figures: Figures = remembered(folder / "train.json", measure)
    return figures


def score(folder: Path, split: Path) -> Figures:
    """The accuracy and the latency of `folder/model.tar.gz` on a split, in a fresh process."""

    def measure() -> Figures:
        timed([sys.executable, "-m", "benchmarks.serve", "model.tar.gz", split, "out.json"], folder)
        figures: Figures = json.loads((folder / "out.json").read_text())
        return figures

    figures: Figures = remembered(folder / f"{split.stem}.json", measure)
    return figures


def nlu_only(corpus: Path) -> list[str | Path]:
    return ["nlu", "--nlu", corpus / "bot/data/nlu.yml", "--domain", corpus / "bot/domain.yml"]
