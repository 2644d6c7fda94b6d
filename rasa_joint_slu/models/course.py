"""Prepares all that a network's training needs from a bot's data."""

import logging
from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

import numpy as np

from rasa_joint_slu.context.forms import answering_intents, missing_answers
from rasa_joint_slu.context.histories import Histories
from rasa_joint_slu.context.stories import Walk, walk
from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.frames import MAX_CHARACTERS, Example, Vectors
from rasa_joint_slu.models import made_up
from rasa_joint_slu.models.texts import read_examples
from rasa_joint_slu.models.batches import Batches
from rasa_joint_slu.models.bot import Bot
from rasa_joint_slu.models.linear import LinearModel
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
    if labels and not settings.words_only:
        examples += made_up.intent_names(examples)
    written = len(examples)
    if "domain" in settings.context and not settings.words_only:
        examples += made_up.follow_ups(examples, bot.domains)
    stories = walk(bot.script.passages, bot.domains)
    histories = Histories(stories, questions, bot.domains, answering, settings.histories, seed)
    contexts = {
        part: names for part, names in histories.names().items() if part in settings.context
    }
    logger.info(f"{title} {_sources(bot, stories) if settings.context else 'uses no context'}.")

    texts, gazetteer = read_examples(examples, bot.glossary)
    if settings.words_only:
        gazetteer = Gazetteer({}, {})
    reader, counts = Reader.fit(texts, gazetteer, contexts, settings.words_only)
    linear, doubts = None, np.full(len(examples), 0.5)
    if labels and not settings.words_only:
        sentences = [reader.sentence_vector(text) for text in texts]
        targets = np.array([label_of[example.intent] for example in examples])
        linear, own = LinearModel.fit(texts, sentences, targets, len(labels))
        # An example that the linear model cannot fit reads like examples of other labels.
        doubts = np.interp(own, [settings.histories.vague, settings.histories.clear], [1, 0])
        doubts[written:] = 1

    steps = settings.schedule.steps(len(examples))
    babble = made_up.Babble(list(examples), list(texts), Random(seed))
    invented = [(kind, reader.read(value, Vectors())) for kind, value in babble.values()]
    if settings.variation.noise:
        noise = [reader.read(text, Vectors())._replace(matches=[]) for text in babble.noise()]
        examples += [Example(text.string, None) for text in noise]
        texts += noise
    entities = [entity for example in examples for entity in example.entities]
    names = {
        "type": sorted({entity.type for entity in entities}),
        "role": sorted({"", *(entity.role or "" for entity in entities)}),
        "group": sorted({"", *(entity.group or "" for entity in entities)}),
    }
    random = np.random.default_rng(seed)
    listed = list(made_up.listed_values(reader, bot.glossary, Random(seed)))
    batches = Batches(
        examples,
        texts,
        np.array([label_of[example.intent] for example in examples], np.int32),
        {None: len(labels)} | {label: index for index, label in enumerate(labels)},
        np.pad(doubts, (0, len(examples) - len(doubts))).tolist(),
        reader,
        Variations(
            examples, texts, listed, invented, reader, counts, names, settings.variation, random
        ),
        histories,
        settings,
        random,
    )
    return Course(reader, linear, batches, steps, names, answering, stories.form_domains)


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
