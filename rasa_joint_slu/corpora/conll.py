"""CoNLL columns: a word on each line, its tag last, and `# intent = ...` above each sentence."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rasa_joint_slu.corpora.sentences import (
    TAG,
    Line,
    Sentence,
    checked_label,
    checked_tag,
    sentence,
)

INTENT_COMMENT = re.compile(r"#\s*intent\s*[=:]\s*(.*)")
KEYED_COMMENT = re.compile(r"#\s*[\w-]+\s*[=:]\s")


@dataclass
class _Block:
    comments: list[Line] = field(default_factory=list)
    rows: list[Line] = field(default_factory=list)


def read_conll(lines: Sequence[Line]) -> Iterator[Sentence]:
    first = next((line for line in lines if not _is_comment(line, 2)), None)
    if first is None:
        return
    columns = _columns(first)
    if len(columns) < 2 or not TAG.fullmatch(columns[-1]):
        raise first.error(
            "expected a word and its IOB tag in columns, or 'BOS words EOS' and tags."
        )
    # The first word can be a number too.
    starts = [line.fields[0] for line in lines if not _is_comment(line, len(columns))]
    numbered = len(columns) > 2 and 2 * sum(map(str.isdigit, starts)) > len(starts)
    first_number = int(columns[0]) if numbered and columns[0] in ("0", "1") else None
    for block in _blocks(lines, len(columns), first_number):
        yield _read_block(block, len(columns), first_number)


def _columns(line: Line) -> list[str]:
    if "\t" in line.text:
        return [column.strip() for column in re.split(r"\t[ \t]*", line.text)]
    return line.fields


def _is_comment(line: Line, width: int) -> bool:
    if not line.text.startswith("#"):
        return False
    # A word can start with "#" too.
    columns = _columns(line)
    fits = "\t" in line.text or (len(columns) == width and not KEYED_COMMENT.match(line.text))
    return not (fits and TAG.fullmatch(columns[-1]))


def _blocks(lines: Sequence[Line], width: int, first_number: int | None) -> Iterator[_Block]:
    block = _Block()
    for line in lines:
        comment = _is_comment(line, width)
        if block.rows:
            # Numbered rows say where a sentence starts, wherever the blank lines are.
            restarts = (
                line.number > block.rows[-1].number + 1
                if first_number is None
                else _columns(line)[0] == str(first_number)
            )
            if comment or restarts:
                yield block
                block = _Block()
        (block.comments if comment else block.rows).append(line)
    if block.rows:
        yield block
    elif any(INTENT_COMMENT.match(line.text) for line in block.comments):
        raise block.comments[-1].error("the file ends before this sentence's words.")


def _read_block(block: _Block, width: int, first_number: int | None) -> Sentence:
    words, tags = [], []
    for number, line in enumerate(block.rows, start=first_number or 0):
        columns = _columns(line)
        if len(columns) != width:
            raise line.error(f"{len(columns)} columns, where the first word's line has {width}.")
        if first_number is not None and columns[0] != str(number):
            raise line.error(f"expected word number {number}, found {columns[0]!r}.")
        words.append(columns[0 if first_number is None else 1])
        tags.append(checked_tag(columns[-1], line))
    has_intent_column = first_number is not None and width == 4
    return sentence(words, tags, _label(block, has_intent_column), block.rows[0])


def _label(block: _Block, has_intent_column: bool) -> str:
    named = [(m[1], line) for line in block.comments if (m := INTENT_COMMENT.match(line.text))]
    if len(named) > 1:
        raise named[0][1].error("no words follow this intent before the next one.")
    if not named and has_intent_column:
        named = [(_columns(line)[2], line) for line in block.rows]
    if not named:
        raise block.rows[0].error("this sentence has no intent. Put '# intent = name' above it.")
    for label, line in named:
        if label != named[0][0]:
            raise line.error(f"the intent changes from {named[0][0]!r} to {label!r} mid-sentence.")
    return checked_label(*named[0])
