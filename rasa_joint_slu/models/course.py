"""Prepares all that a network's training needs from a bot's data."""

import logging
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from rasa_joint_slu.context.forms import answering_intents, missing_answers
from rasa_joint_slu.context.histories import Histories
from rasa_joint_slu.context.stories import Walk, walk
from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.frames import MAX_CHARACTERS, Example
from rasa_joint_slu.models import texts as training_texts
from rasa_joint_slu.models.batches import Batches
from rasa_joint_slu.models.bot import Bot
from rasa_joint_slu.models.linear import LinearModel, fit_linear
from rasa_joint_slu.models.reader import Reader
from rasa_joint_slu.models.variation import Variations
from rasa_joint_slu.settings import Settings
from rasa_joint_slu.text.gazetteer import Gazetteer
from rasa_joint_slu.text.pieces import split

logger = logging.getLogger(__name__)


class Course(NamedTuple):
    reader: Reader
    linear: LinearModel | None
    batches: Batches
    steps: int
    entity_names: Mapping[str, Sequence[str]]
    answering: Sequence[str]
    form_domains: Mapping[str, str]


def prepare(
    bot: Bot,
    settings: Settings,
    labels: Sequence[str],
    label_of: Mapping[str | None, int],
    title: str,
) -> Course:
    """`label_of` gives each intent its index in `labels`, and None that of text without intent."""
    seed = settings.schedule.seed
    examples = [example for example in bot.examples if split(example.text[:MAX_CHARACTERS])]
    if not examples:
        raise JointSluError(
            f"{title} has no examples to learn from. Add some under `nlu:` in the training data."
        )
    questions = bot.script.questions if "slot" in settings.context else ()
    answering = answering_intents(examples) if questions else []
    examples += missing_answers(questions, examples, answering)
    stories = walk(bot.script.passages, bot.domains)
    histories = Histories(stories, questions, bot.domains, answering, settings.histories, seed)
    contexts = {
        part: names for part, names in histories.names().items() if part in settings.context
    }
    logger.info(f"{title} {_sources(bot, stories) if settings.context else 'uses no context'}.")

    texts, gazetteer = training_texts.read_examples(examples, bot.glossary)
    if settings.words_only:
        gazetteer = Gazetteer({}, {})
    reader, counts = Reader.fit(texts, gazetteer, contexts, settings.words_only)
    linear, doubts = None, np.full(len(examples), 0.5)
    if labels and not settings.words_only:
        sentences = settings.vector_weight * np.stack(
            [reader.sentence_vector(text) for text in texts]
        )
        targets = np.array([label_of[example.intent] for example in examples])
        linear, own = fit_linear(texts, sentences, targets, len(labels), settings.cost)
        # An example that the linear model cannot fit reads like examples of other labels.
        doubts = np.interp(own, [settings.histories.vague, settings.histories.clear], [1, 0])

    steps = settings.schedule.steps(len(examples))
    if settings.variation.noise:
        noise = training_texts.noise(examples, texts, seed)
        examples += [Example("", None, annotated=NOISE_TAGS)] * len(noise)
        texts += noise
    entities = [entity for example in examples for entity in example.entities]
    names = {
        "type": sorted({entity.type for entity in entities}),
        "role": sorted({"", *(entity.role or "" for entity in entities)}),
        "group": sorted({"", *(entity.group or "" for entity in entities)}),
    }
    random = np.random.default_rng(seed)
    listed = training_texts.listed_values(reader, bot.glossary, seed)
    batches = Batches(
        examples,
        texts,
        np.array([label_of[example.intent] for example in examples], np.int32),
        {None: len(labels)} | {label: index for index, label in enumerate(labels)},
        np.pad(doubts, (0, len(examples) - len(doubts))).tolist(),
        reader,
        Variations(examples, texts, listed, reader, counts, names, settings.variation, random),
        histories,
        settings,
        random,
    )
    return Course(reader, linear, batches, steps, names, answering, stories.form_domains)


NOISE_TAGS = True


def _sources(bot: Bot, stories: Walk) -> str:
    with_text = sum(turn.said.text is not None for turn in stories.turns)
    counts = {
        f"turns of stories and rules ({with_text} with text)": len(stories.turns),
        "form questions": len(bot.script.questions),
        "domain labels": len({domain for domain in bot.domains.values() if domain}),
    }
    found = ", ".join(f"{count} {name}" for name, count in counts.items() if count)
    hint = "" if bot.script.passages else "; stories reach it only in `rasa train` with policies"
    return f"learns context from {found or 'nothing'}{hint}"
