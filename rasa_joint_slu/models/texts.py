"""Reads the training examples, and makes up the other texts that training shows."""

import logging
from collections import Counter
from collections.abc import Sequence
from itertools import chain
from random import Random

from rasa_joint_slu.frames import MAX_CHARACTERS, Example, Glossary, Vectors
from rasa_joint_slu.models.reader import Reader, Text
from rasa_joint_slu.text.gazetteer import LISTED, SEEN, Gazetteer, annotated_values, build_gazetteer
from rasa_joint_slu.text.pieces import Piece, key, split

logger = logging.getLogger(__name__)

MAX_TRAINING_PIECES = 256
_VALUES_PER_LIST = 1000
_NOISE_TEXTS = 1000


def read_examples(examples: Sequence[Example], glossary: Glossary) -> tuple[list[Text], Gazetteer]:
    pieces = [split(example.text[:MAX_CHARACTERS]) for example in examples]
    if long := [
        e for e, row in zip(examples, pieces, strict=True) if len(row) > MAX_TRAINING_PIECES
    ]:
        logger.warning(
            f"Only the first {MAX_TRAINING_PIECES} words and marks of an example are learnt from. "
            f"Split the longer examples of: {', '.join(sorted({str(e.intent) for e in long}))}."
        )
        pieces = [row[:MAX_TRAINING_PIECES] for row in pieces]
    gazetteer = build_gazetteer(examples, pieces, glossary)
    own = [annotated_values(example, row) for example, row in zip(examples, pieces, strict=True)]
    counts = Counter(chain.from_iterable(own))
    texts = []
    for example, row, values in zip(examples, pieces, own, strict=True):
        # A value that this example alone has would be new in service, so it is new here.
        unique = {(f"{SEEN}:{kind}", value) for kind, value in values if counts[kind, value] == 1}
        matches = [
            match
            for match in gazetteer.find(example.text[:MAX_CHARACTERS], row)
            if not unique
            or (match.label, key(row[match.span.start : match.span.stop])) not in unique
        ]
        texts.append(Text(example.text, row, matches, example.vectors))
    return texts, gazetteer


def listed_values(reader: Reader, glossary: Glossary, seed: int) -> list[tuple[str, Text]]:
    """A sample of the lookups' and synonyms' values, each with the name that it is filed under."""
    random = Random(seed)
    found = []
    for values in [*glossary.lookups.values(), sorted(glossary.synonyms)]:
        for value in random.sample(list(values), min(len(values), _VALUES_PER_LIST)):
            text = reader.read(value, Vectors())
            for span, label in text.matches:
                source, _, name = label.partition(":")
                if source == LISTED and len(span) == len(text.pieces):
                    found.append((name, text))
    return found


def noise(examples: Sequence[Example], texts: Sequence[Text], seed: int) -> list[Text]:
    """Texts of no intent: made-up words, among words that many intents use."""
    random = Random(seed)
    words = [piece.word for text in texts for piece in text.pieces]
    uses = {
        (p.word, e.intent) for e, text in zip(examples, texts, strict=True) for p in text.pieces
    }
    spread = Counter(word for word, _ in uses)
    common = [word for word in words if spread[word] >= 3]
    rare, letters = list(dict.fromkeys(words)), "".join(words)

    def made_up() -> str:
        if random.random() < 0.3:
            return "".join(random.choices(letters, k=random.randint(2, 9)))
        head, tail = random.choices(rare, k=2)
        return head[: len(head) // 2 + 1] + tail[len(tail) // 2 :]

    made = []
    for _ in range(_NOISE_TEXTS):
        share = random.random() * COMMON if common else 0
        length = len(random.choice(texts).pieces)
        row = [
            random.choice(common) if random.random() < share else made_up() for _ in range(length)
        ]
        row[random.randrange(length)] = made_up()
        pieces = [Piece(2 * index, 2 * index + 1, word) for index, word in enumerate(row)]
        made.append(Text(" " * 2 * length, pieces, [], Vectors()))
    return made


COMMON = 0.8
