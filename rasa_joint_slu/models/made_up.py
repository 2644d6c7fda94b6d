"""Training text that the bot's author did not write, but that follows from what they did."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from random import Random

import regex

from rasa_joint_slu.frames import Example, Glossary, IntentDomains, Vectors
from rasa_joint_slu.models.reader import Reader, Text
from rasa_joint_slu.text.gazetteer import LISTED
from rasa_joint_slu.text.pieces import is_unspaced, split

_NAME_PARTS = regex.compile(r"\p{Lu}*[\p{Ll}\p{Lo}\p{M}]+|\p{Lu}+")
_VALUES_PER_LIST = 1000
_VALUES_PER_TYPE = 100
_NOISE_TEXTS = 1000


def intent_names(examples: Sequence[Example]) -> list[Example]:
    """Each intent's name as one more example: `book_trip` often has the words that users say."""
    names = dict.fromkeys(example.intent for example in examples if example.intent)
    worded = {name: " ".join(_NAME_PARTS.findall(name)).lower() for name in names}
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
            made.append(Example(_joined(kept), intent))
    return list(dict.fromkeys(made))


def listed_values(reader: Reader, glossary: Glossary, random: Random) -> Iterator[tuple[str, Text]]:
    """A sample of the lookups' and synonyms' values, each with the name that it is filed under."""
    for values in [*glossary.lookups.values(), sorted(glossary.synonyms)]:
        for value in random.sample(list(values), min(len(values), _VALUES_PER_LIST)):
            text = reader.read(value, Vectors())
            for span, label in text.matches:
                source, _, name = label.partition(":")
                if source == LISTED and len(span) == len(text.pieces):
                    yield name, text


class Babble:
    """Makes up words that look like the bot's own."""

    def __init__(self, examples: Sequence[Example], texts: Sequence[Text], random: Random) -> None:
        self._examples, self._texts, self._random = examples, texts, random
        words = [piece.word for text in texts for piece in text.pieces]
        uses = {
            (p.word, e.intent) for e, text in zip(examples, texts, strict=True) for p in text.pieces
        }
        spread = Counter(word for word, _ in uses)
        self._common = [word for word in words if spread[word] >= 3]
        self._words = [word for word in dict.fromkeys(words) if word[0].isalpha()] or words
        self._letters = "".join(dict.fromkeys(words))

    def noise(self) -> list[str]:
        """Texts of no intent: gibberish, and new words among ones that many intents use."""
        random, made = self._random, []
        for text in random.choices(self._texts, k=_NOISE_TEXTS):
            share = random.uniform(0, 0.8) if self._common else 0
            word = self._mash if random.random() < 0.25 else self._word
            row = [
                random.choice(self._common) if random.random() < share else word()
                for _ in text.pieces[:20]
            ]
            row[random.randrange(len(row))] = word()
            made.append(_joined(row))
        return made

    def values(self) -> Iterator[tuple[str, str]]:
        """New values for the open types: those with many values, or with few that repeat."""
        seen: dict[str, Counter[str]] = defaultdict(Counter)
        for example in self._examples:
            for entity in example.entities:
                seen[entity.type][example.text[entity.start : entity.end]] += 1
        chance = self._random.random
        for kind, counts in seen.items():
            values = [value for value in counts if value.replace(" ", "").isalpha()]
            singles = sum(counts[value] == 1 for value in values)
            if len(values) < len(counts) / 2 or (
                len(values) < 12 and singles < max(3, len(counts) / 2)
            ):
                continue
            phrases = any(" " in value for value in values)
            for value in self._random.choices(values, k=_VALUES_PER_TYPE):
                words = [self._word() for _ in split(value)]
                if phrases and len(words) == 1 and chance() < 0.5:
                    words.append(value if chance() < 0.5 else self._word())
                yield kind, _joined(words).title() if value.istitle() else _joined(words)

    def _word(self) -> str:
        head, tail = self._random.choices(self._words, k=2)
        return head[: len(head) // 2 + 1] + tail[len(tail) // 2 :]

    def _mash(self) -> str:
        return "".join(self._random.choices(self._letters, k=self._random.randint(2, 9)))


def _joined(words: Sequence[str]) -> str:
    return "".join(word if is_unspaced(word) else f" {word}" for word in words).strip()
