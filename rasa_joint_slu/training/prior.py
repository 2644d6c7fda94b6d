"""Counts what follows each action in the stories and rules, and what answers each question."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from rasa_joint_slu.data.dialogues import Question
from rasa_joint_slu.data.frames import IntentDomains
from rasa_joint_slu.data.stories import Walk
from rasa_joint_slu.models.prior import ANY_ACTION, Counts


def count(
    shares: Mapping[str, float],
    stories: Walk,
    questions: Iterable[Question],
    domains: IntentDomains,
    answering: Sequence[str],
) -> Counts:
    intents: dict[str, Counter[str]] = defaultdict(Counter)
    moves: dict[str, Counter[str]] = defaultdict(Counter)
    for now, (intent, *_), _ in stories.turns:
        if not intent or intent not in domains:
            continue
        found = []
        if domains[intent] and now.domain:
            found.append("stay" if domains[intent] == now.domain else "switch")
            if domains[intent] == domains.get(now.intent or ""):
                found.append("repeat" if intent == now.intent else "change")
        moves[ANY_ACTION].update(found)
        if now.action:
            moves[now.action].update(found)
            intents[now.action][intent] += 1
    # As in Kneser-Ney smoothing: twenty stories with a yes after one question do not make it likely
    # after any other action.
    intents[ANY_ACTION] = Counter(intent for counts in intents.values() for intent in counts)
    answers: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for question in questions:
        with_values = (question.entity_intents or answering) if question.entities else ()
        named = {*question.intents, *with_values} - set(question.refused)
        answers[question.form][question.slot] = sorted(named & domains.keys())
    openers = Counter(intent for intent in stories.openers if intent in domains)
    return Counts(shares, dict(intents), dict(moves), dict(answers), openers)
