"""Find and read the user's data files, so that none is passed over in silence.

Rasa's own search skips a file with a byte-order mark, a suffix in capitals or a misspelt key.
"""

import os
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import Any

from rasa.shared.data import is_nlu_file
from rasa.shared.nlu.training_data import entities_parser
from rasa.shared.nlu.training_data.formats import RasaYAMLReader
from rasa.shared.nlu.training_data.loading import load_data
from rasa.shared.nlu.training_data.training_data import TrainingData
from rasa.shared.utils.io import read_yaml
from rasa.shared.utils.validation import validate_training_data_format_version

from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.evaluation.faults import reading
from rasa_joint_slu.evaluation.turns import VALUE_STATED

STORIES, RULES, NLU = "stories", "rules", "nlu"
YAML = (".yml", ".yaml")
# The keys that give away what a list holds, whatever key it is under.
BLOCK_KEYS = {STORIES: {"story"}, NLU: {"examples"}}


@dataclass(frozen=True)
class DataFile:
    """A YAML file in Rasa's format."""

    path: Path
    text: str
    content: Mapping[str, Any]

    @classmethod
    def read(cls, path: Path) -> "DataFile":
        with reading(path):
            text = path.read_text(encoding="utf-8-sig")
            content = read_yaml(text)
        _refuse_misplaced(path, content)
        file = cls(path, text, content if isinstance(content, dict) else {})
        if (file.has(STORIES) or file.has(NLU)) and not _version_readable(file):
            raise JointSluError(
                f"{path} has `version: {content['version']}`, for which Rasa would skip it. "
                'Write `version: "3.1"`.'
            )
        return file

    def has(self, key: str) -> bool:
        return bool(self.content.get(key))

    def mark_stated_values(self, text: str, entities: Iterable[dict[str, Any]]) -> None:
        """Tell `[rose](item:rose)` from `[rose](item)`, which Rasa's readers do not."""
        mark_synonyms(text, entities)
        for entity in entities:
            if (text, str(entity.get("value"))) in self._stated_values:
                entity[VALUE_STATED] = True

    @cached_property
    def _stated_values(self) -> set[tuple[str, str]]:
        return {
            (entities_parser.replace_entities(example), annotation["entity_text"])
            for example in _examples(self.content)
            for annotation in entities_parser.ENTITY_REGEX.finditer(example)
            if annotation["value"] or re.search(r'"value"\s*:', annotation[0])
        }


def story_files(
    paths: Sequence[Path], notes: list[str], read_for_nlu: Iterable[DataFile] = ()
) -> list[DataFile]:
    """Of a folder, the files named `test_*` or, if none of them has stories, all that have."""
    chosen: list[DataFile] = []
    scored = {file.path.resolve() for file in read_for_nlu}
    for path in paths:
        below = _below(path)
        yaml = [file for file in below if file == path or file.suffix.lower() in YAML]
        files = [DataFile.read(file) for file in yaml if is_test(file)]
        others = [file for file in yaml if not is_test(file)]
        if not any(file.has(STORIES) for file in files):
            files, others = [*files, *map(DataFile.read, others)], []
        if not any(file.has(STORIES) for file in files):
            hint = " For single messages, use --nlu." if any(f.has(NLU) for f in files) else ""
            raise JointSluError(
                f"{path} has no stories. Name a .yml file with the key `stories:`.{hint}"
            )
        chosen += (file for file in files if file.has(STORIES))
        notes += _left_out(below, files, others)
        notes += (
            f"The single messages in {file} are left out. Name it with --nlu to score them."
            for file in yaml
            if file.resolve() not in scored and _has_line(file, NLU)
        )
    return list({file.path.resolve(): file for file in chosen}.values())


def data_files(path: Path) -> tuple[list[DataFile], list[Path]]:
    """The YAML files at or below `path`, and the NLU files in JSON."""
    below = _below(path)
    as_json = [file for file in below if file.suffix.lower() == ".json"]
    yaml = (f for f in below if f.suffix.lower() in YAML or (f == path and f not in as_json))
    return list(map(DataFile.read, yaml)), list(filter(_is_nlu_json, as_json))


