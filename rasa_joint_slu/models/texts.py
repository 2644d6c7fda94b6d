"""Reads the training examples."""

import logging
from collections import Counter
from collections.abc import Sequence
from itertools import chain

from rasa_joint_slu.frames import MAX_CHARACTERS, Example, Glossary
from rasa_joint_slu.models.reader import Text
from rasa_joint_slu.text.gazetteer import SEEN, Gazetteer, annotated_values, build_gazetteer
from rasa_joint_slu.text.pieces import key, split

logger = logging.getLogger(__name__)

MAX_TRAINING_PIECES = 256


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
