"""From a candidate turn to the training example that it becomes."""

from collections.abc import Collection, Sequence

from rasa.core.channels import UserMessage
from rasa.core.processor import MessageProcessor
from rasa.shared.nlu.constants import ENTITIES, PRETRAINED_EXTRACTORS
from rasa.shared.nlu.training_data.message import Message

from rasa_joint_slu.adapters.nlu_data import entities_of
from rasa_joint_slu.data.frames import Entity, Example
from rasa_joint_slu.diagnostics.candidates import Candidate
from rasa_joint_slu.diagnostics.shortlist import ranking_of
from rasa_joint_slu.evaluation.turns import response_key


def suggestions(candidate: Candidate, labels: Collection[str]) -> list[str]:
    """The likeliest labels first. A retrieval intent stands as its likeliest answer."""
    named = (response_key(candidate.parse, one) or one for one in ranking_of(candidate.parse))
    return [one for one in named if one in labels]


def found_entities(candidate: Candidate) -> list[Entity]:
    """Duckling's and spaCy's are left out: annotating them would make the tagger find them too."""
    found = candidate.parse[ENTITIES]
    learnt = [one for one in found if one.get("extractor") not in PRETRAINED_EXTRACTORS]
    return entities_of(Message({ENTITIES: learnt}), ())


async def as_example(
    processor: MessageProcessor,
    candidate: Candidate,
    label: str,
    text: str,
    entities: Sequence[Entity],
) -> Example:
    """It keeps its context if its words alone point elsewhere, and the conversation helps."""
    intent, _, answer = label.partition("/")
    alone = ranking_of(await processor.parse_message(UserMessage(text)))
    helped = ranking_of(candidate.parse).get(intent, 0) > alone.get(intent, 0)
    needs_context = helped and next(iter(alone), None) != intent
    return Example(
        text,
        intent,
        tuple(entities),
        response_key=label if answer else None,
        context=candidate.context if needs_context else None,
    )
