"""The list of commands, and their exit codes.

A command is a module with `add_arguments(parser)` and `run(arguments) -> int`, and its docstring
heads its `--help`. Rasa takes seconds to import, so a command does that inside `run`.
"""

import argparse
import sys
from collections.abc import Sequence
from typing import NoReturn

from rasa_joint_slu.cli import check, evaluate, explain, import_corpus, review
from rasa_joint_slu.cli.printable import printable
from rasa_joint_slu.errors import JointSluError

COMMANDS = {
    "check": check,
    "evaluate": evaluate,
    "explain": explain,
    "import": import_corpus,
    "review": review,
}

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
        exit_code: int = COMMANDS[arguments.command].run(arguments)
        return exit_code
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception as error:
        if arguments.debug:
            raise
        line = printable(" ".join(_explain(error).split()))
        print(f"{PROGRAM}: error: {line}", file=sys.stderr)
        return MISTAKE


def _explain(error: BaseException) -> str:
    if isinstance(error, JointSluError):
        return str(error)
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    while error.__cause__:
        error = error.__cause__
    return f"{type(error).__name__}: {error} (--debug shows where)"


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog=PROGRAM, description="Tools for a Rasa bot's data and models.")
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, module in COMMANDS.items():
        description = module.__doc__ or ""
        command = commands.add_parser(
            name, help=description.partition("\n")[0], description=description
        )
        module.add_arguments(command)
        command.add_argument("--debug", action="store_true", help="show logs and tracebacks")
    return parser
