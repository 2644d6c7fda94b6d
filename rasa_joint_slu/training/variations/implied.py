"""Training text that the bot's author did not write, but that follows from what they did."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from rasa_joint_slu.data.frames import Example, IntentDomains
from rasa_joint_slu.features.tokens import joined, name_words, split


def intent_names(examples: Sequence[Example]) -> list[Example]:
    """Each intent's name as one more example: `book_trip` often has the words that users say."""
    samples = {example.label: example for example in examples if example.label}
    return [
        Example(text, one.intent, annotated=False, response_key=one.response_key)
        for label, one in samples.items()
        if (text := " ".join(name_words(label)))
    ]


def follow_ups(examples: Sequence[Example], domains: IntentDomains) -> list[Example]:
    """Short requests less the words that name their domain: "cancel that" of "cancel that trip".

    Users say these once the domain is clear, but authors rarely write them down.
    """
    short = []
    users: dict[str, Counter[str]] = defaultdict(Counter)
    for example in examples:
        if example.intent and domains[example.intent]:
            words = [token.word for token in split(example.text) if token.word[0].isalpha()]
            for word in set(words):
                users[word][example.intent] += 1
            if len(words) <= 5 and not example.entities:
                short.append((example, example.intent, words))
    general = {word for word, found in users.items() if len({domains[i] for i in found}) > 1}
    made = []
    for example, intent, words in short:
        kept = [word for word in words if word in general]
        telling = any(len(users[word]) <= 3 and users[word][intent] > 1 for word in kept)
        if telling and len(kept) < len(words):
            made.append(Example(joined(kept), intent, response_key=example.response_key))
    return list(dict.fromkeys(made))
