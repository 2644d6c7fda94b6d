"""What everyday variations need to know of a language: one YAML file each, named by its code."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cache
from importlib.resources import files

from ruamel.yaml import YAML

from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.features.gazetteer import WORD_CLASS
from rasa_joint_slu.features.tokens import key, split


@dataclass(frozen=True)
class Language:
    """The defaults need no words, and serve a language without a file."""

    agreement: Sequence[str] = ()
    refusal: Sequence[str] = ()
    greeting: Sequence[str] = ()
    thanks: Sequence[str] = ()
    farewell: Sequence[str] = ()
    openers: Sequence[str] = ()
    """Said before a request, and with no intent of their own."""
    closers: Sequence[str] = ()
    joiners: Sequence[str] = ()
    """Between two requests."""
    conjunctions: Sequence[str] = ()
    """Between two values."""
    negators: Sequence[str] = ()
    negations: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Patterns that find a request's opening or verb, each with its negated replacements."""
    negative_questions: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Patterns that find a question's opening, each with negated ones that ask the same."""
    antonyms: Sequence[str] = ()
    """Pairs like `off on`: the word that turns something off, and the one that turns it on."""
    rejections: Sequence[str] = ()
    """Sentences that keep one value, in `{kept}`, and turn down another, `{rejected}`."""
    articles: Sequence[str] = ()
    possessives: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Patterns that find a word like "my", each with replacements around a name, `{}`."""
    names: Sequence[str] = ("{}-{}", "{} {}-{}", "{} & {}", "{} {} {}")
    """The shapes of names, where `{}` is a word."""
    numbers: Sequence[str] = ()
    days: Sequence[str] = ()
    months: Sequence[str] = ()
    subjects: Sequence[str] = ()
    """People whom a bot's users do not usually speak for."""
    topics: Sequence[str] = ()
    """Things that few bots are about."""
    asides: Sequence[str] = ()
    """Sentences of a `{subject}`, a `{topic}`, and a request's `{word}` or `{opening}`."""

    def word_classes(self) -> dict[str, list[str]]:
        """Gazetteer entries, so that what is learnt of one such word holds for the others."""
        classes = {name: getattr(self, name) for name in ("negators", "numbers", "days", "months")}
        return {
            WORD_CLASS + name: [key(split(word)) for word in words]
            for name, words in classes.items()
            if words
        }


@cache
def language_of(code: str) -> Language:
    """The language of a code like `de` or `en-GB`."""
    source = files(__name__) / f"{re.split('[-_]', code)[0].lower()}.yml"
    if not source.is_file():
        return Language()
    # Rasa changes how the library resolves plain scalars. The base loader resolves none.
    entries = YAML(typ="base").load(source.read_text("utf-8"))
    known = [one.name for one in fields(Language)]
    if unknown := entries.keys() - set(known):
        raise JointSluError(
            f"{source} has the key `{min(unknown)}`. Its keys can be {', '.join(known)}."
        )
    return Language(**{name: _listed(entry) for name, entry in entries.items()})  # type: ignore[arg-type]


def _listed(entry: str | Mapping[str, str]) -> object:
    if isinstance(entry, str):
        return tuple(phrase.strip() for phrase in entry.split("|"))
    return {pattern: _listed(replacements) for pattern, replacements in entry.items()}
