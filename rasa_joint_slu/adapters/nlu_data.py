"""Rasa's NLU data and dense features, as the models' plain types."""

import logging
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from rasa.nlu.constants import TOKENS_NAMES
from rasa.shared.constants import INTENT_MESSAGE_PREFIX
from rasa.shared.nlu.constants import (
    ENTITIES,
    INTENT,
    INTENT_RESPONSE_KEY,
    METADATA,
    METADATA_EXAMPLE,
    METADATA_INTENT,
    TEXT,
)
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

from rasa_joint_slu.adapters.options import suggestion
from rasa_joint_slu.adapters.script import Script
from rasa_joint_slu.data.dataset import Dataset
from rasa_joint_slu.data.frames import Context, Entity, Example, Glossary, Vectors
from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.features.gazetteer import PATTERN, known_values

logger = logging.getLogger(__name__)


def read_dataset(
    data: TrainingData,
    script: Script | None,
    featurizers: Sequence[str] = (),
    excluded: Collection[str] = (),
) -> Dataset:
    """The examples in one order, whatever order Rasa found them in, less `excluded` entities."""
    script = script or Script()
    in_stories = script.dialogues.texts()
    copies: dict[tuple[str, str], list[Example]] = defaultdict(list)
    for message in data.intent_examples:
        text, intent = message.get(TEXT), message.get(INTENT)
        if text in in_stories and text.startswith(INTENT_MESSAGE_PREFIX):
            continue
        annotated = bool(message.get(ENTITIES) or message.get(METADATA) or text not in in_stories)
        entities, vectors = _apart(entities_of(message, excluded)), vectors_of(message, featurizers)
        answer = None if intent in script.left_to_selectors else message.get(INTENT_RESPONSE_KEY)
        copies[intent, text].append(
            Example(text, intent, entities, annotated, vectors, answer, context=context_of(message))
        )
    examples = [one for key in sorted(copies) for one in _fullest(copies[key])]
    # A story's text names no answer. As a label of its own, it would compete with the answers.
    answered = {one.intent for one in examples if one.response_key}
    examples = [
        one
        for one in examples
        if one.response_key or one.intent not in answered or one.text not in in_stories
    ]
    return Dataset(
        examples, intent_domains(data), glossary_of(data), script.dialogues, script.language
    )


def _fullest(copies: Collection[Example]) -> list[Example]:
    """The best annotated copy of a text, once for each answer that it is an example of."""
    best = max(copies, key=lambda one: (len(one.entities), one.annotated, repr(one.entities)))
    if any(one.context != best.context for one in copies):
        best = replace(best, context=None)  # It is said in more than one place, so it needs none.
    answers = sorted({one.response_key for one in copies if one.response_key})
    return [replace(best, response_key=answer) for answer in answers] or [best]


def context_of(message: Message) -> Context | None:
    """What an example's `metadata: context:` says that the bot had just done."""
    metadata = message.get(METADATA, {}).get(METADATA_EXAMPLE)
    stated = metadata.get("context") if isinstance(metadata, dict) else None
    if not isinstance(stated, dict) or not stated.get("action"):
        return None
    slot = stated.get("slot")
    return Context(action=str(stated["action"]), slot=str(slot) if slot else None)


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
        for first, second in pairwise(entities_of(message, excluded)):
            if second.start < first.end:
                raise JointSluError(
                    f"In the example '{message.get(TEXT)[:200]}' of the intent "
                    f"'{message.get(INTENT)}', the annotations '{first.type}' and '{second.type}' "
                    "overlap. Keep one of them, or leave a type to another extractor with "
                    "`exclude_entities`."
                )


def warn_of_idle_lists(bot: Dataset, types: Collection[str]) -> None:
    """`types` includes those that are left to other extractors."""
    if {*bot.glossary.lookups, *bot.glossary.regexes}.issubset(types):
        return
    for label in known_values(bot).untyped():
        source, _, name = label.partition(":")
        if name not in types:
            logger.warning(
                f"The {'regex' if source == PATTERN else 'lookup'} '{name}' finds no entities, "
                f"because no example has one of that type. {suggestion(name, types)}Annotate a "
                f"few examples, as in [value]({name}). Until then it only helps to tell intents "
                "apart."
            )


def _apart(entities: Sequence[Entity]) -> tuple[Entity, ...]:
    """Overlaps matter only to a component that extracts entities. Others see the first of them."""
    kept: list[Entity] = []
    for entity in entities:
        if not kept or kept[-1].end <= entity.start:
            kept.append(entity)
    return tuple(kept)


def entities_of(message: Message, excluded: Collection[str]) -> list[Entity]:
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


def glossary_of(data: TrainingData) -> Glossary:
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
