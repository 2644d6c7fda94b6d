"""Makes up words that look like the bot's own, for text of no intent and for new values."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from random import Random

from rasa_joint_slu.data.frames import Example
from rasa_joint_slu.features.featurizer import Text
from rasa_joint_slu.features.tokens import has_tokens, is_unspaced, joined, split
from rasa_joint_slu.training.languages import Language
from rasa_joint_slu.training.values import is_free_text

_MANY_VALUES = 12
_VALUES_PER_TYPE = 100
_NUMBERS = ("#", "##", "###", "#,###", "#.#", "0.##", "##.##", "# 1/2", "# 3/4", "1/#", "-#.#")
# The share of the noise that holds a word of an example, and of the values that have an odd shape.
_WITH_A_KEYWORD, _ODD_SHAPE = 0.5, 0.3


class FakeWords:
    def __init__(
        self, examples: Sequence[Example], texts: Sequence[Text], language: Language, random: Random
    ) -> None:
        self._texts, self._language, self._random = texts, language, random
        words = [token.word for text in texts for token in text.tokens]
        pairs = zip(examples, texts, strict=True)
        uses = {(token.word, one.label) for one, text in pairs for token in text.tokens}
        spread = Counter(word for word, _ in uses)
        self._common = [word for word in words if spread[word] >= 3]
        self._words = [word for word in dict.fromkeys(words) if word[0].isalpha()] or words
        self._letters = "".join(dict.fromkeys(words))
        self._seen: dict[str, Counter[str]] = defaultdict(Counter)
        for example in examples:
            for entity in example.entities:
                self._seen[entity.type][example.text[entity.start : entity.end]] += 1

    def noise(self, count: int) -> list[str]:
        """Texts of no intent: gibberish, and new words among common ones or beside a known one."""
        random, made = self._random, []
        for text in random.choices(self._texts, k=count):
            share = random.uniform(0, 0.8) if self._common else 0
            word = self._mash if random.random() < 0.25 else self._word
            known = random.random() < _WITH_A_KEYWORD
            row = [
                random.choice(self._common) if random.random() < share else word()
                for _ in range(min(len(text.tokens), 20) + 2 * known)
            ]
            row[random.randrange(len(row))] = word()
            if known:
                row.insert(
                    random.randrange(len(row)),
                    max(random.choices(text.tokens, k=2), key=lambda token: len(token.word)).word,
                )
                row.append(word())
            made.append(joined(row))
        return list(filter(has_tokens, made))

    def values(self) -> Iterator[tuple[str, str]]:
        """New values for the open types: those with many values, or with few that repeat."""
        for kind, counts in self._seen.items():
            singles = sum(count == 1 for count in counts.values())
            if len(counts) >= _MANY_VALUES or singles >= max(3, len(counts) / 2):
                for value in self._random.choices(list(counts), k=_VALUES_PER_TYPE):
                    yield kind, self._like(value, list(counts))

    def value(self, kind: str) -> str | None:
        """A new value of any type, as the answer to a question may be."""
        values = list(self._seen.get(kind, ()))
        return self._like(self._random.choice(values), values) if values else None

    def _like(self, value: str, values: Sequence[str]) -> str:
        chance, choose, tokens = self._random.random, self._random.choice, split(value)
        if is_free_text(values) and chance() < 0.7:
            return choose(self._texts).string.strip()[:100]
        if value.isdigit() or value.lower() in self._language.numbers:
            if self._language.numbers and chance() < 0.25:
                return choose(self._language.numbers)
            shape = (
                choose(_NUMBERS)
                if chance() < _ODD_SHAPE
                else "#" * self._random.randint(1, len(value))
            )
            return self._digits(shape)
        if not tokens or not all(token.word[0].isalpha() for token in tokens):
            return self._mixed(value)
        if value.istitle() and chance() < _ODD_SHAPE:
            return self._name()
        words = [self._word() for _ in tokens]
        while (
            len(words) < 4
            and chance() < 0.5 / len(words)
            and any(" " in one for one in values[:50])
        ):
            words.append(value if chance() < 0.5 else self._word())
        return joined(words).title() if value.istitle() else joined(words)

    def _mixed(self, value: str) -> str:
        """Other digits and other names, as in a date or an address."""
        made, done = "", 0
        for start, end, _ in split(value):
            typed = value[start:end]
            if typed.istitle() and len(typed) > 2 and self._random.random() < 0.5:
                typed = (
                    self._name() if self._random.random() < _ODD_SHAPE / 2 else self._word().title()
                )
            elif self._random.random() < 0.5:
                typed = self._digits(re.sub(r"\d", "#", typed))
            made += value[done:start] + typed
            done = end
        return made or value

    def _digits(self, shape: str) -> str:
        return "".join(self._random.choice("0123456789") if one == "#" else one for one in shape)

    def _name(self) -> str:
        shape = self._random.choice(self._language.names)
        return shape.format(*(self._word().title() for _ in range(shape.count("{}"))))

    def _word(self) -> str:
        head, tail = self._random.choices(self._words, k=2)
        if is_unspaced(head):
            return head
        return head[: len(head) // 2 + 1] + tail[len(tail) // 2 :]

    def _mash(self) -> str:
        return "".join(self._random.choices(self._letters, k=self._random.randint(2, 9)))
