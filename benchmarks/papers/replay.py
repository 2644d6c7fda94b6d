"""Plays a corpus's dialogues to the product's models, without Rasa, and scores their frames."""

from collections.abc import Iterable, Iterator, Sequence

from benchmarks.corpus import Dialogue, turns_of
from rasa_joint_slu.data.frames import Frame, Vectors
from rasa_joint_slu.data.history import PastTurn
from rasa_joint_slu.evaluation.metrics import Outcome
from rasa_joint_slu.evaluation.turns import Prediction, Span
from rasa_joint_slu.models.domain_model import DomainModel
from rasa_joint_slu.models.tagger import Tagger

_RANKING_LENGTH = 10


def replay(
    dialogues: Iterable[Dialogue], model: Tagger | DomainModel, true_history: bool = False
) -> Iterator[Frame]:
    """Each turn's frame. The model hears its own earlier frames, or else the true ones."""
    for dialogue in dialogues:
        past: list[PastTurn | str] = []
        for row in dialogue:
            if row.get("bot"):
                past.append(row["bot"]["action"])
            heard = row["text"], model.context_builder.context(reversed(past), None), Vectors()
            if isinstance(model, Tagger):
                frame = model.predict(*heard, _RANKING_LENGTH)
            else:
                frame = model.predict(*heard, {})
            yield frame
            if true_history:
                past.append(PastTurn({row["intent"]: 1.0}, {row["domain"]: 1.0}))
            else:
                past.append(PastTurn(frame.intents, frame.domains))


def outcomes(dialogues: Sequence[Dialogue], frames: Iterable[Frame]) -> list[Outcome]:
    """The turns' true labels beside their frames, as the product's metrics take them."""
    turns = (turn for dialogue in dialogues for turn in turns_of(dialogue))
    return [Outcome(turn, _prediction(frame)) for turn, frame in zip(turns, frames, strict=True)]


def _prediction(frame: Frame) -> Prediction:
    intent, confidence = next(iter(frame.intents.items()), (None, 0.0))
    spans = tuple(Span(entity.start, entity.end, entity.type) for entity in frame.entities)
    return Prediction(intent, confidence, spans, next(iter(frame.domains), None))