def read_nlu(
    yaml: Iterable[DataFile], as_json: Iterable[Path], notes: list[str] | None
) -> TrainingData:
    parts = []
    for file in yaml:
        if file.has(NLU):
            reader = RasaYAMLReader()
            reader.filename = str(file.path)
            with reading(file.path, notes):
                parts.append(reader.reads(file.text))
            for example in parts[-1].training_examples:
                file.mark_stated_values(example.get("text"), example.get("entities", []))
    for path in as_json:
        with reading(path, notes):
            parts.append(load_data(str(path)))
        for example in parts[-1].training_examples:
            mark_synonyms(example.get("text"), example.get("entities", []))
    return TrainingData().merge(*parts)


def _below(path: Path) -> list[Path]:
    """The files at or below `path`, outside hidden folders such as Rasa's cache."""
    if not path.is_dir():
        return [path]
    files, visited = [], set()
    for folder, folders, names in os.walk(path, followlinks=True):
        visited.add(Path(folder).resolve())
        folders[:] = (
            f for f in folders if f[0] != "." and Path(folder, f).resolve() not in visited
        )
        files += [Path(folder, name) for name in names if name[0] != "."]
    return sorted(files)


def is_test(path: Path) -> bool:
    return path.name.lower().startswith("test_")


def _is_nlu_json(path: Path) -> bool:
    with reading(path):
        if is_nlu_file(str(path)):
            return True
    if b"rasa_nlu_data" in path.read_bytes():
        raise JointSluError(f"{path} is not valid JSON in UTF-8 without a byte-order mark.")
    return False


def _left_out(below: list[Path], read: list[DataFile], unread: list[Path]) -> Iterator[str]:
    for file in read:
        if is_test(file.path) and not file.has(STORIES) and not file.has(NLU):
            yield f"{file.path} is left out: it has no `stories:`."
    for path in unread:
        if _has_line(path, STORIES):
            yield f"{path} is left out: its name does not start with test_."
    for path in sorted(set(below) - {file.path for file in read}):
        if is_test(path) and path.suffix.lower() in ("", ".md", ".txt"):
            yield f"{path} is left out: its name does not end in .yml."


def _has_line(path: Path, key: str) -> bool:
    """For a file that is not read, and so need not be valid."""
    return bool(re.search(f"^{key} *:", path.read_text("utf-8-sig", "replace"), re.MULTILINE))


def _refuse_misplaced(path: Path, content: object) -> None:
    """Rasa allows any key at the top of a file, and ignores what it does not know."""
    for key, blocks in content.items() if isinstance(content, dict) else [(None, content)]:
        items = blocks if isinstance(blocks, list) else [blocks]
        keys = {name for item in items if isinstance(item, dict) for name in item}
        for right, telling in BLOCK_KEYS.items():
            misspelt = get_close_matches(str(key).lower(), [right], cutoff=0.75)
            if key != right and key not in BLOCK_KEYS and (misspelt or telling & keys):
                found = "no key" if key is None else f"the key {key!r}"
                raise JointSluError(f"{path} has {found} where Rasa reads `{right}:`. Write that.")
    if isinstance(content, str) and re.match(f"({STORIES}|{NLU})\\b", content):
        raise JointSluError(f"{path} is not in Rasa's format. Put a colon after its first key.")


def _version_readable(file: DataFile) -> bool:
    with reading(file.path):
        return bool(validate_training_data_format_version(file.content, str(file.path)))


def mark_synonyms(text: str, entities: Iterable[dict[str, Any]]) -> None:
    for entity in entities:
        if "start" in entity and entity.get("value") != text[entity["start"] : entity["end"]]:
            entity[VALUE_STATED] = True


def _examples(node: object) -> Iterator[str]:
    """Each annotated message in a file's content."""
    if isinstance(node, list):
        for item in node:
            yield from _examples(item)
    elif isinstance(node, dict):
        for key, value in node.items():
            if key in ("user", "text") and isinstance(value, str):
                yield value.strip()
            elif key == "examples" and isinstance(value, str):
                yield from (line[1:].strip() for line in value.splitlines())
            else:
                yield from _examples(value)
