"""Makes up words that look like the bot's own, for text of no intent and for new values."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from rasa_joint_slu.frames import Example
from rasa_joint_slu.models.reader import Text
from rasa_joint_slu.text.pieces import has_pieces, is_unspaced, joined, split

_MANY_VALUES = 12
_VALUES_PER_TYPE = 100
_NOISE_TEXTS = 1000


class Babble:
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
            made.append(joined(row))
        return list(filter(has_pieces, made))

    def values(self) -> Iterator[tuple[str, str]]:
        """New values for the open types: those with many values, or with few that repeat."""
        seen: dict[str, Counter[str]] = defaultdict(Counter)
        for example in self._examples:
            for entity in example.entities:
                seen[entity.type][example.text[entity.start : entity.end]] += 1
        chance = self._random.random
        for kind, counts in seen.items():
            values = [value for value in counts if _is_words(value)]
            singles = sum(counts[value] == 1 for value in values)
            is_open = len(values) >= _MANY_VALUES or singles >= max(3, len(counts) / 2)
            if not is_open or len(values) < len(counts) / 2:
                continue
            phrases = any(" " in value for value in values)
            for value in self._random.choices(values, k=_VALUES_PER_TYPE):
                words = [self._word() for _ in split(value)]
                if phrases and len(words) == 1 and chance() < 0.5:
                    words.append(value if chance() < 0.5 else self._word())
                yield kind, joined(words).title() if value.istitle() else joined(words)

    def _word(self) -> str:
        head, tail = self._random.choices(self._words, k=2)
        if is_unspaced(head):
            return head
        return head[: len(head) // 2 + 1] + tail[len(tail) // 2 :]

    def _mash(self) -> str:
        return "".join(self._random.choices(self._letters, k=self._random.randint(2, 9)))


def _is_words(value: str) -> bool:
    pieces = split(value)
    return bool(pieces) and all(piece.word[0].isalpha() for piece in pieces)
