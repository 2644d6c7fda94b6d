"""The joint model: a text and its context in, a whole frame out."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from rasa_joint_slu.context.domains import domains_of
from rasa_joint_slu.context.forms import as_answer
from rasa_joint_slu.context.recall import Recall
from rasa_joint_slu.context.script import Wanted
from rasa_joint_slu.frames import Array, Context, Example, Frame, IntentDomains, Ranking, Vectors
from rasa_joint_slu.models import storage
from rasa_joint_slu.models.bot import Bot
from rasa_joint_slu.models.course import prepare
from rasa_joint_slu.models.decoding import EntityDecoder
from rasa_joint_slu.models.reader import Reader
from rasa_joint_slu.models.scorer import Scorer, softmax
from rasa_joint_slu.networks.tagger import TaggerNetwork
from rasa_joint_slu.settings import TaggerSettings
from rasa_joint_slu.text.pieces import key, split
from rasa_joint_slu.text.tags import tag_names

TITLE = "JointTagger"


@dataclass(frozen=True)
class Labels:
    intents: Sequence[str]
    intent_domains: IntentDomains
    form_domains: Mapping[str, str]
    entity_names: Mapping[str, Sequence[str]]
    entity_options: Mapping[str, Mapping[str, Sequence[int]]]
    answering: Sequence[str]
    wanted: Mapping[str, Mapping[str, Sequence[Sequence[Any]]]]
    """By form and slot, the entities that a question asks for."""
    spellings: Mapping[str, Sequence[str]]
    """By key, the synonyms as `EntitySynonymMapper` knows them."""


class Tagger:
    def __init__(self, settings: TaggerSettings, labels: Labels, scorer: Scorer) -> None:
        self.settings, self.labels, self.scorer = settings, labels, scorer
        self.recall = Recall(labels.intent_domains, labels.form_domains)
        self._decoder = EntityDecoder(
            labels.entity_names,
            labels.entity_options,
            scorer.weights.get(
                "transitions", np.zeros((2 * len(labels.entity_names["type"]) + 1,) * 2, np.float32)
            ),
            settings.listed_bonus,
        )

    @classmethod
    def fit(cls, bot: Bot, settings: TaggerSettings, start: "Tagger | None" = None) -> "Tagger":
        """Train from scratch or, to finetune, from what `start` knows of the same words and labels."""
        if not settings.entities:
            bot = replace(bot, examples=[replace(e, entities=()) for e in bot.examples])
        settings = settings.for_size(len(bot.examples))
        intents = sorted(bot.domains) if settings.intents else []
        label_of = dict.fromkeys([None, *bot.domains], len(intents))
        label_of |= {intent: index for index, intent in enumerate(intents)}
        course = prepare(bot, settings, intents, label_of, TITLE)
        wanted: dict[str, dict[str, Sequence[Wanted]]] = {}
        for question in bot.script.questions if "slot" in settings.context else ():
            wanted.setdefault(question.form, {})[question.slot] = question.entities
        spellings: dict[str, list[str]] = {}
        for spelling in sorted(bot.glossary.synonyms):
            spellings.setdefault(key(split(spelling)), []).append(spelling)
        labels = Labels(
            intents,
            bot.domains,
            course.form_domains,
            course.entity_names,
            _options(course.batches.examples, course.entity_names),
            course.answering,
            wanted,
            spellings,
        )
        network = _network(settings, course.reader, labels)
        scorer = Scorer.fit(settings, course, network, TITLE, start.scorer if start else None)
        return cls(settings, labels, scorer)

    def predict(self, string: str, context: Context, vectors: Vectors, most: int = 0) -> Frame:
        """The frame, with the `most` likeliest intents or, for 0, all."""
        text = self.scorer.reader.read(string, vectors)
        if not text.pieces:
            return Frame()
        scores = self.scorer.scores(text, context)
        intents = self._ranking(scores, most) if self.labels.intents else {}
        entities = list(self._decoder.entities(text, scores)) if "tag" in scores else []
        wanted = self.labels.wanted.get(context.action or "", {}).get(context.slot or "", ())
        if wanted:
            answered = next(iter(intents), None) in self.labels.answering
            entities = as_answer([Wanted(*one) for one in wanted], string, entities, answered)
        domains = (
            domains_of(intents, self.labels.intent_domains, context.domains) if intents else {}
        )
        return Frame(intents, domains, tuple(entities))

    def value(self, typed: str) -> str:
        """An entity's value: as typed, unless only another spelling would be taken for a synonym."""
        spellings = (
            self.labels.spellings.get(key(split(typed)), ()) if self.labels.spellings else ()
        )
        return (
            typed if not spellings or typed.lower() in map(str.lower, spellings) else spellings[0]
        )

    def _ranking(self, scores: Mapping[str, Array], most: int) -> Ranking:
        shares = softmax(scores["mixed"][0])[:-1]
        order = np.argsort(-shares, kind="stable")[: most or None]
        return {self.labels.intents[index]: float(shares[index]) for index in order}

    def save(self, folder: Path) -> None:
        state, arrays = self.scorer.state()
        storage.save(
            folder, {"settings": asdict(self.settings), **vars(self.labels), **state}, arrays
        )

    @classmethod
    def load(cls, folder: Path) -> "Tagger":
        def build(state: dict[str, Any], arrays: dict[str, Array]) -> Tagger:
            settings = TaggerSettings.from_state(state.pop("settings"))
            reader, linear = Reader.from_state(state.pop("reader")), state.pop("linear")
            labels = Labels(**state)
            network = _network(settings, reader, labels)
            return cls(settings, labels, Scorer(settings, reader, network, arrays, linear))

        return storage.load(folder, build)


def _network(settings: TaggerSettings, reader: Reader, labels: Labels) -> TaggerNetwork:
    names = labels.entity_names
    heads = {part: names[part] for part in labels.entity_options}
    if names["type"]:
        heads["tag"] = tag_names(names["type"])
    intents = [*labels.intents, ""]
    domains = [labels.intent_domains.get(intent) for intent in intents]
    return TaggerNetwork(settings, reader.inputs, intents, domains, heads)


def _options(
    examples: Sequence[Example], names: Mapping[str, Sequence[str]]
) -> dict[str, dict[str, list[int]]]:
    """The roles and groups that each entity type is annotated with, where there are any."""
    options = {}
    for part in ("role", "group"):
        used = {(e.type, getattr(e, part) or "") for example in examples for e in example.entities}
        if len(names[part]) > 1:
            options[part] = {
                kind: [index for index, name in enumerate(names[part]) if (kind, name) in used]
                for kind in names["type"]
            }
    return options
