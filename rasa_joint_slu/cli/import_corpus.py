"""Turn an IOB corpus into Rasa training data.

The label domain/name becomes the intent domain_name in that domain.
"""

import tempfile
from argparse import ArgumentParser, Namespace
from pathlib import Path

from rasa_joint_slu.cli.paths import require_folder
from rasa_joint_slu.corpora.layouts import read_corpus
from rasa_joint_slu.corpora.training_data import as_json, as_yaml
from rasa_joint_slu.errors import JointSluError

WRITERS = {".yml": as_yaml, ".yaml": as_yaml, ".json": as_json}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "source",
        type=Path,
        metavar="SOURCE",
        help="a file of BOS ... EOS lines, a CoNLL file, or a folder of seq.in, seq.out and label",
    )
    parser.add_argument(
        "--out", type=Path, required=True, metavar="FILE", help="a new .yml or .json file"
    )


def run(arguments: Namespace) -> int:
    source, out = arguments.source, arguments.out
    if out.suffix not in WRITERS:
        raise JointSluError(f"--out {out}: Rasa only reads files that end in .yml, .yaml or .json.")
    require_folder("--out", out.parent)
    sentences = read_corpus(source)
    _write_new(out, WRITERS[out.suffix](sentences))
    counts = {
        "examples": len(sentences),
        "intents": len({sentence.intent for sentence in sentences}),
        "domains": len({sentence.domain for sentence in sentences} - {None}),
        "entity types": len({slot.entity for sentence in sentences for slot in sentence.slots}),
    }
    print(f"Wrote {out} ({', '.join(f'{name}: {count:,}' for name, count in counts.items())})")
    return 0


def _write_new(path: Path, content: str) -> None:
    """The file appears whole or not at all, and never in place of another."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".import-") as folder:
        draft = Path(folder, "draft")
        draft.write_text(content, encoding="utf-8", newline="\n")
        try:
            # Claim the name first: a rename would overwrite, and not every disk has hard links.
            path.touch(exist_ok=False)
        except FileExistsError:
            raise JointSluError(f"{path} already exists. Remove it, or change --out.") from None
        draft.replace(path)
