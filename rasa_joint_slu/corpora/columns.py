"""Tell what each column of a CoNLL table holds, from its header or else from its cells."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from rasa_joint_slu.corpora.sentences import TAG, Line

WORD_NAMES = {"word", "words", "token", "tokens", "form", "text"}
TAG_NAMES = {"tag", "tags", "label", "labels", "slot", "slots", "iob", "bio", "ner", "entity"}
INTENT_NAMES = {"intent", "intents"}
SENTENCE_NAME = re.compile(r"(sent|sentence|utt|utterance)[\W_]*(id|idx|no|number)?")
# 7, 7), (7), w7, s2-7 and 7.0 count to seven, and so does g).
NUMBER = re.compile(r"(\d+)\D{0,2}$")
LETTER = re.compile(r"\(?([a-z])[.)]?", re.IGNORECASE)
ID = re.compile(r"\D{0,10}\d+")
HAS_DIGIT = re.compile(r"\D*\d.*")
ROMAN = re.compile(r"\(?[ivx]+[.)]", re.IGNORECASE)


class Row(NamedTuple):
    line: Line
    cells: list[str]
    after_break: bool
    """A blank line or a comment lies between this row and the one before."""


@dataclass(frozen=True)
class Columns:
    word: int
    tag: int
    intent: int | None
    word_number: int | None
    sentence_ids: tuple[int, ...]


def is_header(cells: Iterable[str]) -> bool:
    return any(cell.lower() in WORD_NAMES | TAG_NAMES | INTENT_NAMES for cell in cells)


def number_in(cell: str) -> int | None:
    if re.fullmatch(r"\d{1,9}\.0+|\d(\.\d+)?[eE][+-]?0?\d", cell):
        return round(float(cell))
    if found := NUMBER.search(cell[-18:]):
        return int(found[1])
    if found := LETTER.fullmatch(cell):
        return ord(found[1].lower()) - ord("a") + 1
    return None


def find_columns(rows: Sequence[Row], header: Sequence[str]) -> Columns:
    """The rows are equally wide, and so is the header unless it is empty."""
    names = [name.lower() for name in header]
    table = [_Column(rows, index) for index in range(len(rows[0].cells))]
    intent = next((i for i, name in enumerate(names) if name in INTENT_NAMES), None)
    ids = {i for i, name in enumerate(names) if SENTENCE_NAME.fullmatch(name)}
    tag = _tag_column([column for column in table if column.index != intent], names)
    others = [c for c in table if c.index not in (tag, intent, *ids) and any(c.cells)]
    named = [column for column in others if names and names[column.index] in WORD_NAMES]
    # A sentence's `text` may stand beside its `word`.
    word = min(named, key=lambda column: column.repeats) if named else None
    word = word or _word_column([column for column in others if column.index < tag], rows[0])

    before = [column for column in others if column.index < word.index]
    after = [column for column in others if column.index > word.index]
    # After the word, other numbers are common too, such as those of a dependency parse.
    numbers = [c.index for c in before if c.counts and not c.repeats]
    numbers = numbers or [column.index for column in after if column.only_counts]
    ids |= {column.index for column in before if column.repeats}
    after = [column for column in after if column.index not in numbers]
    if intent is None and len(after) == 1:
        constant = after[0].repeats if after[0].within_sentences else bool(before)
        intent = after[0].index if constant and (before or not after[0].mostly(ID)) else None
    ids |= {c.index for c in after if c.index != intent and c.repeats and c.mostly(ID)}
    ids = {index for index in ids if len(set(table[index].cells)) > 1}
    return Columns(word.index, tag, intent, numbers[-1] if numbers else None, tuple(ids))


class _Column:
    def __init__(self, rows: Sequence[Row], index: int) -> None:
        self.index = index
        self.cells = [row.cells[index] for row in rows]
        pairs = list(pairwise(self.cells))
        joined = [pair for pair, row in zip(pairs, rows[1:], strict=True) if not row.after_break]
        self.within_sentences = bool(joined)
        self.neighbours = joined or pairs

    @property
    def repeats(self) -> bool:
        """Like a sentence's id or its intent. A third will do, as no break need part sentences."""
        return 3 * sum(a == b for a, b in self.neighbours) > len(self.neighbours)

    @property
    def counts(self) -> bool:
        return 3 * self.steps.count(1) > len(self.neighbours)

    @property
    def only_counts(self) -> bool:
        """Each number is one more than the last, or starts a count."""
        pairs = ((number_in(a), number_in(b)) for a, b in self.neighbours)
        return self.counts and all(a is not None and b in (0, 1, a + 1) for a, b in pairs)

    @property
    def steps(self) -> list[int]:
        numbers = ((number_in(a), number_in(b)) for a, b in self.neighbours)
        return [b - a for a, b in numbers if a is not None and b is not None]

    def mostly(self, pattern: re.Pattern[str]) -> bool:
        return 2 * sum(bool(pattern.fullmatch(cell)) for cell in self.cells) > len(self.cells)


def _tag_column(columns: Sequence[_Column], names: Sequence[str]) -> int:
    """Of several with tags the last, as in CoNLL-2003. An intent such as `e-mail` is never O."""
    return max(
        columns,
        key=lambda column: (
            column.mostly(TAG),
            bool(names) and names[column.index] in TAG_NAMES,
            any(cell[:2] == cell[:2].upper() or cell == "o" for cell in column.cells),
            column.index,
        ),
    ).index


def _word_column(candidates: Sequence[_Column], first: Row) -> _Column:
    """The first that holds neither numbers nor what stays the same through a sentence."""
    for column in candidates:
        pairs, steps, digits = column.neighbours, column.steps, column.mostly(HAS_DIGIT)
        constant = column.within_sentences and all(a == b for a, b in pairs)
        if column is candidates[-1]:
            if (constant and column.index) or (digits and 2 * steps.count(1) > len(pairs) > 1):
                break
            return column
        if constant or column.counts or column.mostly(ROMAN) or (digits and column.repeats):
            continue
        if not digits and not column.repeats:
            return column
        # Offsets rise, and so do the ids of sentences of one word. Other numbers may be words.
        rises = not column.within_sentences or 2 * sum(step > 0 for step in steps) > len(pairs)
        if not (digits and rises):
            break
    raise first.line.error(
        "cannot tell which column has the words. If one has, name the columns in a first row, "
        "such as 'id word tag'."
    )
