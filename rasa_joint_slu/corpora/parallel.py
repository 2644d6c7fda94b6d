"""A folder of three files, with a sentence's words, tags and intent on matching lines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import zip_longest
from pathlib import Path

from rasa_joint_slu.corpora.cells import BLANKS, Dialect, dialect_of, is_quoted
from rasa_joint_slu.corpora.columns import is_header
from rasa_joint_slu.corpora.sentences import (
    Line,
    Sentence,
    checked_label,
    checked_tags,
    read_lines,
    sentence,
)
from rasa_joint_slu.errors import JointSluError

PARALLEL_FILES = ("seq.in", "seq.out", "label")


def read_parallel_files(folder: Path) -> Iterator[Sentence]:
    present = {path.name.lower(): path for path in folder.iterdir() if path.is_file()}
    if missing := [name for name in PARALLEL_FILES if name not in present]:
        raise JointSluError(
            f"{folder} has no {', '.join(missing)}. "
            "Name a corpus file, or a folder with seq.in, seq.out and label."
        )
    paths = [present[name] for name in PARALLEL_FILES]
    files = [_unquoted(read_lines(path)) for path in paths]
    if all(files) and is_header([files[1][0].text]):
        files = [lines[1:] for lines in files]
    if files[2] and all(re.search(r"[,;].*\w", line.text) for line in files[2]):
        raise files[2][0].error("each line has several columns. Keep only the intent.")
    separator = dialect_of(files[1]).separator
    for row in zip_longest(*files):
        if None in row:
            extra = next(line for line in row if line)
            raise extra.error(
                f"{paths[row.index(None)]} has no line to go with this one. Look for a missing "
                "line, or for a title that only some of the files have."
            )
        text, tag_line, label = row
        tags, words = _fields(tag_line, separator), text.fields
        if len(words) != len(tags):
            words = _fields(text, separator)
        checked = checked_tags(tags, words, tag_line)
        yield sentence(words, checked, checked_label(label.text, label), text)


def _fields(line: Line, separator: str) -> list[str]:
    return line.fields if separator == BLANKS else Dialect(separator, quoted=True).cells(line)


def _unquoted(lines: Sequence[Line]) -> list[Line]:
    """A spreadsheet saves each line as one cell, which it may quote."""
    lines = [line for line in lines if line.text != '""']
    dialect = Dialect("\t", is_quoted(lines, "\t"))
    return [replace(line, text=" ".join(dialect.cells(line))) for line in lines]
