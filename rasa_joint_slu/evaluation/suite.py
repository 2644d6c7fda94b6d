"""Gather what to test from the user's files, and label it with domains."""

import asyncio
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from rasa.shared.core.domain import Domain
from rasa.shared.core.events import Event, UserUttered
from rasa.shared.core.training_data.story_reader.yaml_story_reader import YAMLStoryReader
from rasa.shared.data import is_nlu_file, is_valid_filetype
from rasa.shared.nlu.training_data.loading import load_data
from rasa.shared.nlu.training_data.training_data import TrainingData

from rasa_joint_slu.components.nlu_data import intent_domains
from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.evaluation.archives import Model
from rasa_joint_slu.evaluation.faults import reading
from rasa_joint_slu.evaluation.stories import Rehearsal
from rasa_joint_slu.evaluation.story_files import read_steps, whole_stories
from rasa_joint_slu.evaluation.turns import (
    FALLBACK_INTENT,
    Conversation,
    DomainLabels,
    Turn,
    spans_of,
)

MOST_NAMES_IN_A_NOTE = 5


@dataclass(frozen=True)
class Suite:
    stories: list[Conversation]
    messages: list[Turn]
    labels: DomainLabels
    training_texts: frozenset[str] | None
    notes: list[str]

    @property
    def story_turns(self) -> list[Turn]:
        return [turn for story in self.stories for turn in story.turns if turn.scored]

    @property
    def scored_turns(self) -> list[Turn]:
        return [*self.story_turns, *self.messages]

    def was_trained_on(self, turn: Turn) -> bool:
        return _wording(turn.text or "") in (self.training_texts or ())


def read_suite(
    models: Sequence[Model], stories: Sequence[Path], nlu: Sequence[Path], data: Sequence[Path]
) -> Suite:
    notes: list[str] = []
    domains = (model.processor.domain for model in models)
    domain = next((domain for domain in domains if not domain.is_empty()), Domain.empty())
    _require(nlu, "NLU examples", "nlu", is_nlu_file)
    _require(stories, "stories", "stories", YAMLStoryReader.is_stories_file)
    _require(data, "training data", "nlu", is_nlu_file, YAMLStoryReader.is_stories_file)
    training, tests = _read_nlu(data, None), _read_nlu(nlu, notes)

    labels = DomainLabels()
    for found in (*(model.labels for model in models), DomainLabels(intent_domains(training))):
        labels |= found
    known = set(labels.intents) | set(() if domain.is_empty() else domain.intents)
    out_of_scope = {FALLBACK_INTENT} | ({"oos"} - known)
    labels |= DomainLabels(intent_domains(tests))

    suite = Suite(
        stories=_read_stories(stories, domain, labels, out_of_scope, notes),
        messages=list(_messages(tests, labels, out_of_scope)),
        labels=labels,
        training_texts=frozenset(map(_wording, _texts(training, data))) if data else None,
        notes=notes,
    )
    if not suite.scored_turns:
        raise JointSluError(
            f"{', '.join(map(str, [*stories, *nlu]))}: nothing to score. "
            "A test message needs both its text (`user:` in a story) and an `intent:`."
        )
    tested = {turn.intent for turn in suite.scored_turns if turn.intent}
    if known and (unknown := sorted(tested - known - out_of_scope)):
        names = ", ".join(unknown[:MOST_NAMES_IN_A_NOTE])
        more = ", …" if len(unknown) > MOST_NAMES_IN_A_NOTE else ""
        notes.append(f"Test intents that no model knows, and so always wrong: {names}{more}")
    return suite


def _files(path: Path, wanted: Callable[[str], bool]) -> list[Path]:
    """The wanted files at or below `path`, outside hidden folders such as Rasa's cache."""
    below = (f for f in path.rglob("*") if not any(p[0] == "." for p in f.relative_to(path).parts))
    files = []
    for file in filter(is_valid_filetype, sorted(below) if path.is_dir() else [path]):
        with reading(file):
            if wanted(str(file)):
                files.append(file)
    return files


def _require(paths: Sequence[Path], what: str, key: str, *kinds: Callable[[str], bool]) -> None:
    for path in paths:
        if not any(_files(path, kind) for kind in kinds):
            raise JointSluError(f"{path} has no {what}. Name a .yml file with the key `{key}:`.")


def _read_nlu(paths: Sequence[Path], notes: list[str] | None) -> TrainingData:
    parts = []
    for path in paths:
        for file in _files(path, is_nlu_file):
            with reading(file, notes):
                parts.append(load_data(str(file)))
    return TrainingData().merge(*parts)


def _messages(
    tests: TrainingData, labels: DomainLabels, out_of_scope: Collection[str]
) -> Iterator[Turn]:
    for example in tests.intent_examples:
        intent = example.get("intent")
        yield Turn(
            text=example.get("text"),
            intent=intent,
            entities=spans_of(example.get("entities", [])),
            domain=labels.intents.get(intent),
            out_of_scope=intent in out_of_scope,
        )


def _read_stories(
    paths: Sequence[Path],
    domain: Domain,
    labels: DomainLabels,
    out_of_scope: Collection[str],
    notes: list[str],
) -> list[Conversation]:
    steps = []
    for path in paths:
        files = _files(path, YAMLStoryReader.is_test_stories_file) or _files(
            path, YAMLStoryReader.is_stories_file
        )
        steps += [step for file in files for step in read_steps(file, domain, notes)]

    async def rehearse(stories: Iterator[tuple[str, list[Event]]]) -> list[Conversation]:
        return [
            Conversation(name, await Rehearsal(domain, labels, out_of_scope).turns(events))
            for name, events in stories
        ]

    conversations = asyncio.run(rehearse(whole_stories(steps, notes)))
    return [story for story in conversations if any(turn.scored for turn in story.turns)]


def _texts(training: TrainingData, paths: Sequence[Path]) -> Iterator[str]:
    """The NLU examples, and the `user:` text of stories, on which Rasa trains too."""
    yield from (example.get("text") for example in training.intent_examples)
    for path in paths:
        for file in _files(path, YAMLStoryReader.is_stories_file):
            if not YAMLStoryReader.is_test_stories_file(file):
                with reading(file):
                    steps = YAMLStoryReader().read_from_file(file, skip_validation=True)
                events = (event for step in steps for event in step.events)
                yield from (e.text for e in events if isinstance(e, UserUttered) and e.text)


def _wording(text: str) -> str:
    """The text less its case, spacing and punctuation, none of which make a message new."""
    return " ".join(re.sub(r"[.,;:!?¿¡…'’\"。、！？]", " ", text.casefold()).split())
