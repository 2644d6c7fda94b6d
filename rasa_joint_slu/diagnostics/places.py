"""Where things are written in a bot's files. Rasa's readers keep no line numbers."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from rasa.shared.nlu.training_data import entities_parser
from rasa.shared.utils.io import read_yaml
from ruamel.yaml.scalarstring import LiteralScalarString

from rasa_joint_slu.evaluation.files import NLU, RULES, STORIES, DataFile

INTENT, LOOKUP, REGEX, SYNONYM = KINDS = "intent", "lookup", "regex", "synonym"
_JSON_TEXT = re.compile(r'"text"\s*:\s*("(?:[^"\\]|\\.)*")')


class Place(NamedTuple):
    file: Path
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class Item(NamedTuple):
    """An example, a pattern or a value, as it is written under the block `kind: name`."""

    kind: str
    name: str
    written: str
    place: Place


class Outline:
    """A YAML file's blocks and items."""

    def __init__(self, file: DataFile) -> None:
        self._path = file.path
        self.content = read_yaml(file.text, "rt")
        self.blocks: dict[tuple[str, str], Place] = {}
        self.items: list[Item] = []
        self.undashed: list[Item] = []
        """The lines that Rasa skips because they do not start with a dash."""
        for block in self.content.get(NLU) or ():
            for kind in (kind for kind in KINDS if block.get(kind)):
                name = str(block[kind]).strip()
                self.blocks.setdefault((kind, name), self.place(block))
                self._add_items(kind, name, block)

    def place(self, node: Any, below: int = 0) -> Place:
        return Place(self._path, node.lc.line + 1 + below)

    def _add_items(self, kind: str, name: str, block: Any) -> None:
        examples = block.get("examples")
        if isinstance(examples, list):
            for one in filter(None, examples):
                self.items.append(Item(kind, name, one.get("text", "").strip(), self.place(one)))
        elif examples:
            start = block.lc.value("examples")[0] + 1 if "examples" in block.lc.data else 1
            for number, line in enumerate(examples.split("\n"), start=1):
                # Only a block after `|` keeps its lines as they are in the file.
                below = number if isinstance(examples, LiteralScalarString) else 0
                place = Place(self._path, start + below)
                if line.startswith("-"):
                    self.items.append(Item(kind, name, line[1:].strip(), place))
                elif line.strip() and not line.lstrip().startswith("#"):
                    self.undashed.append(Item(kind, name, line.strip(), place))

    def story_texts(self) -> Iterator[Item]:
        """The steps of stories and rules that have both `user:` and `intent:`."""
        for story in (*(self.content.get(STORIES) or ()), *(self.content.get(RULES) or ())):
            for step in story.get("steps") or () if isinstance(story, dict) else ():
                if isinstance(step, dict) and step.get("user") and step.get(INTENT):
                    text = str(step["user"]).strip()
                    yield Item(INTENT, str(step[INTENT]), text, self.place(step))

    def examples(self) -> Mapping[tuple[str, str], list[Item]]:
        """By label and plain text."""
        found = defaultdict(list)
        for item in self.items:
            if item.kind == INTENT:
                found[item.name, entities_parser.replace_entities(item.written).strip()].append(
                    item
                )
        return found


def json_places(path: Path) -> dict[str, Place]:
    """The line of each example's text, in Rasa's JSON format."""
    lines = enumerate(path.read_text("utf-8").split("\n"), start=1)
    return {
        json.loads(text): Place(path, number)
        for number, line in lines
        for text in _JSON_TEXT.findall(line)
    }
