"""Read story files into conversations, in which each written turn is scored once."""

import asyncio
from collections.abc import Collection, Sequence
from dataclasses import replace

from rasa.shared.core.domain import Domain
from rasa.shared.core.events import UserUttered
from rasa.shared.core.training_data.story_reader.yaml_story_reader import YAMLStoryReader
from rasa.shared.core.training_data.structures import RuleStep, StoryStep

from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.evaluation.faults import reading
from rasa_joint_slu.evaluation.files import STORIES, DataFile
from rasa_joint_slu.evaluation.stories import Rehearsal
from rasa_joint_slu.evaluation.story_paths import whole_stories
from rasa_joint_slu.evaluation.turns import Conversation, DomainLabels


def read_steps(file: DataFile, domain: Domain, notes: list[str] | None) -> list[StoryStep]:
    # The domain gives a value to a slot that a story sets by name alone.
    reader = YAMLStoryReader(None if domain.is_empty() else domain, str(file.path))
    with reading(file.path, notes):
        try:
            steps = reader.read_from_string(file.text)
        except StopIteration as error:
            message = f"{file.path} sets a slot that the model's domain lacks."
            raise JointSluError(message) from error
    for number, story in enumerate(file.content.get(STORIES) or (), start=1):
        if story and "story" not in story:
            raise JointSluError(
                f"{file.path}: story {number} has no name, so Rasa would skip it. "
                "Start it with `- story: a name`."
            )
    for step in steps:
        for event in step.events:
            if isinstance(event, UserUttered) and event.text:
                file.mark_stated_values(event.text, event.entities)
    return [step for step in steps if not isinstance(step, RuleStep)]


def conversations(
    steps: Sequence[StoryStep],
    domain: Domain,
    labels: DomainLabels,
    known: Collection[str],
    notes: list[str],
) -> list[Conversation]:
    """The conversations that have a turn to score."""
    beginnings: dict[tuple[int, int], int] = {}
    played: set[int] = set()

    async def rehearse() -> list[Conversation]:
        found = []
        for name, events in whole_stories(steps, notes):
            marks, beginning = [], -1
            for event in events:
                beginning = beginnings.setdefault((beginning, id(event)), len(beginnings))
                if isinstance(event, UserUttered):
                    marks.append((event, beginning, id(event) in played))
                    played.add(id(event))
            if any(event.text and not repeated for event, _, repeated in marks):
                turns = await Rehearsal(domain, labels, known).turns(events)
                marked = (
                    replace(turn, beginning=beginning, repeated=repeated)
                    for turn, (_, beginning, repeated) in zip(turns, marks, strict=True)
                )
                found.append(Conversation(name, tuple(marked)))
        return found

    stories = asyncio.run(rehearse())
    unlabelled = [
        story.name
        for story in stories
        for turn in story.turns
        if turn.text and not turn.intent and not turn.repeated
    ]
    if unlabelled:
        notes.append(
            f"Turns with `user:` but no `intent:` are not scored: {len(unlabelled):,}, "
            f"the first in the story '{unlabelled[0]}'."
        )
    return [story for story in stories if any(turn.scored for turn in story.turns)]
