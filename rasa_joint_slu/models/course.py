"""Prepares all that a network's training needs from a bot's data."""

import gc
import logging
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from random import Random
from typing import NamedTuple

import numpy as np

from rasa_joint_slu.context.forms import answering_intents, missing_answers
from rasa_joint_slu.context.histories import Histories
from rasa_joint_slu.context.stories import Situation, walk
from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.frames import MAX_CHARACTERS, Array, Example
from rasa_joint_slu.models import made_up
from rasa_joint_slu.models.babble import Babble
from rasa_joint_slu.models.batches import Batches, Labeller
from rasa_joint_slu.models.bot import Bot
from rasa_joint_slu.models.drawn_contexts import DrawnContexts
from rasa_joint_slu.models.hiding import Hiding
from rasa_joint_slu.models.linear import LinearModel
from rasa_joint_slu.models.reader import Reader, Text
from rasa_joint_slu.models.texts import read_examples
from rasa_joint_slu.models.variation import Variations
from rasa_joint_slu.settings import Settings
from rasa_joint_slu.text.gazetteer import Gazetteer
from rasa_joint_slu.text.pieces import has_pieces

logger = logging.getLogger(__name__)

# An example that the linear model cannot fit reads like examples of other labels, and needs its
# context. These are the scores of its own label at which its words tell nothing, and all.
_VAGUE, _CLEAR = 0.0, 0.6


class Course(NamedTuple):
    reader: Reader
    linear: LinearModel | None
    batches: Batches
    steps: int
    entity_names: Mapping[str, Sequence[str]]
    answering: Sequence[str]
    form_domains: Mapping[str, str]


@contextmanager
def _no_collection() -> Iterator[None]:
    """Reading makes millions of small objects and no cycles. Sweeping them costs a quarter more."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


@_no_collection()
def prepare(bot: Bot, settings: Settings, count: int, label: Labeller, title: str) -> Course:
    """There are `count` labels, and one more for "none of these"."""
    examples = [example for example in bot.examples if has_pieces(example.text[:MAX_CHARACTERS])]
    if not examples:
        raise JointSluError(
            f"{title} has no examples to learn from. Add some under `nlu:` in the training data."
        )
    seed, with_linear = settings.schedule.seed, bool(count) and not settings.words_only
    questions = bot.script.questions if "slot" in settings.context else ()
    answering = answering_intents(examples) if questions else []
    stories = walk(bot.script.passages, bot.domains)
    histories = Histories(stories, questions, bot.domains, answering, settings.histories, seed)
    parts = {part: names for part, names in histories.names().items() if part in settings.context}
    logger.info(
        f"{title} {bot.context_sources(stories) if settings.context else 'uses no context'}."
    )

    vague = made_up.follow_ups(examples, bot.domains) if with_linear and parts else []
    examples += missing_answers(questions, examples, answering)
    examples = [*vague, *examples, *(made_up.intent_names(examples) if with_linear else ())]
    texts, gazetteer = read_examples(examples, bot.glossary)
    gazetteer = Gazetteer({}, {}) if settings.words_only else gazetteer
    reader, counts = Reader.fit(texts, gazetteer, parts, settings.words_only)
    linear, doubts = None, np.full(len(examples), 0.5)
    if with_linear:
        labels = np.array([label(example.intent, Situation()) for example in examples])
        linear, doubts = _linear_and_doubts(reader, texts, labels, count, settings.schedule.balance)
        doubts[: len(vague)] = 1

    steps = settings.schedule.steps(len(examples))
    babble = Babble(examples, texts, Random(seed))
    spares = made_up.spares(reader, bot.glossary, babble, Random(seed))
    if settings.variation.noise:
        noise = made_up.noise(babble)
        examples += [Example(text.string, None) for text in noise]
        texts, doubts = texts + noise, np.pad(doubts, (0, len(noise)))
    names, random = _entity_names(examples), np.random.default_rng(seed)
    variations = Variations(examples, texts, spares, names, settings.variation, random)
    bags = reader.bags(variations.table)
    hiding = Hiding(bags, reader.inputs.features, counts, settings.variation, random)
    contexts = DrawnContexts(examples, doubts.tolist(), histories, reader, random)
    batches = Batches(
        examples, texts, label, reader, variations, hiding, contexts, settings, random
    )
    return Course(reader, linear, batches, steps, names, answering, stories.form_domains)


def _linear_and_doubts(
    reader: Reader, texts: Sequence[Text], labels: Array, count: int, balance: float
) -> tuple[LinearModel, Array]:
    """The linear model and, from 0 to 1, how far each text needs its context."""
    sentences = [reader.vectors.sentence(text.vectors) for text in texts]
    # With dense features it would learn even the vague examples by heart, and outvote the context.
    # So the words alone say which are vague, and those keep less of their features.
    in_two_fits = reader.inputs.contexts and reader.inputs.sentence_vectors
    first = [one[:0] for one in sentences] if in_two_fits else sentences
    linear, own = LinearModel.fit(texts, first, labels, count, balance)
    doubts = np.interp(own, [_VAGUE, _CLEAR], [1, 0])
    if in_two_fits:
        faded = [one * (1 - doubt) for one, doubt in zip(sentences, doubts, strict=True)]
        linear, _ = LinearModel.fit(texts, faded, labels, count, balance)
    return linear, doubts


def _entity_names(examples: Sequence[Example]) -> dict[str, list[str]]:
    entities = [entity for example in examples for entity in example.entities]
    return {
        "type": sorted({entity.type for entity in entities}),
        "role": sorted({"", *(entity.role or "" for entity in entities)}),
        "group": sorted({"", *(entity.group or "" for entity in entities)}),
    }
