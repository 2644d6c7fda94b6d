"""Write sentences so that Rasa's readers give back the same text and spans."""

import json
import re
from collections.abc import Sequence
from typing import Any

from rasa_joint_slu.corpora.sentences import Sentence

# What YAML forbids in a block, and what Rasa takes for the end of an example.
UNWRITABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")
# Any "[" but one whose "]" comes before the next entity and is followed by nothing special.
OPENS_ANNOTATION = re.compile(r"\[(?![^\]]*\](?![(\[{]))")
# Rasa has no escapes, but reads "[text][]" as text with an empty list of entities.
LITERAL_BRACKET = "[[][]"
PLAIN_NAME = re.compile(r"(?!(?:true|false|null|yes|no|on|off|y|n)$)[a-z]\w*", re.I | re.A)
KEEP_BACKSLASHES = "# Keep this “line”: Rasa expands backslash escapes in a file that is all ASCII."


def as_yaml(sentences: Sequence[Sentence]) -> str:
    by_intent: dict[str, list[Sentence]] = {}
    for sentence in sentences:
        by_intent.setdefault(sentence.intent, []).append(sentence)
    lines = ['version: "3.1"', "nlu:"]
    for intent, members in by_intent.items():
        lines.append(f"- intent: {scalar(intent)}")
        if domain := members[0].domain:
            lines += ["  metadata:", f"    domain: {scalar(domain)}"]
        lines += ["  examples: |", *(f"    - {_annotated(member)}" for member in members), ""]
    content = "\n".join(lines)
    if content.isascii() and "\\u" in content.lower():
        return f"{KEEP_BACKSLASHES}\n{content}"
    return content


def as_json(sentences: Sequence[Sentence]) -> str:
    """Rasa's JSON format gives spans by offset, so it holds any text."""
    examples = []
    for sentence in sentences:
        text = sentence.text
        entities = [{**s._asdict(), "value": text[s.start : s.end]} for s in sentence.slots]
        example: dict[str, Any] = {"text": text, "intent": sentence.intent, "entities": entities}
        if sentence.domain:
            example["intent_metadata"] = {"domain": sentence.domain}
        examples.append(example)
    content = {"rasa_nlu_data": {"common_examples": examples}}
    return json.dumps(content, ensure_ascii=False, indent=2) + "\n"


def scalar(name: str) -> str:
    return name if PLAIN_NAME.fullmatch(name) else json.dumps(name, ensure_ascii=False)


def _annotated(sentence: Sentence) -> str:
    text, parts, done = sentence.text, [], 0
    way_out = "Remove it, or give --out a .json file."
    if found := UNWRITABLE.search(text):
        raise sentence.line.error(f"Rasa's YAML cannot hold the character {found[0]!r}. {way_out}")
    for slot in sentence.slots:
        value = text[slot.start : slot.end]
        if "]" in value:
            raise sentence.line.error(f"Rasa's YAML cannot hold ']' inside an entity. {way_out}")
        parts += [literal(text[done : slot.start]), f"[{value}]", entity_label(slot.entity)]
        done = slot.end
    return "".join([*parts, literal(text[done:])])


def literal(text: str) -> str:
    return OPENS_ANNOTATION.sub(LITERAL_BRACKET, text)


def entity_label(entity: str, role: str | None = None, group: str | None = None) -> str:
    if entity.isprintable() and not set(entity) & set(":)") and not (role or group):
        return f"({entity})"
    parts = {"entity": entity, "role": role, "group": group}
    written = json.dumps({part: name for part, name in parts.items() if name})
    return written[:-1].replace("}", "\\u007d") + "}"
