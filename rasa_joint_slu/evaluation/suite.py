"""Gather what to test from the user's files, and label it with domains."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from rasa.shared.core.constants import REQUESTED_SLOT
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import ActionExecuted, ActiveLoop, SlotSet, UserUttered
from rasa.shared.core.training_data.story_reader.yaml_story_reader import YAMLStoryReader
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.training_data import TrainingData

from rasa_joint_slu.adapters.nlu_data import context_of, intent_domains
from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.evaluation import files
from rasa_joint_slu.evaluation.archives import Model
from rasa_joint_slu.evaluation.faults import reading
from rasa_joint_slu.evaluation.files import NLU, RULES, STORIES, DataFile
from rasa_joint_slu.evaluation.labels import labelled_turn
from rasa_joint_slu.evaluation.story_files import conversations, read_steps
from rasa_joint_slu.evaluation.turns import FALLBACK_INTENT, Conversation, DomainLabels, Turn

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
        return wording(turn.text or "") in (self.training_texts or ())


def read_suite(
    models: Sequence[Model], stories: Sequence[Path], nlu: Sequence[Path], data: Sequence[Path]
) -> Suite:
    notes: list[str] = []
    domains = (model.processor.domain for model in models)
    domain = next((domain for domain in domains if not domain.is_empty()), Domain.empty())
    test_files, test_json = _data_files(nlu, "NLU examples", NLU)
    story_files = files.story_files(stories, notes, read_for_nlu=test_files)
    training_files, training_json = _data_files(data, "training data", NLU, STORIES, RULES)
    training = files.read_nlu(training_files, training_json, None)
    tests = files.read_nlu(test_files, test_json, notes)

    labels = DomainLabels()
    for found in (*(model.labels for model in models), DomainLabels(intent_domains(training))):
        labels |= found
    known = set(labels.intents) | set(() if domain.is_empty() else domain.intents)
    labels |= DomainLabels(intent_domains(tests))

    steps = [step for file in story_files for step in read_steps(file, domain, notes)]
    trained_on = map(wording, _texts(training, training_files))
    suite = Suite(
        stories=conversations(steps, domain, labels, known, notes),
        messages=[message_turn(example, labels, known) for example in tests.intent_examples],
        labels=labels,
        training_texts=frozenset(trained_on) if data else None,
        notes=notes,
    )
    if not suite.scored_turns:
        raise JointSluError(
            f"{', '.join(map(str, [*stories, *nlu]))}: nothing to score. "
            "A test message needs both its text (`user:` in a story) and an `intent:`."
        )
    if known:
        notes += _unknown_intents(suite, known)
    return suite


def message_turn(example: Message, labels: DomainLabels, known: Collection[str]) -> Turn:
    label = example.get_full_intent()
    turn = labelled_turn(example.get("text"), label, example.get("entities", []), known)
    turn = replace(turn, domain=labels.intents.get(turn.intent or ""))
    if not (context := context_of(example)):
        return turn
    action, slot = context.action, context.slot
    question = (ActiveLoop(action), SlotSet(REQUESTED_SLOT, slot)) if slot else ()
    events = (ActionExecuted(action), *question)
    return replace(turn, events=events, form=action if slot else None, asked_slot=slot)


def wording(text: str) -> str:
    """The text less its case, spacing and punctuation, none of which make a message new."""
    return " ".join(re.sub(r"[.,;:!?¿¡…'’\"。、！？]", " ", text.casefold()).split())


def some_of(names: Iterable[str]) -> str:
    listed = sorted(names)
    return ", ".join(listed[:MOST_NAMES_IN_A_NOTE] + ["…"] * (len(listed) > MOST_NAMES_IN_A_NOTE))


def _data_files(paths: Sequence[Path], what: str, *keys: str) -> tuple[list[DataFile], list[Path]]:
    all_yaml, all_json = [], []
    for path in paths:
        yaml, as_json = files.data_files(path)
        if not as_json and not any(file.has(key) for file in yaml for key in keys):
            raise JointSluError(f"{path} has no {what}. Name a .yml file with the key `nlu:`.")
        all_yaml += yaml
        all_json += as_json
    return all_yaml, all_json


def _unknown_intents(suite: Suite, known: Collection[str]) -> Iterator[str]:
    def unknown(turns: Iterable[Turn]) -> set[str]:
        names = (n for t in turns if t.intent and not t.out_of_scope for n in (t.intent, *t.also))
        return set(names).difference(known, [FALLBACK_INTENT])

    if scored := unknown(suite.scored_turns):
        yield f"Test intents that no model knows, and so always wrong: {some_of(scored)}"
    if history := unknown(turn for story in suite.stories for turn in story.turns) - scored:
        yield f"Intents that no model knows, in turns that are only history: {some_of(history)}"


def _texts(training: TrainingData, yaml: Iterable[DataFile]) -> Iterator[str]:
    """The NLU examples, and the `user:` text of stories, on which Rasa trains too."""
    yield from (example.get("text") for example in training.intent_examples)
    for file in yaml:
        if file.has(STORIES) and not files.is_test(file.path):
            with reading(file.path):
                steps = YAMLStoryReader(None, str(file.path)).read_from_parsed_yaml(file.content)
            events = (event for step in steps for event in step.events)
            yield from (e.text for e in events if isinstance(e, UserUttered) and e.text)
