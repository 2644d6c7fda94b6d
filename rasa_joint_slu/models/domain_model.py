"""The contextual domain model: it has the last word on the domain, and re-ranks the intents."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from rasa_joint_slu.context.domains import domain_names, domains_of, reweighed
from rasa_joint_slu.context.recall import Recall
from rasa_joint_slu.context.stories import Situation
from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.frames import Context, Frame, IntentDomains, Ranking, Vectors, normalised, top
from rasa_joint_slu.models import storage
from rasa_joint_slu.models.bot import Bot
from rasa_joint_slu.models.course import prepare
from rasa_joint_slu.models.scorer import Scorer, softmax
from rasa_joint_slu.networks.jordan import JordanNetwork
from rasa_joint_slu.settings import Settings

TITLE = "ContextualDomainClassifier"
_NO_DOMAIN = ""
# Keeps the ratio of two tiny probabilities, which is noise, near 1.
_FLOOR = 0.005


class DomainModel:
    def __init__(self, recall: Recall, scorer: Scorer) -> None:
        self.recall, self.scorer = recall, scorer
        self._labels = _labels(recall.intent_domains)

    @classmethod
    def fit(cls, bot: Bot, settings: Settings, start: "DomainModel | None" = None) -> "DomainModel":
        labels = _labels(bot.domains)
        if labels == [_NO_DOMAIN]:
            raise JointSluError(
                f"{TITLE} needs domain labels, and no intent has one. In the NLU data, write "
                "`metadata: {domain: NAME}` under each intent that belongs to a domain, or take "
                "the classifier out of the pipeline."
            )
        index = {name: place for place, name in enumerate(labels)}

        def label(intent: str | None, situation: Situation) -> int:
            """Shared intents, and text that means nothing, stay in the conversation's domain."""
            return index[bot.domains.get(intent or "") or situation.domain or _NO_DOMAIN]

        settings = settings.for_size(len(bot.examples))
        course = prepare(bot, settings, len(labels) - 1, label, TITLE)
        build = partial(JordanNetwork, settings, domains=labels)
        scorer = Scorer.fit(settings, build, course, TITLE, start.scorer if start else None)
        return cls(Recall(bot.domains, course.form_domains), scorer)

    def predict(
        self, string: str, context: Context, vectors: Vectors, intents: Ranking, blind: bool = False
    ) -> Frame:
        """The domains, and the `intents` of an earlier classifier ranked anew.

        `blind` says that the earlier classifier has not read the context.
        """
        text = self.scorer.reader.read(string, vectors)
        if not text.pieces:
            return Frame()
        rows = softmax(self.scorer.scores(text, context)["mixed"])
        shares, without_context = rows[0], rows[-1]
        belief = dict(zip(self._labels, shares.tolist(), strict=True))
        if not intents:
            found = normalised(belief)
            named = {name: share for name, share in found.items() if name != _NO_DOMAIN}
            return Frame(domains={} if next(iter(found)) == _NO_DOMAIN else named)
        carried = {name: share * belief[name] for name, share in context.domains.items()}
        # The conversation can make us surer of familiar words, but not of off-topic text.
        familiar = self.scorer.reader.familiarity(text) == 1
        ceiling = max(*intents.values(), sum(carried.values()) if familiar else 0)
        # What the earlier classifier has read too counts by half, and what it has not in full.
        news = (shares + _FLOOR) / (without_context + _FLOOR) if blind else 1
        weights = dict(zip(self._labels, (shares**0.5 * news).tolist(), strict=True))
        ranking = reweighed(intents, self.recall.intent_domains, weights, ceiling)
        domains = domains_of(ranking, self.recall.intent_domains, normalised(carried))
        return Frame(top(ranking, len(intents)), domains)

    def save(self, folder: Path) -> None:
        state = {"settings": self.scorer.settings.state(), **self.scorer.state}
        labels = {
            "intent_domains": self.recall.intent_domains,
            "form_domains": self.recall.form_domains,
        }
        storage.save(folder, state | labels, self.scorer.weights)

    @classmethod
    def load(cls, folder: Path) -> "DomainModel":
        state, arrays = storage.load(folder)
        settings, domains = Settings.from_state(state["settings"]), state["intent_domains"]
        build = partial(JordanNetwork, settings, domains=_labels(domains))
        return cls(Recall(domains, state["form_domains"]), Scorer(settings, build, state, arrays))


def _labels(intent_domains: IntentDomains) -> Sequence[str]:
    return [*domain_names(intent_domains), _NO_DOMAIN]
