"""Cross-validation: test each of a bot's messages on a model that never saw its wording."""

import copy
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from pathlib import Path
from random import Random

from rasa.shared.core.events import Event, UserUttered
from rasa.shared.core.training_data.structures import RuleStep, StoryStep
from rasa.shared.importers.importer import TrainingDataImporter

from rasa_joint_slu.adapters.nlu_data import intent_domains
from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.evaluation.faults import reading
from rasa_joint_slu.evaluation.files import mark_synonyms
from rasa_joint_slu.evaluation.fold_training import Bot
from rasa_joint_slu.evaluation.story_files import conversations
from rasa_joint_slu.evaluation.suite import Suite, message_turn, some_of, wording
from rasa_joint_slu.evaluation.turns import Conversation, DomainLabels, Turn


@dataclass(frozen=True)
class Fold:
    tests: Suite
    training: Bot


def read_bot(config: Path, domain: Path | None, data: Sequence[Path]) -> Bot:
    """With Rasa's own importers, so that the folds share out exactly what `rasa train` reads."""
    with reading(config):
        whole = TrainingDataImporter.load_from_config(
            str(config), domain and str(domain), [str(path) for path in data]
        )
    # The outermost importer adds the stories' text to the examples. Each fold does that anew.
    importer = whole.importer
    with reading(", ".join(str(path) for path in (domain, *data) if path)):
        nlu, steps = importer.get_nlu_data(), importer.get_stories().story_steps
        return Bot(importer.get_config(), importer.get_domain(), nlu, steps)


def split(bot: Bot, count: int) -> tuple[Suite, list[Fold]]:
    """All the tests in the order of their folds, and the folds."""
    everything = _all_tests(bot)
    wordings = list(_stratified(everything.messages))
    if len(everything.stories) + len(wordings) < count:
        raise JointSluError(
            f"--folds {count}: the data has too few examples. Add some, or use fewer folds."
        )
    stories: list[list[Conversation]] = [[] for _ in range(count)]
    messages: list[list[Turn]] = [[] for _ in range(count)]
    fold_numbers = cycle(range(count))
    for story in everything.stories:
        stories[next(fold_numbers)].append(story)
    for copies in wordings:
        messages[next(fold_numbers)] += copies
    parts = [
        replace(everything, stories=one, messages=other)
        for one, other in zip(stories, messages, strict=True)
    ]
    in_order = replace(
        everything,
        stories=[story for part in parts for story in part.stories],
        messages=[turn for part in parts for turn in part.messages],
    )
    return in_order, [Fold(part, _without(bot, part)) for part in parts]


def _all_tests(bot: Bot) -> Suite:
    notes: list[str] = []
    labels = DomainLabels(intent_domains(bot.nlu))
    known = {*labels.intents, *(() if bot.domain.is_empty() else bot.domain.intents)}
    examples = copy.deepcopy(bot.nlu.intent_examples)
    steps = copy.deepcopy([step for step in bot.steps if not isinstance(step, RuleStep)])
    annotated = {e.get("text"): e.get("entities") for e in examples if e.get("entities")}
    for example in examples:
        mark_synonyms(example.get("text"), example.get("entities", []))
    for event in (event for step in steps for event in step.events):
        if isinstance(event, UserUttered) and event.text:
            # Stories often repeat an example without its annotations.
            event.entities = event.entities or annotated.get(event.text, [])
            mark_synonyms(event.text, event.entities)

    stories = conversations(steps, bot.domain, labels, known, [])
    in_stories = {_wording(turn) for story in stories for turn in story.turns if turn.scored}
    messages = [message_turn(example, labels, known) for example in examples]
    wordings = Counter(label for label, _ in {(t.label, _wording(t)) for t in messages})
    if lone := {str(label) for label, count in wordings.items() if count == 1}:
        notes.append(
            f"Intents with one example, which is trained on but not tested: {some_of(lone)}"
        )
    messages = [t for t in messages if t.label not in lone and _wording(t) not in in_stories]
    return Suite(stories, messages, labels, frozenset(), notes)


def _stratified(messages: Sequence[Turn]) -> Iterator[list[Turn]]:
    """The copies of each wording, intent by intent, in an order that the files do not affect."""
    copies: dict[str, list[Turn]] = defaultdict(list)
    for turn in sorted(messages, key=lambda turn: (_wording(turn), turn.label, turn.text)):
        copies[_wording(turn)].append(turn)
    groups = list(copies.values())
    Random(0).shuffle(groups)
    yield from sorted(groups, key=lambda group: str(group[0].label))


def _without(bot: Bot, tests: Suite) -> Bot:
    held_out = {_wording(turn) for turn in tests.scored_turns}
    names = {story.name for story in tests.stories}
    nlu = bot.nlu.filter_training_examples(lambda one: wording(one.get("text")) not in held_out)
    # A conversation that checkpoints join has no one story's name. Its steps stay for the others.
    steps = [
        step for step in bot.steps if step.block_name not in names or isinstance(step, RuleStep)
    ]
    return replace(bot, nlu=nlu, steps=[_silenced(step, held_out) for step in steps])


def _silenced(step: StoryStep, held_out: Collection[str]) -> StoryStep:
    def silenced(event: Event) -> Event:
        spoken = isinstance(event, UserUttered) and event.intent_name and event.text
        if spoken and wording(event.text) in held_out:
            return UserUttered(None, event.intent, event.entities)
        return event

    copied = step.create_copy(use_new_id=False)
    copied.events = list(map(silenced, step.events))
    return copied


def _wording(turn: Turn) -> str:
    return wording(turn.text or "")
