"""Show why a model reads a message as it does.

Prints what the words, the prior and the context add to the best intents, which words count, why
each entity is found, what caused a fallback, and the nearest training examples.
"""

from argparse import ArgumentParser, Namespace

from rasa_joint_slu.cli.paths import add_model_and_data, data_or_default, require_existing
from rasa_joint_slu.cli.printable import printable
from rasa_joint_slu.errors import JointSluError


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("text", metavar="TEXT", help="the message, in quotes")
    parser.add_argument(
        "--after",
        action="append",
        default=[],
        metavar="TEXT",
        help="an earlier message, which the bot answers first; may be repeated",
    )
    add_model_and_data(parser, "for the nearest examples")


def run(arguments: Namespace) -> int:
    require_existing("--model", [arguments.model])
    data = data_or_default(arguments.data)

    from rasa_joint_slu.cli.terminal import working
    from rasa_joint_slu.data.frames import MAX_CHARACTERS

    if len(arguments.text) > MAX_CHARACTERS:
        raise JointSluError(
            f"TEXT has {len(arguments.text):,} characters. The tagger leaves a message of more "
            f"than {MAX_CHARACTERS:,} unparsed."
        )
    with working(arguments.debug) as progress:
        progress.add_task("Loading", total=None)
        from rasa_joint_slu.diagnostics.account import account
        from rasa_joint_slu.diagnostics.explanation import explain
        from rasa_joint_slu.diagnostics.sources import read_sources
        from rasa_joint_slu.evaluation.archives import load_models

        [model] = load_models([arguments.model])
        found = explain(model, arguments.text, arguments.after)
        lines = list(account(found, read_sources(data).examples))
    for line in lines:
        print(printable(line))
    return 0
