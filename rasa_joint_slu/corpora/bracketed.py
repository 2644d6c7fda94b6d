"""A sentence a line: `BOS words EOS`, then a tag for each, O for BOS and the intent for EOS."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import dropwhile

from rasa_joint_slu.corpora.cells import Dialect
from rasa_joint_slu.corpora.sentences import (
    TAG,
    Line,
    Sentence,
    checked_label,
    checked_tags,
    sentence,
    spacing_hint,
)

# A row's number or id may come first.
START = re.compile(r'(?:[^\s,;|]*\d[^\s,;|]*[\s,;|]+)?(?=("?)bos[ \t,;|"])', re.IGNORECASE)
CELL_END = re.compile(r'\seos"? *([\t,;|])', re.IGNORECASE)


def is_bracketed(lines: Sequence[Line]) -> bool:
    return any(START.match(line.text) and "EOS" in map(str.upper, _fields(line)) for line in lines)


def read_bracketed(lines: Sequence[Line]) -> Iterator[Sentence]:
    rows = (line for line in lines if line.text.strip(',;|"\t ') and line.text[0] != "#")
    return map(_read_line, dropwhile(_is_title, rows))


def _is_title(line: Line) -> bool:
    words = re.split(r'[\s,;|"]+', line.text)
    return not any(word.upper() in ("BOS", "EOS") or TAG.fullmatch(word) for word in words)


def _fields(line: Line) -> list[str]:
    start = START.match(line.text)
    text = line.text[start.end() :] if start else line.text
    ends = list(CELL_END.finditer(text))
    if not ends:
        return replace(line, text=text).fields
    dialect = Dialect(ends[-1][1], quoted=True)
    # Words without quotes around them may hold the separator.
    plain = "" if start and start[1] else text[: ends[-1].start(1)]
    cells = [plain, *dialect.cells(replace(line, text=text[len(plain) :]))]
    return replace(line, text=" ".join(cells).strip()).fields


def _read_line(line: Line) -> Sentence:
    fields = _fields(line)
    ends = [
        index for index, field in enumerate(fields[:-2]) if index > 1 and field.upper() == "EOS"
    ]
    if fields[0].upper() != "BOS" or not ends:
        expected = "'BOS words EOS', then O, a tag for each word, and the intent"
        raise line.error(f"expected {expected}.{spacing_hint(fields)}")
    words, (first, *tags, label) = fields[1 : ends[-1]], fields[ends[-1] + 1 :]
    # In lower case it may be an intent, such as `e-mail`.
    if TAG.fullmatch(label) and label[0].isupper():
        raise line.error(f"the line ends in the tag {label!r}. Its last field must be the intent.")
    if first.upper() != "O":
        raise line.error(f"the first tag belongs to BOS and must be O, not {first!r}.")
    return sentence(words, checked_tags(tags, words, line), checked_label(label, line), line)
