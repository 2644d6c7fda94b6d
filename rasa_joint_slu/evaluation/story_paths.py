"""Follow the checkpoints and `or` steps of stories into whole conversations.

The paths through a few steps can be countless, so each step is played once, after the shortest
path that leads to it. Rasa's own generator would also merge stories that differ only in their text.
"""

from collections import defaultdict, deque
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from rasa.shared.core.events import Event, SlotSet
from rasa.shared.core.training_data.structures import (
    GENERATED_CHECKPOINT_PREFIX,
    STORY_START,
    Checkpoint,
    StoryStep,
)

Slots = Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class _Visit:
    number: int
    step: StoryStep
    before: "_Visit | None"
    slots: Slots

    def path(self) -> list["_Visit"]:
        path = [self]
        while before := path[-1].before:
            path.append(before)
        return path[::-1]


def whole_stories(
    steps: Sequence[StoryStep], notes: list[str]
) -> Iterator[tuple[str, list[Event]]]:
    """The name and events of paths that together hold every step that can be reached.

    Paths that share a written step share its event objects.
    """
    first_visits: dict[int, _Visit] = {}
    for visit in _visits(steps):
        first_visits.setdefault(visit.number, visit)
    passed = set()
    for visit in first_visits.values():
        before = visit.before
        while before and before not in passed:
            passed.add(before)
            before = before.before
    paths = [visit.path() for visit in first_visits.values() if visit not in passed]
    for path in sorted(paths, key=lambda path: [visit.number for visit in path]):
        name = " > ".join(dict.fromkeys(str(visit.step.block_name) for visit in path))
        yield name, [event for visit in path for event in visit.step.events]

    unreached = (step for number, step in enumerate(steps) if number not in first_visits)
    for name in dict.fromkeys(step.block_name for step in unreached):
        notes.append(f"The story '{name}' is left out: no story leads to its checkpoint.")


def _visits(steps: Sequence[StoryStep]) -> Iterator[_Visit]:
    """Breadth first. A checkpoint is passed again only with slots that a condition can tell."""
    starting_at: dict[Hashable, list[tuple[int, Slots]]] = defaultdict(list)
    for number, step in enumerate(steps):
        for start in step.start_checkpoints:
            starting_at[_key(start, step)].append((number, start.conditions))
    conditions = [one for starts in starting_at.values() for _, one in starts if one]

    seen: set[Hashable] = set()
    queue: deque[tuple[Hashable, _Visit | None]] = deque([(STORY_START, None)])
    while queue:
        checkpoint, before = queue.popleft()
        slots = before.slots if before else {}
        met = {(checkpoint, n, _met(one, slots)) for n, one in enumerate([{}, *conditions])}
        if met <= seen:
            continue
        seen |= met
        for number, condition in starting_at[checkpoint]:
            if len(_met(condition, slots)) == len(condition):
                step = steps[number]
                stated = {e.key: e.value for e in step.events if isinstance(e, SlotSet)}
                visit = _Visit(number, step, before, {**slots, **stated})
                queue += ((_key(end, step), visit) for end in step.end_checkpoints)
                yield visit


def _key(checkpoint: Checkpoint, step: StoryStep) -> Hashable:
    """Rasa names the checkpoint after an `or` by a hash so short that stories can share it."""
    name: str = checkpoint.name
    if name.startswith(GENERATED_CHECKPOINT_PREFIX):
        return name, step.source_name, step.block_name
    return name


def _met(condition: Slots, slots: Slots) -> frozenset[str]:
    return frozenset(name for name, value in condition.items() if slots.get(name) == value)
