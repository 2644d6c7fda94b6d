"""Negated requests and negated values."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from random import Random

from rasa_joint_slu.data.frames import NEGATED, Entity, Example
from rasa_joint_slu.training.languages import Language
from rasa_joint_slu.training.values import Values
from rasa_joint_slu.training.variations.edits import appended, open_ended, spliced, words_of

# A negated example of the bot's own says the same as a made-up one if they share this much.
_ALIKE = 0.6
_OFTEN = 0.2
_TRIES = 2
_MOST_COMPARED = 100


class Negations:
    def __init__(self, examples: Sequence[Example], language: Language, random: Random) -> None:
        self._language, self._random = language, random
        either = "|".join(map(re.escape, language.negators)) or "(?!)"
        self._negator = re.compile(rf"\b(?:{either})\b", re.IGNORECASE)
        self._totals = Counter(one.label for one in examples)
        self._negated = [one for one in examples if self._is_negated(one.text)]

    def requests(
        self, requests: Sequence[Example], among: Sequence[Example] = ()
    ) -> tuple[list[Example], list[Example]]:
        """Negated requests: those with an opposite intent, and the others under no intent."""
        opposites = self._opposites(among or requests)
        # An intent that the bot itself words with negators may mean the same with one more.
        negated = Counter(one.label for one in self._negated)
        opposed: list[Example] = []
        refused: list[Example] = []
        for request in [*requests] * _TRIES:
            other = opposites.get(request.label)
            plain = negated[request.label] < _OFTEN * self._totals[request.label]
            if (other or plain) and (made := self._negate(request, self._language.negations)):
                target = other or Example("", None)
                made = replace(made, intent=target.intent, response_key=target.response_key)
                (opposed if other else refused).append(replace(made, annotated=False))
        return list(dict.fromkeys(opposed)), list(dict.fromkeys(refused))

    def questions(self, requests: Sequence[Example]) -> list[Example]:
        """Negative questions, such as "isn't the zoo open", which turn no value down."""
        rules = self._language.negative_questions
        made = (self._negate(one, rules) for one in requests if one.entities)
        return list(filter(None, made))

    def values(self, values: Values, answering: Sequence[str], count: int) -> list[Example]:
        """Sentences that turn a value down. A type that the bot negates itself keeps its way."""
        roles = {
            entity.type: entity.role
            for example in self._negated
            for entity in example.entities
            if self._negator.fullmatch("".join(example.text[: entity.start].split()[-1:]))
        }
        holders = [pair for pair in values.holders if roles.get(pair[1].type, NEGATED)]
        answers = [pair for pair in holders if pair[0].intent in answering] or holders
        made = []
        for _ in range(count if holders and self._language.rejections else 0):
            template = self._random.choice(self._language.rejections)
            short = not template.startswith("{kept}") or self._random.random() < 0.5
            example, entity = self._random.choice(answers if short else holders)
            if "{kept}" in template or example.intent in answering:
                text, other = values.phrase(entity.type, self._random)
                other = replace(other, role=roles.get(entity.type, NEGATED))
                made.append(self._rejecting(template, example, text, other))
        return made

    def _rejecting(self, template: str, kept: Example, text: str, entity: Entity) -> Example:
        made, kept = spliced(kept, 0, len(kept.text), ""), open_ended(kept)
        fillings = {
            "{kept}": (kept.text, kept.entities),
            "{rejected}": (text, [entity]),
        }
        for piece in re.split(r"(\{\w+\})", template):
            made = appended(made, *fillings.get(piece, (piece, ())))
        return made

    def _is_negated(self, text: str) -> bool:
        return bool(self._negator.search(text.replace("’", "'")))

    def _negate(self, request: Example, rules: Mapping[str, Sequence[str]]) -> Example | None:
        matches = ((re.search(one, request.text, re.IGNORECASE), row) for one, row in rules.items())
        found = [(match, row) for match, row in matches if match]
        if not found or self._is_negated(request.text):
            return None
        match, replacements = self._random.choice(found)
        negation = match.expand(self._random.choice(replacements))
        return spliced(request, *match.span(), f"{negation} ")

    def _opposites(self, requests: Sequence[Example]) -> Mapping[str | None, Example]:
        """For a label, an example of another that is a negator or an antonym away."""
        negators = {word for phrase in self._language.negators for word in words_of(phrase)}
        antonyms = dict(pair.split() for pair in self._language.antonyms)
        worded = [(one, set(words_of(one.text))) for one in requests]
        turned = [(one, set(words_of(one.text)) - negators) for one in self._negated]
        turned += [
            (one, {antonyms.get(word, word) for word in words})
            for one, words in worded
            if not words.isdisjoint(antonyms)
        ]
        votes: dict[str | None, Counter[str | None]] = defaultdict(Counter)
        for example, words in turned[:_MOST_COMPARED]:
            for request, others in worded:
                if (
                    len(words & others) > _ALIKE * len(words | others)
                    and request.label != example.label
                ):
                    votes[request.label][example.label] += 1
                    votes[example.label][request.label] += 1
        samples = {one.label: one for one in requests}
        best = {label: counts.most_common(1)[0][0] for label, counts in votes.items()}
        return {label: samples[other] for label, other in best.items() if other in samples}
