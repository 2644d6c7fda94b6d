"""One corpus's experiment: its splits, its remembered runs, and their figures as table cells."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import stdev
from typing import Any

from benchmarks.corpus import Dialogue, read_dialogues
from benchmarks.runs import RUNS, Figures, remembered
from benchmarks.tables import percent
from rasa_joint_slu.settings import AnySettings

PAGE = "papers"
SEEDS = 3


@dataclass(frozen=True)
class Study:
    corpus: Path
    seeds: int

    def split(self, name: str) -> list[Dialogue]:
        return read_dialogues(self.corpus / f"{name}.jsonl")

    def run(self, name: str, measure: Callable[[], Any]) -> Any:
        return remembered(RUNS / PAGE / self.corpus.name / f"{name}.json", measure)

    def runs(self, name: str, measure: Callable[[int], Any]) -> list[Any]:
        """What `measure(seed)` gives for each seed."""
        seeds = range(1, self.seeds + 1)
        return [self.run(f"{name}-{seed}", partial(measure, seed)) for seed in seeds]


def scheduled(settings: AnySettings, **changes: Any) -> AnySettings:
    return replace(settings, schedule=replace(settings.schedule, **changes))


def percents(runs: Sequence[Figures], figure: str) -> list[float]:
    return [100 * run[figure] for run in runs if figure in run]


def cell(runs: Sequence[Figures], figure: str, digits: int = 1) -> str:
    """The mean in percent and, of several runs, the standard deviation."""
    values = percents(runs, figure)
    spread = f" ± {stdev(values):.{digits}f}" if len(values) > 1 else ""
    return percent(runs, figure, digits) + spread
