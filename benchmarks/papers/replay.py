"""Plays a corpus's dialogues to the product's models, without Rasa, and scores their frames."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from benchmarks.corpus import Dialogue, turns_of
from rasa_joint_slu.context.recall import Heard
from rasa_joint_slu.evaluation.metrics import Outcome
from rasa_joint_slu.evaluation.turns import Prediction, Span
from rasa_joint_slu.frames import Frame, Vectors
from rasa_joint_slu.models.domain_model import DomainModel
from rasa_joint_slu.models.tagger import Tagger

_RANKING_LENGTH = 10


def replay(
    dialogues: Iterable[Dialogue],
    tagger: Tagger | None = None,
    classifier: DomainModel | None = None,
    true_history: bool = False,
) -> Iterator[Frame]:
    """Each turn's frame. The models hear their own earlier frames, or else the true ones."""
    first = tagger or classifier
    assert first, "there is no model to play to"
    for dialogue in dialogues:
        past: list[Heard | str] = []
        for row in dialogue:
            if row.get("bot"):
                past.append(row["bot"]["action"])
            heard = row["text"], first.recall.context(reversed(past), None), Vectors()
            frame = tagger.predict(*heard, _RANKING_LENGTH) if tagger else Frame()
            if classifier:
                frame = replace(classifier.predict(*heard, frame.intents), entities=frame.entities)
            yield frame
            if true_history:
                past.append(Heard({row["intent"]: 1.0}, {row["domain"]: 1.0}))
            else:
                past.append(Heard(frame.intents, frame.domains))


def outcomes(dialogues: Sequence[Dialogue], frames: Iterable[Frame]) -> list[Outcome]:
    """The turns' true labels beside their frames, as the product's metrics take them."""
    turns = (turn for dialogue in dialogues for turn in turns_of(dialogue))
    return [Outcome(turn, _prediction(frame)) for turn, frame in zip(turns, frames, strict=True)]


def _prediction(frame: Frame) -> Prediction:
    intent, confidence = next(iter(frame.intents.items()), (None, 0.0))
    spans = tuple(Span(entity.start, entity.end, entity.type) for entity in frame.entities)
    return Prediction(intent, confidence, spans, next(iter(frame.domains), None))
