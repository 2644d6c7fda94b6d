"""A bot's training data, each piece with its file and line."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from rasa.shared.constants import INTENT_MESSAGE_PREFIX
from rasa.shared.data import is_nlu_file
from rasa.shared.nlu.constants import ENTITIES, INTENT, INTENT_RESPONSE_KEY, TEXT
from rasa.shared.nlu.training_data import entities_parser
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

from rasa_joint_slu.adapters.nlu_data import context_of, entities_of, glossary_of
from rasa_joint_slu.data.frames import Context, Example, Glossary
from rasa_joint_slu.diagnostics.places import Item, Outline, Place, json_places
from rasa_joint_slu.evaluation import files
from rasa_joint_slu.evaluation.faults import reading


class Source(NamedTuple):
    """An example as it is written, so its entities may overlap. A story's text has a context."""

    example: Example
    place: Place

    @property
    def label(self) -> str:
        return self.example.label or ""


@dataclass
class Sources:
    examples: list[Source] = field(default_factory=list)
    glossary: Glossary = field(default_factory=Glossary)
    outlines: list[Outline] = field(default_factory=list)
    unread: list[Path] = field(default_factory=list)
    """The files with NLU data that `rasa train` passes over."""

    def block(self, kind: str, name: str) -> Place | None:
        return next(filter(None, (one.blocks.get((kind, name)) for one in self.outlines)), None)


def read_sources(paths: Sequence[Path]) -> Sources:
    found = [files.data_files(path) for path in paths]
    as_yaml = {file.path.resolve(): file for yaml, _ in found for file in yaml}
    as_json = {path.resolve(): path for _, more in found for path in more}
    sources, parts = Sources(), []
    for file in as_yaml.values():
        if any(map(file.has, (files.NLU, files.STORIES, files.RULES))):
            parts.append(data := files.read_nlu([file], [], None))
            with reading(file.path):
                sources.outlines.append(outline := Outline(file))
                sources.examples += _located(data, outline, file.path)
            if file.has(files.NLU) and not is_nlu_file(str(file.path)):
                sources.unread.append(file.path)
    for path in as_json.values():
        parts.append(data := files.read_nlu([], [path], None))
        places = json_places(path)
        for message in data.intent_examples:
            place = places.get(message.get(TEXT), Place(path, 1))
            sources.examples.append(Source(_example(message, context_of(message)), place))
    lists = (
        TrainingData([], one.entity_synonyms, one.regex_features, one.lookup_tables)
        for one in parts
    )
    sources.glossary = glossary_of(TrainingData().merge(*lists))
    return sources


def _located(data: TrainingData, outline: Outline, path: Path) -> list[Source]:
    written, sources = outline.examples(), []
    for message in data.intent_examples:
        example = _example(message, context_of(message))
        copies = written.get((message.get_full_intent().strip(), example.text.strip()), [])
        if copies[1:]:
            copies = [one for one in copies if _said(one).entities == example.entities] or copies
        sources.append(Source(example, copies[0].place if copies else Place(path, 1)))
    told = (one for one in outline.story_texts() if one.written[:1] != INTENT_MESSAGE_PREFIX)
    return sources + [Source(_said(item), item.place) for item in told]


def _said(item: Item) -> Example:
    entities = entities_parser.find_entities_in_training_example(item.written)
    message = Message.build(entities_parser.replace_entities(item.written), item.name, entities)
    return _example(message, Context(), annotated=bool(message.get(ENTITIES)))


def _example(message: Message, context: Context | None, annotated: bool = True) -> Example:
    return Example(
        message.get(TEXT),
        message.get(INTENT),
        tuple(entities_of(message, ())),
        annotated,
        response_key=message.get(INTENT_RESPONSE_KEY),
        context=context,
    )
