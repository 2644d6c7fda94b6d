"""The contextual domain model: it has the last word on the domain, and re-ranks the intents."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from rasa_joint_slu.context.domains import domains_of, reweighed
from rasa_joint_slu.context.recall import Recall
from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.frames import Array, Context, Frame, IntentDomains, Ranking, Vectors, normalised
from rasa_joint_slu.models import storage
from rasa_joint_slu.models.batches import FROM_CONTEXT
from rasa_joint_slu.models.bot import Bot
from rasa_joint_slu.models.course import prepare
from rasa_joint_slu.models.reader import Reader, Text
from rasa_joint_slu.models.scorer import Scorer, softmax
from rasa_joint_slu.networks.domain import DomainNetwork
from rasa_joint_slu.settings import Settings

TITLE = "ContextualDomainClassifier"
_NO_DOMAIN = ""


class DomainModel:
    def __init__(
        self, intent_domains: IntentDomains, form_domains: Mapping[str, str], scorer: Scorer
    ) -> None:
        self.intent_domains, self.form_domains, self.scorer = intent_domains, form_domains, scorer
        self.recall = Recall(intent_domains, form_domains)
        self._labels = _labels(intent_domains)

    @classmethod
    def fit(cls, bot: Bot, settings: Settings, start: "DomainModel | None" = None) -> "DomainModel":
        labels = _labels(bot.domains)
        if labels == [_NO_DOMAIN]:
            raise JointSluError(
                f"{TITLE} needs domain labels, and no intent has one. In the NLU data, write "
                "`metadata: {domain: NAME}` under each intent that belongs to a domain, or take "
                "the classifier out of the pipeline."
            )
        label_of: dict[str | None, int] = {None: FROM_CONTEXT}
        for intent, domain in bot.domains.items():
            label_of[intent] = labels.index(domain) if domain else FROM_CONTEXT
        course = prepare(bot, settings, labels[:-1], label_of, TITLE)
        network = DomainNetwork(settings, course.reader.inputs, labels)
        scorer = Scorer.fit(settings, course, network, TITLE, start.scorer if start else None)
        return cls(bot.domains, course.form_domains, scorer)

    def predict(self, string: str, context: Context, vectors: Vectors, intents: Ranking) -> Frame:
        """The domains, and the `intents` of an earlier classifier ranked anew."""
        text = self.scorer.reader.read(string, vectors)
        if not text.pieces:
            return Frame()
        shares = softmax(self.scorer.scores(text, context)["mixed"][0])
        belief = dict(zip(self._labels, shares.tolist(), strict=True))
        if not intents:
            found = normalised(belief)
            if next(iter(found)) == _NO_DOMAIN:
                return Frame()
            return Frame(domains={name: share for name, share in found.items() if name})
        ceiling = max(*intents.values(), self._assurance(text, context, belief))
        weights = {name: share**POWER for name, share in belief.items()}
        intents = reweighed(intents, self.intent_domains, weights, ceiling)
        carried = {name: share * belief[name] for name, share in context.domains.items()}
        return Frame(intents, domains_of(intents, self.intent_domains, normalised(carried)))

    def _assurance(self, text: Text, context: Context, belief: Ranking) -> float:
        """How sure the conversation can make us. Nothing, of text with words that are new."""
        words = [piece.word for piece in text.pieces if piece.word[0].isalpha()]
        if not words or not all(map(self.scorer.reader.knows, words)):
            return 0.0
        return sum(share * belief[name] for name, share in context.domains.items())

    def save(self, folder: Path) -> None:
        state, arrays = self.scorer.state()
        state["settings"] = asdict(self.scorer.settings)
        state |= {"intent_domains": self.intent_domains, "form_domains": self.form_domains}
        storage.save(folder, state, arrays)

    @classmethod
    def load(cls, folder: Path) -> "DomainModel":
        def build(state: dict[str, Any], arrays: dict[str, Array]) -> DomainModel:
            settings, reader = (
                Settings.from_state(state["settings"]),
                Reader.from_state(state["reader"]),
            )
            network = DomainNetwork(settings, reader.inputs, _labels(state["intent_domains"]))
            scorer = Scorer(settings, reader, network, arrays, state["linear"])
            return cls(state["intent_domains"], state["form_domains"], scorer)

        return storage.load(folder, build)


POWER = 0.5


def _labels(intent_domains: IntentDomains) -> Sequence[str]:
    return [*sorted({domain for domain in intent_domains.values() if domain}), _NO_DOMAIN]
