"""Walks a bot's stories, to find the situation in which each user's turn is said."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from rasa_joint_slu.data.dialogues import BotStep, Passage, UserStep
from rasa_joint_slu.data.frames import IntentDomains


class Situation(NamedTuple):
    """A context about which there is no doubt."""

    intent: str | None = None
    domain: str | None = None
    action: str | None = None
    slot: str | None = None
    form: str | None = None


class Turn(NamedTuple):
    situation: Situation
    said: UserStep
    passage: int = 0


class Walk(NamedTuple):
    turns: list[Turn]
    form_domains: dict[str, str]
    """The forms that only intents of one domain start."""
    starters: frozenset[str] = frozenset()
    """The intents that start a form."""
    openers: Sequence[str] = ()
    """The first intent of each story and rule."""


def walk(passages: Sequence[Passage], domains: IntentDomains) -> Walk:
    """Visit each passage once for each situation that can lead to it.

    Whole paths are never listed: their number doubles with each `or`, and checkpoints can loop.
    """
    following = defaultdict(list)
    for index, passage in enumerate(passages):
        for checkpoint in passage.starts:
            following[checkpoint].append(index)
    visits = [(index, Situation()) for index, passage in enumerate(passages) if not passage.starts]
    visited = set(visits)
    turns: dict[tuple[int, int, Situation], UserStep] = {}
    starters: dict[str, set[str]] = defaultdict(set)
    for index, now in visits:
        for position, step in enumerate(passages[index].steps):
            if isinstance(step, UserStep):
                turns[index, position, now] = step
                domain = domains.get(step.intent or "") or now.domain
                now = Situation(step.intent, domain, form=now.form)
            elif isinstance(step, BotStep):
                now = now._replace(action=step.action)
            else:
                if step.form and step.form != now.form and now.intent:
                    starters[step.form].add(now.intent)
                now = now._replace(form=step.form)
        for checkpoint in passages[index].ends:
            fresh = [(to, now) for to in following[checkpoint] if (to, now) not in visited]
            visited.update(fresh)
            visits.extend(fresh)

    homes = {form: {domains.get(one) or "" for one in row} - {""} for form, row in starters.items()}
    form_domains = {form: min(found) for form, found in sorted(homes.items()) if len(found) == 1}
    return Walk(
        [
            Turn(now._replace(domain=form_domains.get(now.form or "", now.domain)), said, index)
            for (index, _, now), said in turns.items()
            if now != Situation()
        ],
        form_domains,
        frozenset().union(*starters.values()),
        [said.intent for (*_, now), said in turns.items() if now == Situation() and said.intent],
    )
