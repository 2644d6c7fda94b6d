"""Read story files, and follow their checkpoints and `or` steps into whole conversations."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from rasa.shared.core.domain import Domain
from rasa.shared.core.events import Event, SlotSet
from rasa.shared.core.training_data.story_reader.yaml_story_reader import YAMLStoryReader
from rasa.shared.core.training_data.structures import STORY_START, Checkpoint, RuleStep, StoryStep

from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.evaluation.faults import reading


def read_steps(path: Path, domain: Domain, notes: list[str]) -> list[StoryStep]:
    # The domain gives a value to a slot that a story sets by name alone.
    reader = YAMLStoryReader(None if domain.is_empty() else domain, str(path))
    with reading(path, notes):
        try:
            steps = reader.read_from_string(path.read_text(encoding="utf-8-sig"))
        except StopIteration as error:
            raise JointSluError(f"{path} sets a slot that the model's domain lacks.") from error
    return [step for step in steps if not isinstance(step, RuleStep)]


def whole_stories(
    steps: Sequence[StoryStep], notes: list[str]
) -> Iterator[tuple[str, list[Event]]]:
    """The name and events of each path through the steps, visiting no step twice.

    Rasa's own generator would merge stories that differ only in their text, and set slots.
    """
    starting_at: dict[str, list[tuple[Checkpoint, StoryStep]]] = {}
    for step in steps:
        for checkpoint in step.start_checkpoints:
            starting_at.setdefault(checkpoint.name, []).append((checkpoint, step))

    reached = set()
    paths = [[step] for _, step in reversed(starting_at.get(STORY_START, []))]
    while paths:
        path = paths.pop()
        reached.add(path[-1].id)
        events = [event for step in path for event in step.events]
        slots = {event.key: event.value for event in events if isinstance(event, SlotSet)}
        following = [
            step
            for end in path[-1].end_checkpoints
            for start, step in starting_at.get(end.name, [])
            if step not in path and all(slots.get(k) == v for k, v in start.conditions.items())
        ]
        paths += ([*path, step] for step in reversed(following))
        if not following:
            yield " > ".join(dict.fromkeys(str(step.block_name) for step in path)), events

    for name in dict.fromkeys(step.block_name for step in steps if step.id not in reached):
        notes.append(f"The story '{name}' is left out: no story leads to its checkpoint.")
