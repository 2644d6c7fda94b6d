"""The joint model: a text and its context in, a whole frame out."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from rasa_joint_slu.context.domains import VOTERS, domain_names, domains_of
from rasa_joint_slu.context.forms import as_answer
from rasa_joint_slu.context.recall import Recall
from rasa_joint_slu.context.script import Wanted
from rasa_joint_slu.frames import Array, Context, Frame, IntentDomains, Ranking, Vectors, top
from rasa_joint_slu.models import storage
from rasa_joint_slu.models.bot import Bot
from rasa_joint_slu.models.course import prepare
from rasa_joint_slu.models.decoding import EntityDecoder, EntityLabels
from rasa_joint_slu.models.scorer import Scorer, softmax
from rasa_joint_slu.networks.continuity import Kin
from rasa_joint_slu.networks.layers import Inputs
from rasa_joint_slu.networks.tagger import TaggerNetwork
from rasa_joint_slu.settings import TaggerSettings
from rasa_joint_slu.text.pieces import key, split
from rasa_joint_slu.text.tags import tag_names

TITLE = "JointTagger"
# Even of the clearest messages, about one in fifty was meant otherwise.
_MOST_SURE = 0.98
# Many unlikely rivals add up to more doubt than is due. With more intents, the scores are therefore
# sharpened, and that of "none of these" is lowered. Each is neutral at this number of intents.
_SHARPENED_FROM, _LOWERED_FROM = 68, 15
_SHARPNESS, _LOWERING = (0.9, 1.2), 0.7


@dataclass(frozen=True)
class Labels:
    intents: Sequence[str]
    intent_domains: IntentDomains
    form_domains: Mapping[str, str]
    entities: EntityLabels
    answering: Sequence[str]
    wanted: Mapping[str, Mapping[str, Sequence[Wanted]]]
    """By form and slot, the entities that a question asks for."""
    spellings: Mapping[str, Sequence[str]]
    """By key, the synonyms as `EntitySynonymMapper` knows them."""


class Tagger:
    def __init__(self, settings: TaggerSettings, labels: Labels, scorer: Scorer) -> None:
        self.settings, self.labels, self.scorer = settings, labels, scorer
        self.recall = Recall(labels.intent_domains, labels.form_domains)
        self._decoder = EntityDecoder(labels.entities)

    @classmethod
    def fit(cls, bot: Bot, settings: TaggerSettings, start: "Tagger | None" = None) -> "Tagger":
        """Train anew or, to finetune, from what `start` knows of the same words and labels."""
        if not settings.entities:
            bot = replace(bot, examples=[replace(one, entities=()) for one in bot.examples])
        settings = settings.for_size(len(bot.examples) or 1)
        intents = sorted(bot.domains) if settings.intents else []
        index: dict[str | None, int] = {intent: place for place, intent in enumerate(intents)}
        course = prepare(
            bot, settings, len(index), lambda name, _: index.get(name, len(index)), TITLE
        )
        wanted: dict[str, dict[str, Sequence[Wanted]]] = defaultdict(dict)
        for question in bot.script.questions if settings.context else ():
            wanted[question.form][question.slot] = question.entities
        spellings = defaultdict(list)
        for spelling in sorted(bot.glossary.synonyms):
            spellings[key(split(spelling))].append(spelling)
        entities = EntityLabels.fit(
            course.entity_names, course.batches.examples, course.batches.texts
        )
        labels = Labels(
            intents,
            bot.domains,
            course.form_domains,
            entities,
            course.answering,
            dict(wanted),
            dict(spellings),
        )
        build, earlier = partial(_network, settings, labels), start.scorer if start else None
        return cls(settings, labels, Scorer.fit(settings, build, course, TITLE, earlier))

    def predict(self, string: str, context: Context, vectors: Vectors, most: int = 0) -> Frame:
        """The frame, with the `most` likeliest intents or, for 0, all."""
        text, labels = self.scorer.reader.read(string, vectors), self.labels
        if not text.pieces:
            return Frame()
        scores = self.scorer.scores(text, context)
        intents = self._ranking(scores["mixed"][0], most and max(most, VOTERS))
        entities = list(self._decoder.entities(text, scores)) if "tag" in scores else []
        if wanted := labels.wanted.get(context.action or "", {}).get(context.slot or ""):
            answered = next(iter(intents), None) in labels.answering
            entities = as_answer([Wanted(*one) for one in wanted], string, entities, answered)
        domains = domains_of(intents, labels.intent_domains, context.domains) if intents else {}
        return Frame(top(intents, most), domains, tuple(entities))

    def value(self, typed: str) -> str:
        """An entity's value: as typed, unless only another spelling is known for a synonym."""
        known = self.labels.spellings and self.labels.spellings.get(key(split(typed)))
        return known[0] if known and typed.lower() not in map(str.lower, known) else typed

    def _ranking(self, scores: Array, most: int) -> Ranking:
        least, greatest = _SHARPNESS
        sharpness = min(max((len(scores) / _SHARPENED_FROM) ** 0.25, least), greatest)
        scores[-1] -= _LOWERING * math.log(max(len(scores) / _LOWERED_FROM, 1))
        shares = _MOST_SURE * softmax(sharpness * scores)[:-1]  # The last is "none of these".
        order = np.argsort(-shares, kind="stable")[: most or None].tolist()
        return {self.labels.intents[index]: shares.item(index) for index in order}

    def save(self, folder: Path) -> None:
        state = {"settings": self.settings.state(), **asdict(self.labels), **self.scorer.state}
        storage.save(folder, state, self.scorer.weights)

    @classmethod
    def load(cls, folder: Path) -> "Tagger":
        state, arrays = storage.load(folder)
        settings = TaggerSettings.from_state(state["settings"])
        state["entities"] = EntityLabels(**state["entities"])
        labels = Labels(**{name: state[name] for name in Labels.__annotations__})
        scorer = Scorer(settings, partial(_network, settings, labels), state, arrays)
        return cls(settings, labels, scorer)


def _network(settings: TaggerSettings, labels: Labels, inputs: Inputs) -> TaggerNetwork:
    names = labels.entities.names
    heads = {part: names[part] for part in labels.entities.options}
    if names["type"]:
        heads["tag"] = tag_names(names["type"])
    return TaggerNetwork(settings, inputs, [*labels.intents, ""], _kin(labels), heads)


def _kin(labels: Labels) -> Kin:
    """An intent goes on with itself, with its domain or any, and as an answer with a question."""
    domains = labels.intent_domains
    any_domain = tuple(f"domain:{name}" for name in domain_names(domains))
    asking = {slot for slots in labels.wanted.values() for slot, wanted in slots.items() if wanted}
    any_slot = tuple(f"slot:{slot}" for slot in sorted(asking))
    rows: Kin = [
        [(f"intent:{name}",) for name in labels.intents],
        [(f"domain:{domains[name]}",) if domains[name] else any_domain for name in labels.intents],
        [any_slot if name in labels.answering else () for name in labels.intents],
    ]
    return [[*row, ()] for row in rows]
