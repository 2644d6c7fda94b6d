"""Rebuilds a message's context from what earlier turns left on record.

The record is lossy. Rankings are cut, buttons and corrections leave an intent without a domain,
and an older model may have used other labels.
"""

from collections.abc import Container, Iterable, Mapping
from dataclasses import dataclass, field

from rasa_joint_slu.data.domains import domain_names
from rasa_joint_slu.data.frames import Context, IntentDomains, Ranking, normalised


@dataclass(frozen=True)
class PastTurn:
    """A user's turn. Without intents and domains, it was not understood."""

    intents: Ranking = field(default_factory=dict)
    domains: Ranking = field(default_factory=dict)


@dataclass(frozen=True)
class ActiveForm:
    name: str
    slot: str | None
    trigger: PastTurn


@dataclass
class ContextBuilder:
    intent_domains: IntentDomains
    form_domains: Mapping[str, str]

    def __post_init__(self) -> None:
        self._domains = set(domain_names(self.intent_domains))
        self.has_domains = bool(self._domains)

    def context(self, past: Iterable[PastTurn | str], form: ActiveForm | None) -> Context:
        """`past` has the user's turns and the names of the bot's actions, the latest first."""
        action: str | None = None
        intents: Ranking | None = None
        domains: Ranking | None = None
        for step in past:
            if isinstance(step, str):
                if intents is None:
                    action = action or step
                elif step in self.form_domains:
                    domains = {self.form_domains[step]: 1.0}
            elif step.intents or step.domains:
                if intents is None:
                    intents = self._known(step.intents, self.intent_domains)
                domains = self._domains_of(step)
            elif intents is None:
                action = None  # The conversation goes on from before the misunderstanding.
            if domains is not None:
                break
        if form is None:
            return Context(intents or {}, domains or {}, action)
        own = self.form_domains.get(form.name)
        domains = {own: 1.0} if own else self._domains_of(form.trigger) or domains
        slot = form.slot if action == form.name else None
        return Context(intents or {}, domains or {}, action, slot)

    def _domains_of(self, turn: PastTurn) -> Ranking | None:
        """None where only an earlier turn can say."""
        intent = next(iter(turn.intents), "")
        own = self.intent_domains.get(intent)
        if own and own != next(iter(turn.domains), None):
            return {own: 1.0}
        if turn.domains:
            return self._known(turn.domains, self._domains)
        # A button may have an intent without examples. A parsed one is another model's, and so
        # may have changed the subject.
        foreign = intent and intent not in self.intent_domains and turn.intents != {intent: 1.0}
        return None if self._domains and not foreign else {}

    @staticmethod
    def _known(ranking: Ranking, labels: Container[str]) -> Ranking:
        """Nothing, if the best label is another model's: the runners-up would mislead."""
        if next(iter(ranking), None) not in labels:
            return {}
        return normalised({name: share for name, share in ranking.items() if name in labels})
