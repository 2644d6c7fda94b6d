"""Talk of other things that shares words with the bot's examples, and belongs to no intent."""

from collections.abc import Sequence
from random import Random

from rasa_joint_slu.data.frames import Example
from rasa_joint_slu.features.common_words import common_words
from rasa_joint_slu.training.languages import Language
from rasa_joint_slu.training.variations.edits import words_of

_LONGEST_OPENING = 3


def asides(
    requests: Sequence[Example], language: Language, code: str, count: int, random: Random
) -> list[Example]:
    """A subject or a topic that the bot's own examples mention is left out."""
    rows = [row for one in requests if (row := words_of(one.text))]
    common = common_words(code)
    used = {word for row in rows for word in row} - common
    subjects, topics = (
        [one for one in phrases if used.isdisjoint(words_of(one))]
        for phrases in (language.subjects, language.topics)
    )
    made = []
    for _ in range(count if rows and subjects and topics and language.asides else 0):
        row = random.choice(rows)
        text = random.choice(language.asides).format(
            subject=random.choice(subjects),
            topic=random.choice(topics),
            word=random.choice([word for word in row if word not in common] or row),
            opening=" ".join(row[: min(random.randint(2, _LONGEST_OPENING), len(row) // 2)]),
        )
        made.append(Example(text.strip(), None, annotated=False))
    return made
