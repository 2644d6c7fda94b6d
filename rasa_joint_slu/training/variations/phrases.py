"""Yes, no, greetings, thanks and farewells, for the bot's own intents of those kinds."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from rasa_joint_slu.data.frames import Example
from rasa_joint_slu.training.languages import Language
from rasa_joint_slu.training.variations.edits import words_of

KINDS = ("agreement", "refusal", "greeting", "thanks", "farewell")
# An intent is of a kind if this share of its examples are such a phrase. One that only begins
# with it counts by half, and those alone are not enough: "I don't want the newsletter" is no "no".
_SHARE = 0.25
# Where many intents have such phrases, as with a "no" for each topic, none stands for them all.
_OF_ALL = 1 / 3
_MISLEADING = 4
# A phrase with no more words after it than this is still just that phrase: "hello bot".
_TRAILING = 1


def minor_intents(examples: Sequence[Example], language: Language) -> dict[str, Example]:
    """For each kind of phrase that the bot has an intent for, an example of that intent."""
    kinds = {words_of(one): kind for kind in KINDS for one in getattr(language, kind)}
    totals = Counter(example.label for example in examples)
    scores: dict[tuple[str, str | None], float] = defaultdict(float)
    plain = set()
    for example in (one for one in examples if not one.entities):
        words = words_of(example.text[:100])
        if size := next((n for n in range(min(len(words), 6), 0, -1) if words[:n] in kinds), 0):
            pair, whole = (kinds[words[:size]], example.label), size == len(words)
            scores[pair] += (1 if whole else 0.5) / totals[example.label]
            if len(words) - size <= _TRAILING:
                plain.add(pair)
    sums: dict[str, float] = defaultdict(float)
    for (kind, _), share in scores.items():
        sums[kind] += share
    labels: dict[str, str | None] = {}
    for (kind, label), share in sorted(scores.items(), key=lambda item: -item[1]):
        free = (kind, label) in plain and kind not in labels and label not in labels.values()
        if share >= max(_SHARE, _OF_ALL * sums[kind]) and free and "+" not in (label or "+"):
            labels[kind] = label
    samples = {example.label: example for example in examples}
    return {kind: samples[label] for kind, label in labels.items()}


def phrases(
    examples: Sequence[Example], minor: Mapping[str, Example], language: Language
) -> list[Example]:
    """The language's phrases as examples, less those that the bot has, under whatever intent."""
    own = {words_of(example.text) for example in examples if len(example.text) < 40}
    negators = {words_of(one) for one in language.negators}

    def times(kind: str, phrase: str) -> int:
        """ "Why not" and "no problem" say the opposite of their words, and need more teaching."""
        misleading = kind == "agreement" and any((word,) in negators for word in words_of(phrase))
        return _MISLEADING if misleading else 1

    return [
        Example(phrase, sample.intent, response_key=sample.response_key)
        for kind, sample in minor.items()
        for phrase in getattr(language, kind)
        if words_of(phrase) not in own
        for _ in range(times(kind, phrase))
    ]
