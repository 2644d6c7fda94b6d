"""Finds the faults in a bot's training data."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from rasa_joint_slu.data.dataset import Dataset
from rasa_joint_slu.data.frames import MAX_CHARACTERS
from rasa_joint_slu.diagnostics import annotations, intents, lists
from rasa_joint_slu.diagnostics.config import Config
from rasa_joint_slu.diagnostics.findings import Finding, ranked
from rasa_joint_slu.diagnostics.held_out import read_held_out
from rasa_joint_slu.diagnostics.places import Place
from rasa_joint_slu.diagnostics.questions import unanswerable
from rasa_joint_slu.diagnostics.sources import Source, Sources
from rasa_joint_slu.features.featurizer import Text
from rasa_joint_slu.features.gazetteer import known_values
from rasa_joint_slu.features.tokens import has_tokens
from rasa_joint_slu.training.texts import TextReader


def check(
    sources: Sources,
    config: Config,
    domain: Path | None = None,
    on_fold: Callable[[], None] = lambda: None,
) -> list[Finding]:
    """The worst first."""
    glossary = lists.without_bad_regexes(sources.glossary)
    written = [one.example for one in sources.examples]
    own = [
        _as_learnt(one, config)
        for one in sources.examples
        if has_tokens(one.example.text[:MAX_CHARACTERS])
    ]
    texts = TextReader([one.example for one in own], glossary, language=config.language).texts
    found = [
        *_skipped(sources),
        *lists.bad_regexes(sources),
        *intents.conflicts(own),
        *intents.few_examples(own),
        *annotations.overlaps(own),
        *annotations.bad_spans(own, texts),
        *annotations.value_faults(own, texts),
    ]
    if glossary.lookups or glossary.regexes or glossary.synonyms:
        known = known_values(Dataset(written, {}, glossary, language=config.language))
        found += lists.unused_lists(sources, known)
    if domain:
        found += unanswerable(domain, written, config.has_pretrained_extractor)
    in_conflict = {
        place
        for one in found
        if one.kind == "conflict"
        for place in (one.place, *(other.place for other in one.related))
    }
    found += (
        one
        for one in _misread(own, texts, config, on_fold)
        if one.kind != "wrong_label" or one.place not in in_conflict
    )
    return ranked(found)


def _as_learnt(source: Source, config: Config) -> Source:
    kept = (e for e in source.example.entities if config.entities and e.type not in config.excluded)
    return source._replace(example=replace(source.example, entities=tuple(kept)))


def _skipped(sources: Sources) -> Iterator[Finding]:
    for path in sources.unread:
        message = (
            "`rasa train` passes over this file. End its name in .yml, in small letters, and save "
            "it without a byte-order mark."
        )
        yield Finding("skipped", path.name, Place(path, 1), message, weight=1, certain=True)
    for item in (item for outline in sources.outlines for item in outline.undashed):
        message = 'Rasa skips this line. Start it with "- ", in line with the others.'
        yield Finding("skipped", item.written, item.place, message, certain=True)


def _misread(
    sources: Sequence[Source], texts: Sequence[Text], config: Config, on_fold: Callable[[], None]
) -> Iterator[Finding]:
    names, labels = np.unique([one.label for one in sources], return_inverse=True)
    if len(names) < 2:
        return
    encoder = None
    if config.pretrained:
        from rasa_joint_slu.features.encoder import fetch_encoder  # An optional extra.

        encoder = fetch_encoder(config.pretrained, config.language)
    readings = read_held_out(texts, labels, encoder, on_fold)
    yield from intents.wrong_labels(sources, names.tolist(), readings)
    yield from intents.confusable(sources, names.tolist(), readings)
