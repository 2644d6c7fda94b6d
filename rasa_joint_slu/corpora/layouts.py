"""Tell which layout a corpus has, and read it."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from rasa_joint_slu.corpora.bracketed import is_bracketed, read_bracketed
from rasa_joint_slu.corpora.conll import read_conll
from rasa_joint_slu.corpora.parallel import PARALLEL_FILES, read_parallel_files
from rasa_joint_slu.corpora.sentences import Line, Sentence, folded, read_lines
from rasa_joint_slu.errors import JointSluError


def read_corpus(source: Path) -> list[Sentence]:
    if not source.exists():
        raise JointSluError(f"{source} does not exist.")
    if source.is_dir():
        found = read_parallel_files(source)
    elif source.name.lower() in PARALLEL_FILES:
        found = read_parallel_files(source.parent)
    else:
        lines = read_lines(source)
        found = read_bracketed(lines) if is_bracketed(lines) else read_conll(lines)
    sentences = list(found)
    if not sentences:
        raise JointSluError(f"{source} has no sentences.")
    _check_intents_differ(sentences)
    _check_spellings("intent", ((one.label, one.line) for one in sentences))
    _check_spellings("entity", ((slot.entity, one.line) for one in sentences for slot in one.slots))
    return sentences


def _check_intents_differ(sentences: Sequence[Sentence]) -> None:
    labels: dict[str, str] = {}
    for found in sentences:
        other = labels.setdefault(found.intent, found.label)
        if other != found.label:
            raise found.line.error(
                f"{found.label!r} and {other!r} would both become the intent {found.intent!r}. "
                "Rename one."
            )


def _check_spellings(kind: str, names: Iterable[tuple[str, Line]]) -> None:
    """Rasa would take `City` and `city` for two labels, and learn each from half the examples."""
    first: dict[str, tuple[str, Line]] = {}
    for name, line in names:
        other, where = first.setdefault(folded(name), (name, line))
        if other != name:
            raise line.error(
                f"the {kind} {name!r} in this sentence is {other!r} in the one on line "
                f"{where.number}. Spell it one way."
            )
