"""Training text that the bot's author did not write, but that follows from what they did."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random

from rasa_joint_slu.frames import Example, Glossary, IntentDomains, Vectors
from rasa_joint_slu.models.babble import Babble
from rasa_joint_slu.models.reader import Reader, Text
from rasa_joint_slu.models.variation import Spares
from rasa_joint_slu.text.gazetteer import LISTED
from rasa_joint_slu.text.pieces import joined, name_words, split

_VALUES_PER_LIST = 1000
_MARKS = ",.?!\"'():;-\N{SLIGHTLY SMILING FACE}\N{IDEOGRAPHIC FULL STOP}"


def intent_names(examples: Sequence[Example]) -> list[Example]:
    """Each intent's name as one more example: `book_trip` often has the words that users say."""
    names = dict.fromkeys(example.intent for example in examples if example.intent)
    worded = {name: " ".join(name_words(name)) for name in names}
    return [Example(text, name, annotated=False) for name, text in worded.items() if text]


def follow_ups(examples: Sequence[Example], domains: IntentDomains) -> list[Example]:
    """Short requests less the words that name their domain: "cancel that" of "cancel that trip".

    Users say these once the domain is clear, but authors rarely write them down.
    """
    short = []
    users: dict[str, Counter[str]] = defaultdict(Counter)
    for example in examples:
        if example.intent and domains[example.intent]:
            words = [piece.word for piece in split(example.text) if piece.word[0].isalpha()]
            for word in set(words):
                users[word][example.intent] += 1
            if len(words) <= 5 and not example.entities:
                short.append((example.intent, words))
    general = {word for word, found in users.items() if len({domains[i] for i in found}) > 1}
    made = []
    for intent, words in short:
        kept = [word for word in words if word in general]
        telling = any(len(users[word]) <= 3 and users[word][intent] > 1 for word in kept)
        if telling and len(kept) < len(words):
            made.append(Example(joined(kept), intent))
    return list(dict.fromkeys(made))


def spares(reader: Reader, glossary: Glossary, babble: Babble, random: Random) -> Spares:
    """What training puts into the examples: listed values, made-up ones, marks and words."""
    listed = []
    for values in [*glossary.lookups.values(), sorted(glossary.synonyms)]:
        for value in random.sample(list(values), min(len(values), _VALUES_PER_LIST)):
            text = reader.read(value, Vectors())
            for match in text.matches:
                if match.source == LISTED and len(match.span) == len(text.pieces):
                    listed.append((match.name, text))
    invented = [(kind, reader.read(value, Vectors())) for kind, value in babble.values()]
    marks = [reader.read(f"a{mark}", Vectors()) for mark in _MARKS]
    return Spares(listed, invented, marks)


def noise(babble: Babble) -> list[Text]:
    """Texts of no intent. They are examples of "none of these", and chatter around the others."""
    return [Text(text, split(text), [], Vectors()) for text in babble.noise()]
