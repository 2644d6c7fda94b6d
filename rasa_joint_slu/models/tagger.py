"""The joint model: a text and its context in, a whole frame out."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from rasa_joint_slu.data.dialogues import EntityMapping
from rasa_joint_slu.data.domains import VOTERS, domain_names, domains_of
from rasa_joint_slu.data.frames import (
    Context,
    Frame,
    IntentDomains,
    Vectors,
    top,
)
from rasa_joint_slu.data.history import ContextBuilder
from rasa_joint_slu.features.featurizer import Text
from rasa_joint_slu.features.grid import Inputs
from rasa_joint_slu.features.iob import tag_names
from rasa_joint_slu.features.tokens import split
from rasa_joint_slu.models import segments, storage
from rasa_joint_slu.models.answers import Asked, as_answer
from rasa_joint_slu.models.ensemble import Ensemble, Task
from rasa_joint_slu.models.entities import EntityDecoder, EntityLabels
from rasa_joint_slu.models.evidence import Evidence
from rasa_joint_slu.models.intents import IntentLabels
from rasa_joint_slu.models.segments import Segment
from rasa_joint_slu.models.values import EntityValues
from rasa_joint_slu.networks.continuity import Kin
from rasa_joint_slu.networks.parameters import Arrays
from rasa_joint_slu.networks.tagger import TaggerNetwork
from rasa_joint_slu.settings import TaggerSettings

if TYPE_CHECKING:
    from rasa_joint_slu.features.encoder import SentenceEncoder

TITLE = "JointTagger"


@dataclass(frozen=True)
class Labels:
    intents: IntentLabels
    intent_domains: IntentDomains
    form_domains: Mapping[str, str]
    entities: EntityLabels
    wanted: Mapping[str, Mapping[str, Sequence[EntityMapping]]]
    """By form and slot, the entities that a question asks for."""


class Analysis(NamedTuple):
    """A frame, with what decided it."""

    frame: Frame
    text: Text
    main: Segment
    """The whole message, or the part of it that the intents are ranked by."""


class Tagger:
    def __init__(
        self, state: Mapping[str, Any], arrays: Arrays, encoder: "SentenceEncoder | None" = None
    ) -> None:
        """A new model and a loaded one are both made from the stored form, and so agree."""
        self._state, self.encoder = state, encoder
        self.settings = TaggerSettings.from_state(state["settings"])
        self.labels = labels = Labels(
            IntentLabels(**state["intents"]),
            state["intent_domains"],
            state["form_domains"],
            EntityLabels(**state["entities"]),
            state["wanted"],
        )
        self.ensemble = Ensemble(task_of(self.settings, labels), state["ensemble"], arrays)
        self.values = EntityValues(state["entity_values"])
        self.context_builder = ContextBuilder(labels.intent_domains, labels.form_domains)
        self._decoder = EntityDecoder(labels.entities, arrays.get("intent_tag"))

    @staticmethod
    def state_of(
        settings: TaggerSettings, labels: Labels, values: EntityValues, ensemble: Ensemble
    ) -> dict[str, Any]:
        parts = {"entity_values": values.state(), "ensemble": ensemble.state}
        return {"settings": settings.state(), **asdict(labels), **parts}

    def encode(self, string: str) -> Vectors:
        """The vectors of the model's own pretrained encoder, if it has one."""
        if self.encoder is None:
            return Vectors()
        return next(self.encoder.encode([string], [[token[:2] for token in split(string)]]))[1]

    def predict(self, string: str, context: Context, vectors: Vectors, most: int = 0) -> Frame:
        """The frame, with the `most` likeliest intents or, for 0, all."""
        analysis = self.analyse(string, context, vectors, most)
        return analysis.frame if analysis else Frame()

    def analyse(
        self, string: str, context: Context, vectors: Vectors, most: int = 0
    ) -> Analysis | None:
        """None for a text without words."""
        text, labels = self.read(string, vectors), self.labels
        if not text.tokens:
            return None
        evidence, outputs = self.ensemble.read([text], [context])
        (whole,) = self._segments([text], [0], evidence)
        form = labels.wanted.get(context.action or "", {})
        wanted, asked = [EntityMapping(*one) for one in form.get(context.slot or "", ())], None
        if wanted and labels.intents.answers(whole.probabilities):
            types = [one.type for one in wanted]
            others = {kind for question in form.values() for kind, *_ in question} - set(types)
            asked = Asked(types, others, self.ensemble.featurizer)
        entities = self._decoder.entities(text, outputs, whole.probabilities, asked)
        parts: list[Segment] = []
        if "cut" in outputs and (spans := segments.spans(text, outputs["cut"][:, 0], entities)):
            texts = [self.read(string[a:b], self.encode(string[a:b])) for a, b in spans]
            # What the bot has just said bears on the first part alone.
            evidence, _ = self.ensemble.read(texts, [context] + [Context()] * (len(texts) - 1))
            parts = self._segments(texts, [start for start, _ in spans], evidence)
        main, expressed = segments.choose(whole, parts, labels.intents)
        intents = labels.intents.ranking(main.probabilities, most and max(most, VOTERS))
        intents, expressed = labels.intents.compounded(intents, expressed)
        if wanted and entities:
            answered = next(iter(intents), None) in labels.intents.answering
            entities = as_answer(wanted, string, entities, answered)
        frame = Frame(
            top(intents, most),
            domains_of(intents, labels.intent_domains, context.domains) if intents else {},
            tuple(entities),
            labels.intents.responses(main.probabilities),
            tuple(expressed),
        )
        return Analysis(frame, text, main)

    def read(self, string: str, vectors: Vectors) -> Text:
        featurizer = self.ensemble.featurizer
        return featurizer.corrected(self.values.with_near_matches(featurizer.read(string, vectors)))

    def _segments(
        self, texts: Sequence[Text], starts: Sequence[int], evidence: Evidence
    ) -> list[Segment]:
        shares = self.ensemble.probabilities(evidence)
        return [
            Segment(text, start, shares[row], evidence, row)
            for row, (text, start) in enumerate(zip(texts, starts, strict=True))
        ]

    def save(self, folder: Path) -> None:
        storage.save(folder, {**self._state, "encoder": bool(self.encoder)}, self.ensemble.arrays)
        if self.encoder:
            self.encoder.save(folder)

    @classmethod
    def load(cls, folder: Path) -> "Tagger":
        state, arrays = storage.load(folder)
        if not state["encoder"]:
            return cls(state, arrays)
        from rasa_joint_slu.features.encoder import SentenceEncoder  # An optional extra.

        return cls(state, arrays, SentenceEncoder.load(folder))


