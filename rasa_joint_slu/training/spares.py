"""What training puts into the examples: listed values, invented ones and marks."""

from functools import partial
from random import Random

from rasa_joint_slu.data.frames import Glossary, Vectors
from rasa_joint_slu.features.featurizer import Text
from rasa_joint_slu.features.gazetteer import LISTED, Gazetteer
from rasa_joint_slu.training.fake_words import FakeWords
from rasa_joint_slu.training.swaps import Spares

_VALUES_PER_LIST = 1000
_MARKS = ",.?!\"'():;-\N{SLIGHTLY SMILING FACE}\N{IDEOGRAPHIC FULL STOP}"


def spares(
    gazetteer: Gazetteer, glossary: Glossary, fake_words: FakeWords, random: Random
) -> Spares:
    read = partial(Text.read, gazetteer=gazetteer, vectors=Vectors())
    listed = []
    for values in [*glossary.lookups.values(), sorted(glossary.synonyms)]:
        for value in random.sample(list(values), min(len(values), _VALUES_PER_LIST)):
            text = read(value)
            for match in text.matches:
                if match.source == LISTED and len(match.span) == len(text.tokens):
                    listed.append((match.name, text))
    invented = [(kind, read(value)) for kind, value in fake_words.values()]
    marks = [read(f"a{mark}") for mark in _MARKS]
    return Spares(listed, invented, marks)
