"""Keeps a frame's domain and its intent in agreement."""

from collections import defaultdict
from collections.abc import Mapping

from rasa_joint_slu.data.frames import IntentDomains, Ranking, normalised, ranked, top

# This many of the likeliest intents vote for a domain, however many the parse data shows.
VOTERS = 10
_FAR_AHEAD = 8


def domain_names(domains: IntentDomains) -> list[str]:
    return sorted({domain for domain in domains.values() if domain})


def domain_of(intent: str, domains: IntentDomains) -> str | None:
    """A name like `a+b` that has no examples is in the domain of its first part that has one."""
    if intent in domains:
        return domains[intent]
    return next(filter(None, map(domains.get, intent.split("+"))), None)


def domains_of(intents: Ranking, domains: IntentDomains, carried: Mapping[str, float]) -> Ranking:
    """The domains' ranking, led by the best intent's. Shared intents vote for the `carried` ones.

    It is empty where a shared intent wins and the conversation has no domain yet.
    """
    best = next(iter(intents), "")
    leader = domain_of(best, domains) or max(carried, key=carried.__getitem__, default=None)
    if leader is None:
        return {}
    scores: dict[str, float] = defaultdict(float, {leader: 0.0})
    shared = 0.0
    for intent, confidence in top(intents, VOTERS).items():
        if domain := domain_of(intent, domains):
            scores[domain] += confidence
        else:
            shared += confidence
    for domain, share in carried.items():
        scores[domain] += shared * share
    scores[leader] = max(*scores.values(), 1e-9)
    return normalised(scores)


def is_settled(intents: Ranking, domains: IntentDomains) -> bool:
    """Whether the best intent is far ahead of every one from another domain."""
    (best, sure), *others = intents.items()
    own = domain_of(best, domains)
    rivals = (share for intent, share in others if domain_of(intent, domains) != own)
    return sure > _FAR_AHEAD * next(rivals, 1 - sum(intents.values()))


def reweighed(intents: Ranking, factors: Mapping[str, float], ceiling: float) -> Ranking:
    """Weigh each intent by its factor.

    The confidence that losers give up goes to the others, but lifts none above `ceiling`.
    """
    # A cut ranking may lack the right domain altogether. Its intents share what the cut left over.
    cut = [intent for intent in factors if intent not in intents]
    rest = min(max(0, 1 - sum(intents.values())) / (len(cut) or 1), *intents.values())
    before, most = {**intents, **dict.fromkeys(cut, rest)}, max(factors.values())
    scores = {intent: share * factors.get(intent, most) for intent, share in before.items()}
    if not any(scores.values()):
        return intents
    scale = min(sum(before.values()) / sum(scores.values()), ceiling / max(scores.values()))
    best = top(ranked(scores), max(len(intents), VOTERS))
    return {intent: min(score * scale, 1.0) for intent, score in best.items()}
