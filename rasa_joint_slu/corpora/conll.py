"""CoNLL columns: a word and its tag on each line, and `# intent = ...` above each sentence."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from rasa_joint_slu.corpora.cells import BLANKS, Dialect, dialect_of, has_tag
from rasa_joint_slu.corpora.columns import Columns, Row, find_columns, is_header, number_in
from rasa_joint_slu.corpora.sentences import (
    Line,
    Sentence,
    checked_label,
    checked_tag,
    sentence,
    spacing_hint,
)

INTENT_COMMENT = re.compile(r"#+\s*intent\s*[=:\t]\s*(.*)", re.IGNORECASE)
KEYED_COMMENT = re.compile(r"#\s*[\w-]+\s*[=:]\s")
DOCUMENT_START = "-DOCSTART-"
NO_WORD_AND_TAG = "expected a word and its IOB tag in columns, or 'BOS words EOS' and tags."

Label = tuple[str, Line]


@dataclass
class _Table:
    rows: list[Row] = field(default_factory=list)
    header: list[str] = field(default_factory=list)
    comments: dict[int, list[Label]] = field(default_factory=dict)
    """For each row that follows comments, by its line's number: the intents that they name."""


def read_conll(lines: Sequence[Line]) -> Iterator[Sentence]:
    table = _read_table(lines, dialect_of(lines))
    if not table.rows:
        return
    columns = find_columns(table.rows, table.header)
    double_spaced = all(below.number > above.number + 1 for above, below in pairwise(lines))
    for rows in _sentences(table, columns, double_spaced):
        for row in rows:
            if not row.cells[columns.word]:
                raise row.line.error("this row has no word. Write one, or delete the row.")
        words = [row.cells[columns.word] for row in rows]
        tags = [checked_tag(row.cells[columns.tag], row.line) for row in rows]
        named = table.comments.get(rows[0].line.number, [])
        yield sentence(words, tags, _label(named, rows, columns), rows[0].line)


def _read_table(lines: Sequence[Line], dialect: Dialect) -> _Table:
    split = [(line, cells) for line in lines if (cells := dialect.cells(line))]
    split = [(line, cells) for line, cells in split if DOCUMENT_START not in cells[:2]]
    tagged = [(line, len(cells)) for line, cells in split if _looks_like_a_row(line, cells)]
    if not tagged:
        if line := next((line for line, cells in split if cells[0][:1] != "#"), None):
            raise line.error(NO_WORD_AND_TAG + spacing_hint([line.text]))
        return _Table()
    [(width, _)] = Counter(width for _, width in tagged).most_common(1)
    first_line = next(line for line, its_width in tagged if its_width == width)
    if first_line not in (line for line, _ in tagged[:2]):
        # A title may happen to hold a tag, but two such lines are rows.
        first_line = tagged[0][0]

    table, above = _Table(), []
    intents: list[Label] | None = None
    for line, cells in split:
        if _is_comment(line, cells, width, dialect):
            intents = [*(intents or ()), *_intent(line, cells, dialect)]
        elif cells == table.header:
            continue
        elif line.number < first_line.number and len(cells) == width and is_header(cells):
            table.header = cells
        elif line.number < first_line.number and not intents and not table.header:
            above.append((line, cells))
        else:
            if len(cells) != width:
                raise line.error(_wrong_width(line, cells, width, table, dialect))
            follows = table.rows and line.number == table.rows[-1].line.number + 1
            table.rows.append(Row(line, cells, after_break=not follows))
            if intents is not None:
                table.comments[line.number], intents = intents, None
    if intents:
        raise intents[-1][1].error("the file ends before this sentence's words.")
    # A title is skipped. Only a header or an intent can vouch for one that looks like a row.
    if not table.header and not table.comments.get(table.rows[0].line.number):
        for line, cells in above:
            if len(cells) > 1 and (len(cells) == width or line.number + 1 == first_line.number):
                mismatch = f"the header has {len(cells)} columns, and most rows have {width}."
                raise line.error(mismatch if is_header(cells) else NO_WORD_AND_TAG)
    return table


