"""Carry out `evaluate`, once its options are checked."""

import json
from argparse import Namespace
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

from rich.progress import Progress

from rasa_joint_slu.cli import scores
from rasa_joint_slu.cli.limits import Limit
from rasa_joint_slu.cli.printable import printable
from rasa_joint_slu.cli.terminal import console, working
from rasa_joint_slu.errors import JointSluError

if TYPE_CHECKING:
    from rasa_joint_slu.evaluation.results import Result
    from rasa_joint_slu.evaluation.suite import Suite

FAILED = 1


def evaluate(arguments: Namespace) -> int:
    with working(arguments.debug) as progress:
        play = _cross_validate if arguments.folds else _test
        played, tests = play(arguments, progress)
        from rasa_joint_slu.evaluation import report, results

    compared = results.against_baseline(played[0], played[-1], tests) if arguments.baseline else []
    figures = results.figures(played, tests, compared)
    page = arguments.out / "report.html"
    (arguments.out / "metrics.json").write_text(json.dumps(figures, indent=2) + "\n", "utf-8")
    page.write_text(report.render(figures, played, tests), "utf-8")

    stdout, stderr = console(), console(stderr=True)
    stdout.print(scores.table(figures["models"]))
    changes = scores.changes(figures["baseline"]) if compared else ()
    for line in (*changes, scores.overlap(figures["test_data"]), f"Report: {page}"):
        stdout.print(printable(line), soft_wrap=True)
    limits: Sequence[Limit] = arguments.fail_under
    failures = [f"Failed: {failure}" for failure in _failures(figures, limits)]
    for line in (*(f"Note: {note}" for note in tests.notes), *failures):
        stderr.print(printable(line), soft_wrap=True)
    if unmeasured := [limit.metric for limit in limits if figures[limit.metric] is None]:
        raise JointSluError(
            f"--fail-under {', '.join(unmeasured)}: the test data has no labels to measure it with."
        )
    return FAILED if failures else 0


def _test(arguments: Namespace, progress: Progress) -> tuple[list["Result"], "Suite"]:
    task = progress.add_task("Loading", total=None)
    from rasa_joint_slu.evaluation import archives, baseline, results, suite

    models = archives.load_models([*arguments.model, *filter(None, [arguments.baseline])])
    tests = suite.read_suite(models, arguments.stories, arguments.nlu, arguments.data)
    if arguments.baseline and models[0].archive.samefile(models[-1].archive):
        tests.notes.append(f"The model and the baseline are one file: {models[0].archive}.")
    if arguments.baseline and len(tests.scored_turns) < baseline.FEWEST_BREAKS:
        tests.notes.append(
            f"With fewer than {baseline.FEWEST_BREAKS} test messages, --baseline passes any model."
        )
    arguments.out.mkdir(parents=True, exist_ok=True)
    progress.reset(task, description="Parsing", total=len(models) * results.parses_needed(tests))
    return [results.run(model, tests, partial(progress.advance, task)) for model in models], tests


def _cross_validate(arguments: Namespace, progress: Progress) -> tuple[list["Result"], "Suite"]:
    task = progress.add_task("Loading", total=None)
    from rasa_joint_slu.evaluation import fold_training, folds, results

    bot = folds.read_bot(arguments.config, arguments.domain, arguments.data)
    tests, parts = folds.split(bot, arguments.folds)
    arguments.out.mkdir(parents=True, exist_ok=True)
    progress.reset(task, description="Parsing", total=results.parses_needed(tests))
    played = []
    for number, fold in enumerate(parts, start=1):
        # Components draw their own progress bars as they train.
        progress.stop()
        progress.console.print(f"Fold {number} of {len(parts)}")
        model = fold_training.train(fold.training)
        progress.start()
        played.append(results.run(model, fold.tests, partial(progress.advance, task)))
    return [results.pooled(f"{len(parts)} folds", played)], tests


def _failures(figures: Mapping[str, Any], limits: Sequence[Limit]) -> Iterator[str]:
    yield from filter(None, (limit.failure(figures) for limit in limits))
    if baseline := figures["baseline"]:
        for found in baseline["comparisons"]:
            if found["worse"]:
                yield f"worse than {baseline['name']} ({found['measure']}: {scores.tally(found)})"
