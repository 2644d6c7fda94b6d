"""Arguments and exit codes. Rasa takes seconds to import, so nothing here imports it."""

import argparse
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn

from rasa_joint_slu.cli.limits import parse_limit
from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.evaluation.metrics import METRICS

PROGRAM = "rasa-joint-slu"
MISTAKE = 2
INTERRUPTED = 130


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise JointSluError(f"{message}. See `{self.prog} --help`.")


class _Version(argparse.Action):
    """Reads the package's metadata only when asked, so that no other command waits for it."""

    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> NoReturn:
        from importlib.metadata import version

        print(PROGRAM, version(PROGRAM))
        parser.exit()


def main(argv: Sequence[str] | None = None) -> int:
    arguments = argparse.Namespace(debug=False)
    try:
        _parser().parse_args(argv, arguments)
        return _run(arguments)
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        if arguments.debug:
            raise
        print(f"{PROGRAM}: error: {' '.join(_explain(error).split())}", file=sys.stderr)
        return MISTAKE


def _run(arguments: argparse.Namespace) -> int:
    if arguments.command == "import":
        from rasa_joint_slu.cli.import_corpus import import_corpus

        import_corpus(arguments.source, arguments.out)
        return 0

    from rasa_joint_slu.cli.evaluate import evaluate

    return evaluate(
        models=arguments.model or [Path("models")],
        stories=arguments.stories or ([] if arguments.nlu else [Path("tests")]),
        nlu=arguments.nlu,
        data=arguments.data,
        out=arguments.out,
        limits=arguments.fail_under,
        debug=arguments.debug,
    )


def _explain(error: BaseException) -> str:
    if isinstance(error, JointSluError):
        return str(error)
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    while error.__cause__:
        error = error.__cause__
    return f"{type(error).__name__}: {error} (--debug shows where)"


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog=PROGRAM, description="Evaluate Rasa models on conversations; import IOB corpora."
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", required=True, metavar="{evaluate,import}")
    evaluate = commands.add_parser(
        "evaluate",
        help="score models on whole conversations",
        description="Replay test stories to Rasa models, each with its own earlier parses as "
        "history, and write metrics.json and report.html.",
        epilog=f"Metrics: {', '.join(METRICS)}. Exit code: 0, or 1 if a --fail-under limit is "
        "missed, or 2 if the evaluation could not run.",
    )
    _add_evaluate_options(evaluate)
    importing = commands.add_parser(
        "import",
        help="turn an IOB corpus into Rasa training data",
        description="Turn an IOB corpus into Rasa training data. The label domain/name becomes "
        "the intent domain_name in that domain.",
    )
    importing.add_argument(
        "source",
        type=Path,
        metavar="SOURCE",
        help="a file of BOS ... EOS lines, a CoNLL file, or a folder of seq.in, seq.out and label",
    )
    importing.add_argument(
        "--out", type=Path, required=True, metavar="FILE", help="a new .yml or .json file"
    )
    for command in (evaluate, importing):
        command.add_argument("--debug", action="store_true", help="show logs and tracebacks")
    return parser


def _add_evaluate_options(parser: argparse.ArgumentParser) -> None:
    inputs = {
        "--model": "a trained model, or a folder's newest; repeat to compare (default: models)",
        "--stories": "test stories with `user:` text (default: tests, unless --nlu is given)",
        "--nlu": "single test messages, in Rasa's NLU format",
        "--data": "the training data, to count the test messages that are also in it",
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
