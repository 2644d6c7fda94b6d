"""Reads the training examples."""

import logging
from collections import Counter
from collections.abc import Sequence
from itertools import chain

from rasa_joint_slu.data.frames import MAX_CHARACTERS, Example, Glossary
from rasa_joint_slu.features.featurizer import Text
from rasa_joint_slu.features.gazetteer import SEEN, Gazetteer, annotated_values, build_gazetteer
from rasa_joint_slu.features.iob import aligned
from rasa_joint_slu.features.tokens import Token, key, split
from rasa_joint_slu.training.languages import language_of

logger = logging.getLogger(__name__)

MAX_TRAINING_TOKENS = 256


class TextReader:
    """Has the `texts` of a bot's own examples and their gazetteer, and reads others with it."""

    def __init__(
        self,
        examples: Sequence[Example],
        glossary: Glossary,
        words_only: bool = False,
        language: str = "en",
    ) -> None:
        rows = [split(example.text[:MAX_CHARACTERS]) for example in examples]
        pairs = zip(examples, rows, strict=True)
        if long := {str(one.intent) for one, row in pairs if len(row) > MAX_TRAINING_TOKENS}:
            logger.warning(
                f"Only the first {MAX_TRAINING_TOKENS} words and marks of an example are learnt "
                f"from. Split the longer examples of: {', '.join(sorted(long))}."
            )
            rows = [row[:MAX_TRAINING_TOKENS] for row in rows]
        self.gazetteer = Gazetteer({}, {})
        if not words_only:
            own = build_gazetteer(examples, rows, glossary, language)
            classes = language_of(language).word_classes()
            self.gazetteer = Gazetteer({**own.values, **classes}, own.patterns)
        self._counts = Counter(chain.from_iterable(map(annotated_values, examples, rows)))
        self.texts = list(map(self._text, examples, rows))

    def read(self, example: Example) -> Text:
        return self._text(example, split(example.text))

    def _text(self, example: Example, tokens: Sequence[Token]) -> Text:
        # A value that one example alone has would be new in service, so it is new here.
        values = annotated_values(example, tokens) if example.entities else ()
        unique = {(f"{SEEN}:{kind}", one) for kind, one in values if self._counts[kind, one] == 1}
        matches = [
            match
            for match in self.gazetteer.find(example.text[:MAX_CHARACTERS], tokens)
            if not unique
            or (match.label, key(tokens[match.span.start : match.span.stop])) not in unique
        ]
        return Text(example.text, tokens, matches, example.vectors)


def vocabulary(examples: Sequence[Example], texts: Sequence[Text], own: int) -> Counter[str]:
    """How often the first `own` examples use each word, and made-up ones each new word.

    Invented words stay unknown: those of values, and those of texts without an intent.
    """
    words = Counter(token.word for text in texts[:own] for token in text.tokens)
    new: Counter[str] = Counter()
    for example, text in zip(examples[own:], texts[own:], strict=True):
        found = [at for at, token in enumerate(text.tokens) if token.word not in words]
        if found and (example.intent or not example.annotated):
            inside = {at for span, _ in aligned(text.tokens, example.entities) for at in span}
            new.update(text.tokens[at].word for at in found if at not in inside)
    return words + new
