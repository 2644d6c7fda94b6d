"""Score models on whole conversations, and stop a worse one from shipping.

Replays test stories to Rasa models, each with its own earlier parses as history, and writes
metrics.json and report.html.
"""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from pathlib import Path

from rasa_joint_slu.cli.limits import parse_limit
from rasa_joint_slu.cli.paths import require_existing, require_folder
from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.evaluation.metric_names import METRICS

FOLDS = 5


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = (
        f"Metrics: {', '.join(METRICS)}. Exit code: 0, or 1 if a --fail-under limit is missed or "
        "the model is worse than the --baseline, or 2 if the evaluation could not run."
    )
    inputs = {
        "--model": "a trained model, or a folder's newest; repeat to compare (default: models)",
        "--stories": "test stories with `user:` text (default: tests, unless --nlu is given)",
        "--nlu": "single test messages, in Rasa's NLU format",
        "--data": "the training data: to count the test messages that are also in it, or for "
        "--folds (default there: data)",
    }
    for option, text in inputs.items():
        parser.add_argument(
            option, type=Path, nargs="+", action="extend", default=[], metavar="PATH", help=text
        )
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("results"),
        metavar="DIR",
        help="where to write metrics.json and report.html (default: results)",
    )
    parser.add_argument(
        "--fail-under",
        type=parse_limit,
        action="append",
        default=[],
        metavar="METRIC=VALUE",
        help="exit with 1 if the first model is worse than this fraction: below it for a score, "
        "above it for an error; may be repeated",
    )
    parser.add_argument(
        "--baseline",
        type=Path,
        metavar="MODEL",
        help="exit with 1 if the first model is worse than this one beyond noise",
    )
    parser.add_argument(
        "--folds",
        type=_fold_count,
        nargs="?",
        const=FOLDS,
        metavar="N",
        help=f"cross-validate the training data, with no model or tests (N: {FOLDS})",
    )
    for option in ("--config", "--domain"):
        text = f"the bot's {option[2:]}, for --folds (default: {option[2:]}.yml)"
        parser.add_argument(option, type=Path, metavar="PATH", help=text)


def run(arguments: Namespace) -> int:
    if arguments.folds:
        _complete_for_folds(arguments)
    else:
        _complete_for_tests(arguments)
    require_existing("--data", arguments.data)
    require_folder("--out", arguments.out)

    from rasa_joint_slu.cli.evaluation_run import evaluate

    return evaluate(arguments)


def _fold_count(argument: str) -> int:
    if not argument.isdecimal() or int(argument) < 2:
        raise ArgumentTypeError(f"{argument!r} is not a whole number from 2 up, as in {FOLDS}")
    return int(argument)


def _complete_for_tests(arguments: Namespace) -> None:
    if arguments.config or arguments.domain:
        raise JointSluError("--config and --domain go with --folds. A model holds its own.")
    arguments.model = arguments.model or [Path("models")]
    require_existing("--model", arguments.model)
    require_existing("--baseline", filter(None, [arguments.baseline]))
    if not arguments.stories and not arguments.nlu:
        if not Path("tests").exists():
            raise JointSluError(
                "There is no folder `tests`. Name tests with --stories or --nlu, or "
                f"cross-validate the training data with --folds {FOLDS}."
            )
        arguments.stories = [Path("tests")]
    require_existing("--stories", arguments.stories)
    require_existing("--nlu", arguments.nlu)


def _complete_for_folds(arguments: Namespace) -> None:
    for option in ("model", "baseline", "stories", "nlu"):
        if getattr(arguments, option):
            raise JointSluError(
                f"--folds trains its own models and tests them on --data. Leave out --{option}."
            )
    arguments.data = arguments.data or [Path("data")]
    arguments.config = arguments.config or Path("config.yml")
    usual_domains = filter(Path.exists, [Path("domain.yml"), Path("domain")])
    arguments.domain = arguments.domain or next(usual_domains, None)
    require_existing("--config", [arguments.config])
    require_existing("--domain", filter(None, [arguments.domain]))
