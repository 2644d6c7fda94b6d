"""Split lines into cells, whichever separator and quoting their file was saved with."""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass

from rasa_joint_slu.corpora.sentences import TAG, Line

BLANKS = " "
SEPARATORS = ",;|"
NEEDS_QUOTES = re.compile(r'[",;\t]')


@dataclass(frozen=True)
class Dialect:
    separator: str
    """`BLANKS` stands for tabs or, in a line without any, for spaces."""
    quoted: bool

    def cells(self, line: Line) -> list[str]:
        """Less the empty cells that pad a row and, between blanks, those that align columns."""
        delimiter = self.delimiter(line)
        cells = (self.quoted and _unquoted(line.text, delimiter)) or line.text.split(delimiter)
        cells = [cell.strip() for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        return list(filter(None, cells)) if self.separator == BLANKS else cells

    def delimiter(self, line: Line) -> str:
        return "\t" if self.separator == BLANKS and "\t" in line.text else self.separator


def has_tag(cells: Sequence[str]) -> bool:
    """Whether the cells could be a word and its tag."""
    return len(cells) > 1 and any(map(TAG.fullmatch, cells))


def dialect_of(lines: Sequence[Line]) -> Dialect:
    """The one in which the most lines have a tag as a cell of its own."""

    def tagged_lines(separator: str) -> int:
        dialect = Dialect(separator, quoted=True)
        rows = (list(filter(None, dialect.cells(line))) for line in lines if separator in line.text)
        return sum(map(has_tag, rows))

    tagged = [line for line in lines if has_tag([f.strip('"') for f in line.fields])]
    counts = {separator: tagged_lines(separator) for separator in SEPARATORS}
    best = max(counts, key=counts.__getitem__)
    # In "taxi, O" a comma and a blank fit equally well.
    if counts[best] and counts[best] >= len(tagged):
        return Dialect(best, quoted=True)
    return Dialect(BLANKS, is_quoted([line for line in tagged if line.text[0] != "#"]))


def is_quoted(lines: Sequence[Line], delimiter: str | None = None) -> bool:
    """Whether a program put the quotes in. In a plain corpus they are part of the words.

    A program quotes every row, or just the cells that need it, and leaves no quote bare.
    """
    quoted_rows, needed = 0, False
    for line in lines:
        if '"' not in line.text:
            continue
        between = delimiter or Dialect(BLANKS, quoted=True).delimiter(line)
        cells = _unquoted(line.text, between)
        if cells is None or any('"' in cell and _quote(cell) not in line.text for cell in cells):
            return False
        quoted_rows += 1
        needed |= any(NEEDS_QUOTES.search(cell) and _quote(cell) in line.text for cell in cells)
    return needed or quoted_rows == len(lines) > 0


def _quote(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


def _unquoted(text: str, delimiter: str) -> list[str] | None:
    """None where the text is not CSV, as when a word is a lone quotation mark."""
    try:
        return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return None
