"""Sets aside the examples and stories that the ensemble's weights are fitted on."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple

from rasa_joint_slu.data.frames import Example
from rasa_joint_slu.data.stories import Situation, Turn

# A handful of weights needs no more examples than this, and no more turns.
_ENOUGH = 600
# An intent with fewer examples keeps them all.
_FEWEST = 4
_EXAMPLES_PER_TURN = 3


class Trial(NamedTuple):
    """An example in a situation, and the share of an observation that it counts for."""

    example: int
    situation: Situation
    weight: float


@dataclass(frozen=True)
class HeldOut:
    examples: frozenset[int] = frozenset()
    passages: frozenset[int] = frozenset()
    trials: Sequence[Trial] = ()


def hold_out(
    examples: Sequence[Example], turns: Sequence[Turn], share: float, random: Random
) -> HeldOut:
    passages = sorted({turn.passage for turn in turns})
    count = len(passages) * min(share, _ENOUGH / max(len(turns), 1))
    held_passages = frozenset(random.sample(passages, int(count)))
    held_turns = [turn for turn in turns if turn.passage in held_passages]

    by_label = defaultdict(list)
    by_text: dict[object, int] = {}
    for index, example in enumerate(examples):
        by_label[example.label].append(index)
        by_text[example.intent, example.text] = index
    # The texts of held-out stories go first: only they show how words and history go together.
    said = {by_text.get(turn.said[:2]) for turn in held_turns}
    said -= {by_text.get(turn.said[:2]) for turn in turns if turn.passage not in held_passages}
    held: set[int] = set()
    rate = min(share, _ENOUGH / len(examples))
    for indices in by_label.values():
        if len(indices) >= _FEWEST:
            order = sorted(indices, key=lambda index: (index not in said, random.random()))
            wanted = max(
                int(rate * len(indices) + random.random()), len(said.intersection(indices))
            )
            held.update(order[: min(wanted, len(indices) // 2)])

    alike: dict[object, list[int]] = defaultdict(list)
    for index in sorted(held):
        example = examples[index]
        alike[example.intent].append(index)
        alike[example.intent, frozenset(one.type for one in example.entities)].append(index)
    trials = [Trial(index, Situation(), 1) for index in sorted(held)]
    # A turn without text is tried with held-out examples of its intent.
    for situation, step, _ in held_turns:
        found = alike.get((step.intent, step.entity_types)) or alike[step.intent]
        own = by_text.get(step[:2])
        found = random.sample(found, min(len(found), _EXAMPLES_PER_TURN)) if own is None else [own]
        trials += [Trial(index, situation, 1 / len(found)) for index in found]
    return HeldOut(frozenset(held), held_passages, trials)
