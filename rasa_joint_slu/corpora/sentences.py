"""A labelled sentence of a corpus, and the lines that it is read from."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from rasa_joint_slu.errors import JointSluError

TAG = re.compile(r"[Oo]|[BIESLUbieslu]-[^\s,;\"]+")
CODE_FENCE = re.compile(r"```\w*")
ROW_NUMBER = re.compile(r"\(?\d+([.):]? |[,;])")


@dataclass(frozen=True)
class Line:
    path: Path
    number: int
    text: str

    @property
    def fields(self) -> list[str]:
        # Not str.split: a no-break space, as in "10 000", is part of its word.
        return re.split(r"[ \t]+", self.text)

    def error(self, problem: str) -> JointSluError:
        return JointSluError(f"{self.path}:{self.number}: {problem}")


def spacing_hint(words: Sequence[str]) -> str:
    """Point out what looks like a separator, for errors in the count of fields."""
    found = re.search(r"[^\S \t]", "".join(words))
    return f" Only spaces and tabs separate words; {found[0]!r} does not." if found else ""


def read_lines(path: Path) -> list[Line]:
    """The lines that are not blank, stripped, with their numbers in the file."""
    try:
        content = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        number = error.object.count(b"\n", 0, error.start) + 1
        raise Line(path, number, "").error("not UTF-8 text. Save the file as UTF-8.") from error
    # Files that were joined each bring their byte-order mark.
    texts = unicodedata.normalize("NFC", content).split("\n")
    lines = (Line(path, n, text.removeprefix("\ufeff").strip()) for n, text in enumerate(texts, 1))
    return [line for line in lines if line.text and not CODE_FENCE.fullmatch(line.text)]


class Slot(NamedTuple):
    start: int
    end: int
    entity: str


@dataclass(frozen=True)
class Sentence:
    text: str
    slots: tuple[Slot, ...]
    label: str
    line: Line

    @property
    def intent(self) -> str:
        """The label without its slashes, which Rasa would read as a retrieval intent."""
        return self.label.replace("/", "_")

    @property
    def domain(self) -> str | None:
        return self.label.partition("/")[0] if "/" in self.label else None


def folded(name: str) -> str:
    """The same for all the ways in which people type one label."""
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".")


def checked_tag(tag: str, line: Line) -> str:
    if not TAG.fullmatch(tag):
        raise line.error(f"{tag!r} is not an IOB tag. Write O, B-name or I-name.")
    return tag[0].upper() + tag[1:]


def checked_tags(tags: Sequence[str], words: Sequence[str], line: Line) -> list[str]:
    if len(tags) != len(words):
        hint = spacing_hint([*words, *tags]) or " Give each word one tag."
        raise line.error(f"{len(tags)} tags for {len(words)} words.{hint}")
    return [checked_tag(tag, line) for tag in tags]


def checked_label(label: str, line: Line) -> str:
    if ROW_NUMBER.match(label):
        raise line.error(f"the intent {label!r} starts with a row's number. Remove the numbers.")
    parts = [part.strip() for part in label.rstrip(",;").strip("\"'").split("/")]
    if not all(parts) or not label.isprintable():
        raise line.error(f"{label!r} is not an intent. Write a name, or domain/name.")
    return "/".join(parts)


def sentence(words: Sequence[str], tags: Sequence[str], label: str, line: Line) -> Sentence:
    """Join the words with spaces. An I- tag that continues nothing starts a slot, as in IOB1."""
    slots: list[Slot] = []
    start, open_entity = 0, None
    for word, tag in zip(words, tags, strict=True):
        position, _, entity = tag.partition("-")
        end = start + len(word)
        if position in "IEL" and entity == open_entity:
            slots[-1] = slots[-1]._replace(end=end)
        elif entity:
            slots.append(Slot(start, end, entity))
        start, open_entity = end + 1, entity if position in "BI" else None
    return Sentence(" ".join(words), tuple(slots), label, line)
