"""What an ensemble learns from: the bot's own examples, made-up ones, and its dialogues."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import TYPE_CHECKING

import numpy as np

from rasa_joint_slu.data.dataset import Dataset
from rasa_joint_slu.data.dialogues import Question
from rasa_joint_slu.data.frames import Array, Example
from rasa_joint_slu.data.stories import Walk
from rasa_joint_slu.features.featurizer import Text
from rasa_joint_slu.features.gazetteer import Gazetteer
from rasa_joint_slu.models.answers import answering_intents, missing_answers
from rasa_joint_slu.settings import Settings
from rasa_joint_slu.training.balance import balanced
from rasa_joint_slu.training.fake_words import FakeWords
from rasa_joint_slu.training.held_out import HeldOut, hold_out
from rasa_joint_slu.training.languages import language_of
from rasa_joint_slu.training.passes import encoded
from rasa_joint_slu.training.texts import TextReader
from rasa_joint_slu.training.variations import Sources, late_opposites, vary

if TYPE_CHECKING:
    from rasa_joint_slu.features.encoder import SentenceEncoder

# The made-up examples that a model of words without their order learns from: at most so many.
_PLAIN = {"names": None, "follow-ups": None, "phrases": None, "negated values": 40, "asides": 300}
_PLAIN |= dict.fromkeys(("negated requests", "opposites", "quotations"), 1500)


@dataclass(frozen=True)
class Material:
    examples: Sequence[Example]
    """The bot's `own`, then the made-up ones."""
    own: int
    texts: Sequence[Text]
    shares: Array
    """How much each example counts."""
    plain: Array
    """The examples for the models beside the network."""
    held: HeldOut
    gazetteer: Gazetteer
    fake_words: FakeWords
    stories: Walk
    questions: Sequence[Question]
    answering: Sequence[str]
    minor: Sequence[str]

    def entity_names(self) -> Mapping[str, Sequence[str]]:
        entities = [entity for example in self.examples for entity in example.entities]
        return {
            "type": sorted({entity.type for entity in entities}),
            "role": sorted({"", *(entity.role or "" for entity in entities)}),
            "group": sorted({"", *(entity.group or "" for entity in entities)}),
        }

    def encoded(self, encoder: "SentenceEncoder", by_token: bool) -> "Material":
        """With the vectors of the `plain` examples."""
        texts = list(self.texts)
        found = encoded(encoder, [texts[at] for at in self.plain], by_token)
        for index, vectors in zip(self.plain, found, strict=True):
            texts[index] = texts[index]._replace(vectors=vectors)
        return replace(self, texts=texts)


def gather(dataset: Dataset, stories: Walk, settings: Settings) -> Material:
    random = Random(settings.schedule.seed)
    questions = dataset.dialogues.questions if "slot" in settings.context else ()
    stories = stories if settings.context else stories._replace(turns=[], openers=())
    answering = answering_intents(dataset.examples, dataset.dialogues.questions, stories.starters)
    held = hold_out(dataset.examples, stories.turns, settings.held_out, random)
    own = [*dataset.examples, *missing_answers(questions, dataset.examples, answering)]
    reader = TextReader(own, dataset.glossary, settings.words_only, dataset.language)
    fake_words = FakeWords(own, reader.texts, language_of(dataset.language), random)

    kept = [one for index, one in enumerate(own) if index not in held.examples]
    sources = Sources(replace(dataset, examples=own), kept, questions, answering, fake_words)
    made, minor = varied = vary(sources, settings.made_up, random)
    examples, plain = list(own), list(range(len(own)))
    for kind, row in made.items():
        plain += range(len(examples), len(examples) + len(row))[: _PLAIN.get(kind, 0)]
        examples += row
    late = late_opposites(sources, varied, random)
    places = range(len(examples), len(examples) + len(late))
    examples, plain = examples + late, [*plain, *places]
    held = replace(held, examples=held.examples.union(places))
    texts = [*reader.texts, *map(reader.read, examples[len(own) :])]
    shares = np.array([example.weight for example in examples])
    shares[: len(own)] *= balanced([example.label for example in own], settings.schedule.balance)
    return Material(
        examples,
        len(own),
        texts,
        shares,
        np.array(plain),
        held,
        reader.gazetteer,
        fake_words,
        stories,
        questions,
        answering,
        minor,
    )
