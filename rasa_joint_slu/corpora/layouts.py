"""Tell which layout a corpus has, and read the two that give a sentence one line."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

from rasa_joint_slu.corpora.conll import read_conll
from rasa_joint_slu.corpora.sentences import (
    TAG,
    Line,
    Sentence,
    checked_label,
    checked_tags,
    read_lines,
    sentence,
    spacing_hint,
)
from rasa_joint_slu.errors import JointSluError

PARALLEL_FILES = ("seq.in", "seq.out", "label")


def read_corpus(source: Path) -> list[Sentence]:
    if not source.exists():
        raise JointSluError(f"{source} does not exist.")
    if source.is_dir():
        found = _read_parallel_files(source)
    elif source.name in PARALLEL_FILES:
        found = _read_parallel_files(source.parent)
    else:
        lines = read_lines(source)
        bracketed = any(line.fields[0] == "BOS" and "EOS" in line.fields for line in lines)
        found = map(_read_bracketed, lines) if bracketed else read_conll(lines)
    sentences = list(found)
    if not sentences:
        raise JointSluError(f"{source} has no sentences.")
    _check_intents_differ(sentences)
    return sentences


def _read_bracketed(line: Line) -> Sentence:
    """`BOS words EOS`, then a tag for each: O for BOS, and the intent for EOS."""
    fields = line.fields
    if fields[0] != "BOS" or "EOS" not in fields[2:-2]:
        expected = "'BOS words EOS', then O, a tag for each word, and the intent"
        raise line.error(f"expected {expected}.{spacing_hint(fields)}")
    end = max(index for index, field in enumerate(fields[:-2]) if field == "EOS")
    words, tags, label = fields[1:end], fields[end + 2 : -1], fields[-1]
    if TAG.fullmatch(label):
        raise line.error(f"the line ends in the tag {label!r}. Its last field must be the intent.")
    if fields[end + 1] != "O":
        raise line.error(f"the first tag belongs to BOS and must be O, not {fields[end + 1]!r}.")
    return sentence(words, checked_tags(tags, words, line), checked_label(label, line), line)


def _read_parallel_files(folder: Path) -> Iterator[Sentence]:
    paths = [folder / name for name in PARALLEL_FILES]
    if missing := [path.name for path in paths if not path.is_file()]:
        raise JointSluError(
            f"{folder} has no {', '.join(missing)}. "
            "Name a corpus file, or a folder with seq.in, seq.out and label."
        )
    for row in zip_longest(*map(read_lines, paths)):
        if None in row:
            extra = next(line for line in row if line)
            raise extra.error(f"{paths[row.index(None)]} has no line to go with this one.")
        words, tags, label = row
        checked = checked_tags(tags.fields, words.fields, tags)
        yield sentence(words.fields, checked, checked_label(label.text, label), words)


def _check_intents_differ(sentences: Sequence[Sentence]) -> None:
    labels: dict[str, str] = {}
    for found in sentences:
        other = labels.setdefault(found.intent, found.label)
        if other != found.label:
            raise found.line.error(
                f"{found.label!r} and {other!r} would both become the intent {found.intent!r}. "
                "Rename one."
            )
