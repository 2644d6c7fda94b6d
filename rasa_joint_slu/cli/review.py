"""Label the stored turns that matter most, and add them to the training data.

Reads conversations from the tracker store, never writes there, and offers the messages that were
likeliest misread.
"""

import json
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from rasa_joint_slu.cli.paths import (
    add_model_and_data,
    data_or_default,
    require_existing,
    require_folder,
)
from rasa_joint_slu.errors import JointSluError

if TYPE_CHECKING:
    from rasa_joint_slu.diagnostics.candidates import Candidate


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--endpoints",
        type=Path,
        default=Path("endpoints.yml"),
        metavar="PATH",
        help="the file that names the tracker store (default: endpoints.yml)",
    )
    add_model_and_data(parser, "whose messages are not offered")
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("data/reviewed.yml"),
        metavar="FILE",
        help="where accepted turns go (default: data/reviewed.yml)",
    )
    parser.add_argument("--limit", type=_count, metavar="N", help="offer at most N turns")
    parser.add_argument("--list", action="store_true", help="print JSON lines, and ask nothing")


def run(arguments: Namespace) -> int:
    require_existing("--model", [arguments.model])
    require_existing("--endpoints", [arguments.endpoints])
    require_folder("--out", arguments.out.parent)
    data = data_or_default(arguments.data)
    if arguments.out.suffix not in (".yml", ".yaml"):
        raise JointSluError(f"--out {arguments.out}: Rasa reads a file whose name ends in .yml.")
    if not arguments.list and not sys.stdin.isatty():
        raise JointSluError("Labelling needs a terminal. To print the turns instead, add --list.")

    import asyncio

    from rasa_joint_slu.cli.terminal import working

    with working(arguments.debug) as progress:
        loading = progress.add_task("Loading", total=None)
        from rasa_joint_slu.cli.review_prompt import Session
        from rasa_joint_slu.diagnostics import candidates
        from rasa_joint_slu.diagnostics.reviewed import Reviewed
        from rasa_joint_slu.diagnostics.shortlist import digest
        from rasa_joint_slu.diagnostics.sources import read_sources
        from rasa_joint_slu.diagnostics.stores import Conversations
        from rasa_joint_slu.evaluation.archives import load_models

        def track(senders: Sequence[str], description: str) -> Any:
            return progress.track(senders, description=description)

        reviewed = Reviewed(arguments.out)
        if not arguments.list:
            reviewed.refuse_unless_appendable()
        sources = read_sources([*data, *filter(Path.exists, [arguments.out])])
        examples = [one.example for one in sources.examples]
        done = reviewed.asked() | {digest(one.text) for one in examples}
        [model] = load_models([arguments.model])
        store = Conversations(arguments.endpoints, model.processor.domain)
        progress.remove_task(loading)
        size = max(candidates.SHORTLIST, arguments.limit or 0)
        found = asyncio.run(candidates.find_candidates(store, model.processor, done, track, size))
        progress.stop()
        if arguments.list:
            for one in found[: arguments.limit]:
                print(json.dumps(_as_json(one)))
        else:
            asyncio.run(Session(model, examples, reviewed).offer(found[: arguments.limit]))
    return 0


def _count(argument: str) -> int:
    if not argument.isdecimal() or not int(argument):
        raise ArgumentTypeError(f"{argument!r} is not a whole number from 1 up")
    return int(argument)


def _as_json(candidate: "Candidate") -> dict[str, Any]:
    return {
        "sender_id": candidate.sender,
        "text": candidate.text,
        "intent": candidate.parse["intent"]["name"],
        "confidence": round(candidate.confidence, 4),
        "count": candidate.count,
        "reason": candidate.reason,
    }
