"""`rasa-joint-slu evaluate`."""

import json
import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from typing import Any

from rich import box
from rich.console import Console
from rich.progress import Progress
from rich.table import Table

from rasa_joint_slu.cli.limits import Limit
from rasa_joint_slu.cli.quiet import quiet
from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.evaluation.metrics import METRICS, percent

LIMIT_MISSED = 1


def evaluate(
    models: Sequence[Path],
    stories: Sequence[Path],
    nlu: Sequence[Path],
    data: Sequence[Path],
    out: Path,
    limits: Sequence[Limit],
    debug: bool,
) -> int:
    inputs = {"--model": models, "--stories": stories, "--nlu": nlu, "--data": data}
    for option, paths in inputs.items():
        for path in paths:
            if not path.exists():
                raise JointSluError(f"{option} {path}: no such file or folder.")
    if out.exists() and not out.is_dir():
        raise JointSluError(f"--out {out} is a file. Name a folder.")

    os.environ["RASA_TELEMETRY_ENABLED"] = "false"
    # As `rasa` does, so that a model finds the custom components of the project it belongs to.
    if (project := str(Path.cwd())) not in sys.path:
        sys.path.append(project)
    # Names come from the user's files, so none of them is markup.
    console = partial(Console, markup=False, emoji=False, highlight=False)
    stdout, stderr = console(), console(stderr=True)
    with (
        nullcontext() if debug else quiet(),
        Progress(console=stderr, transient=True, disable=not stderr.is_terminal) as progress,
    ):
        task = progress.add_task("Loading", total=None)
        from rasa_joint_slu.evaluation import archives, report, results, suite

        loaded = archives.load_models(models)
        tests = suite.read_suite(loaded, stories, nlu, data)
        out.mkdir(parents=True, exist_ok=True)
        progress.reset(
            task, description="Parsing", total=len(loaded) * results.parses_needed(tests)
        )
        played = [results.run(model, tests, partial(progress.advance, task)) for model in loaded]

    figures = results.figures(played, tests)
    (out / "metrics.json").write_text(json.dumps(figures, indent=2) + "\n", encoding="utf-8")
    (out / "report.html").write_text(report.render(figures, played, tests), encoding="utf-8")

    stdout.print(_table(figures["models"]))
    for line in (_overlap(figures["test_data"]), f"Report: {out / 'report.html'}"):
        stdout.print(line, soft_wrap=True)
    failures = [f"Failed: {failure}" for limit in limits if (failure := limit.failure(figures))]
    for line in (*(f"Note: {note}" for note in tests.notes), *failures):
        stderr.print(line, soft_wrap=True)
    if unmeasured := [limit.metric for limit in limits if figures[limit.metric] is None]:
        raise JointSluError(
            f"--fail-under {', '.join(unmeasured)}: the test data has no labels to measure it with."
        )
    return LIMIT_MISSED if failures else 0


def _table(models: Sequence[Mapping[str, Any]]) -> Table:
    table = Table("", box=box.SIMPLE_HEAD)
    for model in models:
        table.add_column(model["name"], justify="right", overflow="fold")
    for name, metric in METRICS.items():
        if models[0][name] is None:
            continue
        table.add_row(metric.title, *(percent(model[name]) for model in models))
        if name in ("intent_accuracy", "domain_error") and models[0]["history"]:
            alone = (percent(model["history"]["none"][name]) for model in models)
            table.add_row("  stories without history", *alone, style="dim")
    thresholds = (f"{model['fallback']['recommended_threshold']:.2f}" for model in models)
    table.add_row("Best fallback threshold", *thresholds)
    return table


def _overlap(data: Mapping[str, Any]) -> str:
    seen, total = data["messages_in_training_data"], data["messages"]
    if seen is None:
        return f"Test messages: {total:,}. Add --data to see how many are also training examples."
    return f"{seen:,} of {total:,} test messages ({seen / total:.0%}) are also training examples."
