"""Times pipelines against each other in one run, each step in a process of its own."""

import json
import shutil
import sys
import time
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.pipelines import Pipeline, write_config
from benchmarks.runs import RASA, RUNS, Figures, remembered, timed

# A host's speed drifts, so times that lie further apart than this cannot be compared.
LONGEST_PAUSE_S = 15 * 60
MODEL = "model.tar.gz"


class Entrant(NamedTuple):
    pipeline: Pipeline
    bot: Path
    test: Path
    trainings: int = 1


def race(name: str, entrants: Mapping[str, Entrant], scorings: int) -> dict[str, Figures]:
    """Each entrant's medians. They take turns, so that a slow spell falls on all of them."""
    folder = RUNS / name

    def measure() -> dict[str, Figures]:
        runs: dict[str, list[Figures]] = {title: [] for title in entrants}
        for turn in range(max(entrant.trainings for entrant in entrants.values())):
            for title, entrant in entrants.items():
                if turn < entrant.trainings:
                    step = partial(train, folder / title, entrant.pipeline, entrant.bot)
                    runs[title].append(remembered(folder / title / f"train-{turn}.json", step))
        for turn in range(scorings):
            for title, entrant in entrants.items():
                step = partial(_score, folder / title, entrant.test)
                runs[title].append(remembered(folder / title / f"score-{turn}.json", step))
        return {title: medians(found) for title, found in runs.items()}

    result = folder / "medians.json"
    if not result.exists():
        forget_if_stale(folder)
    figures: dict[str, Figures] = remembered(result, measure)
    return figures


def forget_if_stale(folder: Path) -> None:
    times = [path.stat().st_mtime for path in folder.glob("*/*.json")]
    if times and time.time() - max(times) > LONGEST_PAUSE_S:
        print(f"The unfinished run in {folder} is too old to compare with. Starting again.")
        shutil.rmtree(folder)


def medians(runs: Sequence[Figures]) -> Figures:
    names = dict.fromkeys(name for run in runs for name in run)
    return {name: median(run[name] for run in runs if name in run) for name in names}


def train(folder: Path, pipeline: Pipeline, bot: Path) -> Figures:
    """Run `rasa train` with an empty cache, or `rasa train nlu` for a bot without stories."""
    write_config(folder, pipeline)
    shutil.rmtree(folder / ".rasa", ignore_errors=True)
    data = bot / "data"
    with_stories = any(data.glob("stories*"))
    what = ["--data", data, "--augmentation", "0"] if with_stories else ["nlu", "--nlu", data]
    output = ["--out", ".", "--fixed-model-name", MODEL]
    cost = timed([*RASA, "train", *what, "--domain", bot / "domain.yml", *output], folder)
    size = (folder / MODEL).stat().st_size / 1e6
    return {"train_s": cost["seconds"], "train_gb": cost["gb"], "model_mb": size}


def _score(folder: Path, test: Path) -> Figures:
    cost = timed([sys.executable, "-m", "benchmarks.serve", MODEL, test, "scores.out"], folder)
    return {**json.loads((folder / "scores.out").read_text()), "serve_gb": cost["gb"]}
