"""Keeps the answers of `review`: examples in Rasa's YAML, and digests of what has been asked."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from rasa.shared.exceptions import RasaException
from rasa.shared.nlu.training_data import entities_parser
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.utils.io import read_yaml
from ruamel.yaml.error import YAMLError

from rasa_joint_slu.adapters.nlu_data import entities_of
from rasa_joint_slu.corpora.training_data import (
    KEEP_BACKSLASHES,
    UNWRITABLE,
    entity_label,
    literal,
    scalar,
)
from rasa_joint_slu.data.frames import Entity, Example
from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.evaluation.faults import reading

_HEADER = f'{KEEP_BACKSLASHES}\nversion: "3.1"\nnlu:\n'
_SURROGATE = re.compile("[\ud800-\udfff]")


class Reviewed:
    def __init__(self, path: Path) -> None:
        self.path, self._asked = path, path.with_suffix(".asked")

    def asked(self) -> set[str]:
        return set(self._asked.read_text("utf-8-sig").split()) if self._asked.exists() else set()

    def refuse_unless_appendable(self) -> None:
        """People edit the file, and a block at its end must still land under `nlu:`."""
        with reading(self.path):
            written = self._written()
        probe = _block(Example("probe", "probe"))
        try:
            fits = (
                read_yaml(written + self._lead_in(written) + probe)["nlu"][-1]
                == read_yaml(probe)[0]
            )
        except (YAMLError, LookupError, TypeError):
            fits = False
        if not fits:
            raise JointSluError(
                f"Examples cannot be added at the end of {self.path}. Put `nlu:` last there, with "
                "no indent before `- intent:`, or name another file with --out."
            )

    def accept(self, example: Example, digests: Iterable[str]) -> None:
        written, block = self._written(), _block(example)
        addition = self._lead_in(written) + block
        if "\\" in block and (written + addition).isascii():
            addition += KEEP_BACKSLASHES + "\n"
        _append(self.path, addition)
        self.skip(digests)

    def skip(self, digests: Iterable[str]) -> None:
        """A message may be skipped for being private, so its text is not kept."""
        _append(self._asked, "".join(f"{one}\n" for one in digests))

    def _written(self) -> str:
        return self.path.read_text("utf-8-sig") if self.path.exists() else ""

    @staticmethod
    def _lead_in(written: str) -> str:
        return "\n" * (not written.endswith("\n")) if written.strip() else _HEADER


def writable(text: str) -> str:
    """On one line, with the offsets as they were."""
    return _SURROGATE.sub("\ufffd", UNWRITABLE.sub(" ", text))


def annotated(text: str, entities: Sequence[Entity]) -> str:
    """In Rasa's notation, less the entities that it cannot hold."""
    text, parts, done = writable(text), [], 0
    for one in entities:
        value = text[one.start : one.end]
        if one.start >= done and value and "]" not in value:
            label = entity_label(one.type, one.role, one.group)
            parts += [literal(text[done : one.start]), f"[{value}]", label]
            done = one.end
    return "".join([*parts, literal(text[done:])])


def read_annotated(written: str) -> tuple[str, tuple[Entity, ...]]:
    try:
        entities = entities_parser.find_entities_in_training_example(written)
    except RasaException as error:
        raise JointSluError('Write [value](type) or [value]{"entity": "type"}.') from error
    message = Message.build(entities_parser.replace_entities(written), entities=entities)
    return message.get("text"), tuple(entities_of(message, ()))


def _block(example: Example) -> str:
    """Text stands after `|`, where YAML expands neither escapes nor `${VARIABLES}`."""
    text, context = annotated(example.text, example.entities).strip(), example.context
    lines = [f"- intent: {scalar(example.label or '')}"]
    if context and context.action:
        lines += ["  examples:", "  - text: |", f"      {text}", "    metadata:", "      context:"]
        lines.append(f"        action: {scalar(writable(context.action))}")
        lines += [f"        slot: {scalar(writable(context.slot))}"] if context.slot else []
    else:
        lines += ["  examples: |", f"    - {text}"]
    return "\n".join(lines) + "\n"


def _append(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.write(text)
