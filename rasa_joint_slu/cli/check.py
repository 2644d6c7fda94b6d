"""Find faults in the training data: wrong labels, conflicts, bad annotations and more.

Needs no trained model. Each finding has its file and line, and the worst come first.
"""

import json
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from rasa_joint_slu.cli.paths import require_existing, require_folder
from rasa_joint_slu.cli.printable import printable
from rasa_joint_slu.errors import JointSluError

if TYPE_CHECKING:
    from rasa_joint_slu.diagnostics.findings import Finding

FAILED = 1
DOMAINS = "domain.yml", "domain"
SHOWN_OF_A_KIND, SHOWN_RELATED = 10, 4


def add_arguments(parser: ArgumentParser) -> None:
    parser.epilog = "Exit code: 0, or 1 if --strict meets a certain fault, or 2 if it cannot run."
    parser.add_argument(
        "--data",
        type=Path,
        nargs="+",
        action="extend",
        metavar="PATH",
        help="the training data: files or folders (default: data)",
    )
    parser.add_argument(
        "--config", type=Path, metavar="PATH", help="for the tagger's options (default: config.yml)"
    )
    parser.add_argument(
        "--domain",
        type=Path,
        metavar="PATH",
        help="for the forms' questions (default: the domain beside the data, or else here)",
    )
    parser.add_argument("--out", type=Path, metavar="DIR", help="write check.json there")
    parser.add_argument("--strict", action="store_true", help="exit with 1 on a certain fault")


def run(arguments: Namespace) -> int:
    data = arguments.data or [Path("data")]
    config = arguments.config or _existing(Path("config.yml"))
    folders = data[0].parent, Path()
    domain = arguments.domain or _existing(*(one / name for one in folders for name in DOMAINS))
    require_existing("--data", data)
    require_existing("--config", filter(None, [config]))
    require_existing("--domain", filter(None, [domain]))
    if arguments.out:
        require_folder("--out", arguments.out)

    from rasa_joint_slu.cli.terminal import working

    with working(arguments.debug) as progress:
        task = progress.add_task("Reading", total=None)
        from rasa_joint_slu.diagnostics import check, held_out
        from rasa_joint_slu.diagnostics.config import Config, read_config
        from rasa_joint_slu.diagnostics.sources import read_sources

        options, sources = read_config(config) if config else Config(), read_sources(data)
        if not sources.examples:
            raise JointSluError(
                f"--data {', '.join(map(str, data))} has no examples. Name a file or folder with "
                "intents under the key `nlu:`."
            )
        progress.reset(task, description="Checking", total=held_out.FOLDS)
        findings = check.check(sources, options, domain, lambda: progress.advance(task))

    if arguments.out:
        report = {"examples": len(sources.examples), "findings": [f.as_json() for f in findings]}
        arguments.out.mkdir(parents=True, exist_ok=True)
        (arguments.out / "check.json").write_text(json.dumps(report, indent=2) + "\n", "utf-8")
    for line in (*_listing(findings), *_summary(findings, len(sources.examples), arguments.out)):
        print(printable(line))
    return FAILED if arguments.strict and any(one.certain for one in findings) else 0


def _existing(*paths: Path) -> Path | None:
    return next(filter(Path.exists, paths), None)


def _listing(findings: Sequence["Finding"]) -> Iterator[str]:
    seen: Counter[str] = Counter()
    for finding in findings:
        seen[finding.kind] += 1
        if seen[finding.kind] <= SHOWN_OF_A_KIND:
            kind = finding.kind + " (certain)" * finding.certain
            yield f"{finding.place}: {kind}: {finding.text}"
            yield f"    {finding.message}"
            for other in finding.related[:SHOWN_RELATED]:
                yield f"    {other.place}: {other.label}: {other.example.text}"
            yield ""


def _summary(findings: Sequence["Finding"], examples: int, out: Path | None) -> Iterator[str]:
    kinds = Counter(finding.kind for finding in findings)
    counted = ", ".join(f"{count:,} {kind}" for kind, count in kinds.items())
    yield f"Examples: {examples:,}. Findings: {counted or 'none'}."
    if out:
        yield f"All findings: {out / 'check.json'}"
    elif max(kinds.values(), default=0) > SHOWN_OF_A_KIND:
        yield f"The first {SHOWN_OF_A_KIND} of each kind are shown. --out DIR writes them all."