def _looks_like_a_row(line: Line, cells: Sequence[str]) -> bool:
    """Until the table's width is known, a line of words after "#" and a space is a comment."""
    remark = re.match(r"#\S* .* ", line.text) or KEYED_COMMENT.match(line.text)
    return not remark and has_tag(cells)


def _is_comment(line: Line, cells: Sequence[str], width: int, dialect: Dialect) -> bool:
    if not cells[0].startswith("#"):
        return False
    # A word can start with "#" too.
    fits = dialect.delimiter(line) != BLANKS or len(cells) == width
    return bool(KEYED_COMMENT.match(line.text)) or not (fits and has_tag(cells))


def _intent(line: Line, cells: Sequence[str], dialect: Dialect) -> list[Label]:
    found = INTENT_COMMENT.match((" " if dialect.delimiter(line) == BLANKS else "\t").join(cells))
    return [(found[1], line)] if found else []


def _wrong_width(
    line: Line, cells: Sequence[str], width: int, table: _Table, dialect: Dialect
) -> str:
    if line.text.count('"') % 2:
        hint = " A quote is not closed, and a cell cannot go on in the next line."
    elif not table.rows and not has_tag(cells):
        return NO_WORD_AND_TAG + spacing_hint(cells)
    elif len(cells) > width and dialect.separator != BLANKS:
        hint = f" Put a word with {dialect.separator!r} in double quotes."
    else:
        hint = spacing_hint(cells) or " Give every row the same cells, none of them empty."
    return f"{len(cells)} columns, where most rows have {width}.{hint}"


def _sentences(table: _Table, columns: Columns, double_spaced: bool) -> Iterator[list[Row]]:
    numbers = _word_numbers(table, columns)
    # Where each sentence counts its own words, that says where one starts, and blank lines do not.
    counted = any(later <= earlier for earlier, later in pairwise(numbers)) or (
        numbers[:1] in ([0], [1]) and sum(map(len, table.comments.values())) == 1
    )
    spaced_out = double_spaced and bool(numbers or any(table.comments.values()))
    rows: list[Row] = []
    for index, row in enumerate(table.rows):
        step = numbers[index] - numbers[index - 1] if numbers and rows else 1
        if counted or spaced_out:
            starts = step <= 0 and (numbers[index] <= min(numbers[0], 1) or row.after_break)
        else:
            starts = row.after_break and not columns.sentence_ids
        starts |= bool(table.comments.get(row.line.number))
        if rows and (starts or _other_id(rows[0], row, columns)):
            yield rows
            rows = []
        elif step != 1:
            found = row.cells[columns.word_number or 0]
            raise row.line.error(f"expected word number {numbers[index - 1] + 1}, found {found!r}.")
        rows.append(row)
    yield rows


def _other_id(first: Row, row: Row, columns: Columns) -> bool:
    """Some tables give the id on a sentence's first row alone."""
    return any(row.cells[index] not in ("", first.cells[index]) for index in columns.sentence_ids)


def _word_numbers(table: _Table, columns: Columns) -> list[int]:
    if columns.word_number is None:
        return []
    numbers = []
    for row in table.rows:
        if (number := number_in(cell := row.cells[columns.word_number])) is None:
            raise row.line.error(f"expected a word's number, found {cell!r}.")
        numbers.append(number)
    return numbers


def _label(named: Sequence[Label], rows: Sequence[Row], columns: Columns) -> str:
    if len(named) > 1:
        raise named[0][1].error("no words follow this intent before the next one.")
    if not named and columns.intent is not None:
        named = [(label, row.line) for row in rows if (label := row.cells[columns.intent])]
    if not named:
        raise rows[0].line.error(
            "this sentence has no intent. Put '# intent = name' above it, or head a column "
            "'intent'. A blank line ends a sentence."
        )
    for label, line in named:
        if label != named[0][0]:
            raise line.error(f"the intent changes from {named[0][0]!r} to {label!r} mid-sentence.")
    return checked_label(*named[0])
