"""Rasa's NLU data and dense features, as the models' plain types."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise

import numpy as np
from rasa.nlu.constants import TOKENS_NAMES
from rasa.shared.constants import INTENT_MESSAGE_PREFIX
from rasa.shared.nlu.constants import ENTITIES, INTENT, METADATA, METADATA_INTENT, TEXT
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

from rasa_joint_slu.context.script import Script
from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.frames import Entity, Example, Glossary, Vectors
from rasa_joint_slu.models.bot import Bot


def read_bot(
    data: TrainingData,
    script: Script | None,
    featurizers: Sequence[str] = (),
    excluded: Collection[str] = (),
) -> Bot:
    """The examples in one order, whatever order Rasa found them in, less `excluded` entities."""
    script = script or Script()
    in_stories = script.texts()
    copies: dict[tuple[str, str], set[Example]] = defaultdict(set)
    for message in data.intent_examples:
        text, intent = message.get(TEXT), message.get(INTENT)
        if text in in_stories and text.startswith(INTENT_MESSAGE_PREFIX):
            continue
        annotated = bool(message.get(ENTITIES) or message.get(METADATA) or text not in in_stories)
        entities, vectors = _apart(_entities(message, excluded)), vectors_of(message, featurizers)
        copies[intent, text].add(Example(text, intent, entities, annotated, vectors))
    examples = [
        max(copies[key], key=lambda one: (len(one.entities), one.annotated, repr(one.entities)))
        for key in sorted(copies)
    ]
    return Bot(examples, intent_domains(data), _glossary(data), script)


def intent_domains(data: TrainingData) -> dict[str, str | None]:
    """Each intent's domain. A label on any one block of an intent counts for all its examples."""
    labels: dict[str, set[str]] = defaultdict(set)
    for message in data.intent_examples:
        found = labels[message.get(INTENT)]
        metadata = message.get(METADATA, {}).get(METADATA_INTENT)
        label = metadata.get("domain") if isinstance(metadata, dict) else None
        if isinstance(label, list | dict):
            raise JointSluError(
                f"The intent '{message.get(INTENT)}' has the domain {label}. Write one name, as in "
                "`domain: weather`, or leave it out to share the intent between domains."
            )
        if label is not None and str(label).strip():
            found.add(str(label).strip())
    for intent, found in labels.items():
        if len(found) > 1 and intent not in data.retrieval_intents:
            raise JointSluError(
                f"The intent '{intent}' has {len(found)} domains: {', '.join(sorted(found))}. Keep "
                "one `metadata: domain:` for it, or none to share the intent between domains."
            )
    return {name: min(labels[name]) if len(labels[name]) == 1 else None for name in sorted(labels)}


def vectors_of(message: Message, featurizers: Sequence[str] = ()) -> Vectors:
    dense = [one for one in message.features if one.attribute == TEXT and one.is_dense()]
    dense = [one for one in dense if not featurizers or one.origin in featurizers]
    if not dense:
        return Vectors()
    tokens = [one.features for one in dense if one.type == "sequence"]
    sentence = [np.ravel(one.features) for one in dense if one.type == "sentence"]
    spans = [(token.start, token.end) for token in message.get(TOKENS_NAMES[TEXT], ())]
    return Vectors(
        spans,
        (np.hstack(tokens) if len(tokens) > 1 else tokens[0]) if tokens and spans else None,
        np.concatenate(sentence) if sentence else None,
    )


def refuse_overlaps(data: TrainingData, excluded: Collection[str]) -> None:
    for message in data.intent_examples:
        for first, second in pairwise(_entities(message, excluded)):
            if second.start < first.end:
                raise JointSluError(
                    f"In the example '{message.get(TEXT)[:200]}' of the intent "
                    f"'{message.get(INTENT)}', the annotations '{first.type}' and '{second.type}' "
                    "overlap. Keep one of them, or leave a type to another extractor with "
                    "`exclude_entities`."
                )


def _apart(entities: Sequence[Entity]) -> tuple[Entity, ...]:
    """Overlaps matter only to a component that extracts entities. Others see the first of them."""
    kept: list[Entity] = []
    for entity in entities:
        if not kept or kept[-1].end <= entity.start:
            kept.append(entity)
    return tuple(kept)


def _entities(message: Message, excluded: Collection[str]) -> list[Entity]:
    def name(value: object) -> str | None:
        return None if value in (None, "", "O") else str(value)

    found = {
        Entity(
            one["start"], one["end"], one["entity"], name(one.get("role")), name(one.get("group"))
        )
        for one in message.get(ENTITIES, ())
        if "start" in one and "end" in one and one["entity"] not in excluded
    }
    return sorted(found, key=lambda entity: (entity.start, entity.end, repr(entity)))


def _glossary(data: TrainingData) -> Glossary:
    lookups: dict[str, set[str]] = defaultdict(set)
    regexes: dict[str, set[str]] = defaultdict(set)
    for table in data.lookup_tables:
        # Rasa has replaced the name of a lookup file with the file's text by now.
        values = table["elements"]
        rows = values.removeprefix("\ufeff").splitlines() if isinstance(values, str) else values
        lookups[table["name"]].update(filter(None, (str(row).strip() for row in rows)))
    for regex in data.regex_features:
        regexes[regex["name"]].add(regex["pattern"])
    synonyms = {str(value): str(value) for value in data.entity_synonyms.values()}
    synonyms |= {str(spelling): str(value) for spelling, value in data.entity_synonyms.items()}
    return Glossary(
        {str(name): sorted(lookups[name]) for name in sorted(lookups, key=str)},
        {str(name): sorted(regexes[name]) for name in sorted(regexes, key=str)},
        synonyms,
    )
