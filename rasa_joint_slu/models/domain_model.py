"""The contextual domain model: it has the last word on the domain, and re-ranks the intents."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from rasa_joint_slu.data.domains import domain_names, domains_of, is_settled, reweighed
from rasa_joint_slu.data.frames import (
    Context,
    Frame,
    IntentDomains,
    Ranking,
    Vectors,
    normalised,
    top,
)
from rasa_joint_slu.data.history import ContextBuilder
from rasa_joint_slu.models import storage
from rasa_joint_slu.models.ensemble import Ensemble, Task
from rasa_joint_slu.networks.jordan import JordanNetwork
from rasa_joint_slu.networks.parameters import Arrays
from rasa_joint_slu.settings import Settings

TITLE = "ContextualDomainClassifier"
# The earlier classifier has read the same words, and unless it is blind the same history.
_SAY, _SAY_IF_BLIND = 0.25, 0.5


class DomainModel:
    def __init__(self, state: Mapping[str, Any], arrays: Arrays) -> None:
        """A new model and a loaded one are both made from the stored form, and so agree."""
        self._state, domains = state, state["intent_domains"]
        self.context_builder = ContextBuilder(domains, state["form_domains"])
        task = task_of(Settings.from_state(state["settings"]), domains)
        self.ensemble = Ensemble(task, state["ensemble"], arrays)
        self._names = domain_names(domains)

    def predict(
        self, string: str, context: Context, vectors: Vectors, intents: Ranking, blind: bool = False
    ) -> Frame:
        """The domains, and the `intents` of an earlier classifier ranked anew.

        `blind` says that the earlier classifier has not read the context.
        """
        ensemble, known = self.ensemble, self.context_builder.intent_domains
        if intents and not blind and is_settled(intents, known):
            return Frame(intents, domains_of(intents, known, context.domains))
        text = ensemble.featurizer.corrected(ensemble.featurizer.read(string, vectors))
        if not text.tokens:
            return Frame()
        evidence, _ = ensemble.read([text], [context])
        *shares, unnamed = ensemble.probabilities(evidence)[0].tolist()
        belief = dict(zip(self._names, shares, strict=True))
        # Words that name no domain stay in the conversation's.
        for name, share in context.domains.items():
            belief[name] += share * unnamed
        unnamed = 0 if context.domains else unnamed
        if not intents:
            return Frame(domains={} if unnamed > max(shares) else normalised(belief))
        carried = {name: share * belief[name] for name, share in context.domains.items()}
        # The conversation can make us surer of familiar words, but not of off-topic text.
        familiar = ensemble.featurizer.familiarity(text) == 1
        ceiling = max(*intents.values(), sum(carried.values()) if familiar else 0)
        # A shared intent fits the likeliest domain.
        shared, say = max(unnamed, *belief.values()), _SAY_IF_BLIND if blind else _SAY
        expected = ensemble.expected(context) if blind else {}
        factors = {
            intent: (belief[own] if own else shared) ** say * expected.get(intent, 1)
            for intent, own in known.items()
        }
        ranking = reweighed(intents, factors, ceiling)
        return Frame(top(ranking, len(intents)), domains_of(ranking, known, normalised(carried)))

    def save(self, folder: Path) -> None:
        storage.save(folder, self._state, self.ensemble.arrays)

    @classmethod
    def load(cls, folder: Path) -> "DomainModel":
        return cls(*storage.load(folder))


def task_of(settings: Settings, domains: IntentDomains) -> Task:
    names = domain_names(domains)
    members = [[intent for intent, own in domains.items() if own == name] for name in names]
    shared = [intent for intent, own in domains.items() if own is None]
    return Task([*members, shared], domains, partial(JordanNetwork, settings, domains=[*names, ""]))