def task_of(settings: TaggerSettings, labels: Labels) -> Task:
    members = [[intent] for intent in labels.intents.intents]
    return Task([*members, []], labels.intent_domains, partial(_network, settings, labels))


def _network(settings: TaggerSettings, labels: Labels, inputs: Inputs) -> TaggerNetwork:
    names = labels.entities.names
    heads = {part: names[part] for part in labels.entities.options}
    if names["type"]:
        heads["tag"] = tag_names(names["type"])
    if settings.cuts:
        heads["cut"] = segments.CUTS
    return TaggerNetwork(settings, inputs, [*labels.intents.names, ""], _kin(labels), heads)


def _kin(labels: Labels) -> Kin:
    """An intent goes on with itself, with its domain or any, and as an answer with a question."""
    domains, intents = labels.intent_domains, labels.intents.intents
    any_domain = tuple(f"domain:{name}" for name in domain_names(domains))
    asking = {slot for slots in labels.wanted.values() for slot, wanted in slots.items() if wanted}
    any_slot = tuple(f"slot:{slot}" for slot in sorted(asking))
    rows: Kin = [
        [(f"intent:{name}",) for name in intents],
        [(f"domain:{domains[name]}",) if domains[name] else any_domain for name in intents],
        [any_slot if name in labels.intents.answering else () for name in intents],
    ]
    return [[*row, ()] for row in rows]
