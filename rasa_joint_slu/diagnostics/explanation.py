"""Why a model reads a message as it does."""

import asyncio
import tempfile
from collections.abc import Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

import numpy as np
from rasa.core.channels import CollectingOutputChannel, UserMessage
from rasa.core.processor import MessageProcessor
from rasa.engine.graph import SchemaNode
from rasa.engine.storage.local_model_storage import LocalModelStorage
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.nlu.constants import INTENT_RANKING_KEY
from rasa.shared.nlu.training_data.message import Message

from rasa_joint_slu.adapters.compat import message_after
from rasa_joint_slu.adapters.nlu_data import vectors_of
from rasa_joint_slu.adapters.parse_data import as_ranking
from rasa_joint_slu.adapters.stored import stored_folder
from rasa_joint_slu.adapters.tracker import read_context
from rasa_joint_slu.data.frames import Array, Context, Ranking
from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.evaluation.archives import Model
from rasa_joint_slu.models.tagger import TITLE, Analysis, Tagger

# The message is read again without each word, so the cost grows with the square of its length.
MOST_WORDS = 64


class Step(NamedTuple):
    """A component of the pipeline, and the message as it left it."""

    node: SchemaNode
    message: Message

    @property
    def ranking(self) -> Ranking:
        return as_ranking(self.message.get(INTENT_RANKING_KEY))


@dataclass(frozen=True)
class Explanation:
    tracker: DialogueStateTracker
    """The conversation before the message."""
    parse: Mapping[str, Any]
    steps: Sequence[Step]
    """From the tagger on."""
    tagger: Tagger
    context: Context
    analysis: Analysis

    def terms(self) -> dict[str, Array]:
        """What each source adds to each label. Their sum, calibrated, is the confidence.

        Only differences between labels count, so each source's median is taken off.
        """
        main = self.analysis.main
        terms = self.tagger.ensemble.weights.terms(main.evidence)._asdict()
        return {name: one[main.row] - np.median(one[main.row]) for name, one in terms.items()}

    def word_effects(self, label: int) -> list[tuple[str, float]]:
        """How far the label's lead falls without each word, the furthest first."""
        tagger, main = self.tagger, self.analysis.main
        string, ensemble = main.text.string, tagger.ensemble
        words = main.text.tokens[:MOST_WORDS]
        if not words[1:]:
            return []
        # Blanks keep the offsets, by which another featurizer's vectors find their words.
        without = [string[:start] + " " * (end - start) + string[end:] for start, end, _ in words]
        texts = [
            tagger.read(one, tagger.encode(one) if tagger.encoder else main.text.vectors)
            for one in (string, *without)
        ]
        is_first = main.offset <= self.analysis.text.tokens[0].start
        contexts = [self.context if is_first else Context()] * len(texts)
        scores = ensemble.weights.scores(ensemble.read(texts, contexts).evidence)
        odds = scores[:, label] - np.logaddexp.reduce(np.delete(scores, label, axis=1), axis=1)
        typed = (string[start:end] for start, end, _ in words)
        effects = zip(typed, (odds[0] - odds[1:]).tolist(), strict=True)
        return sorted(effects, key=lambda effect: -effect[1])


def explain(model: Model, text: str, earlier: Sequence[str] = ()) -> Explanation:
    processor = model.processor
    nodes = _from_the_tagger_on(model)
    tracker = asyncio.run(_conversation(processor, earlier))
    parse = asyncio.run(processor.parse_message(UserMessage(text), deepcopy(tracker)))
    # Components change a message in place, so the pipeline is run anew up to each one.
    steps = [
        Step(node, message_after(processor, name, UserMessage(text), deepcopy(tracker)))
        for name, node in nodes.items()
    ]
    node, message = steps[0]
    tagger = _stored_tagger(model.archive, node)
    heeded = None if node.config.get("use_context") is False else tracker
    context, string = read_context(heeded, tagger.context_builder), message.get("text")
    featurizers = node.config.get("featurizers") or ()
    vectors = tagger.encode(string) if tagger.encoder else vectors_of(message, featurizers)
    analysis = tagger.analyse(string, context, vectors)
    if analysis is None:
        raise JointSluError("TEXT has no words, so there is nothing to explain.")
    return Explanation(tracker, parse, steps, tagger, context, analysis)


def _from_the_tagger_on(model: Model) -> dict[str, SchemaNode]:
    """Of two taggers, the later one that chooses the intent."""
    metadata = model.processor.model_metadata
    nodes, name, later = metadata.predict_schema.nodes, metadata.nlu_target, []
    found: list[str] = []
    while name in nodes:
        later.append(name)
        if any(cls.__name__ == TITLE for cls in nodes[name].uses.__mro__):
            found = later[::-1]
            if nodes[name].config.get("intent_classification") is not False:
                break
        name = nodes[name].needs.get("messages")
    if not found:
        raise JointSluError(
            f"{model.archive} has no {TITLE}, whose reading is what this command explains. Add "
            f"rasa_joint_slu.{TITLE} to the pipeline, and run `rasa train`."
        )
    return {name: nodes[name] for name in found}


async def _conversation(processor: MessageProcessor, texts: Sequence[str]) -> DialogueStateTracker:
    """The bot answers from memory alone: it has no endpoints, so no custom action runs."""
    sender = uuid4().hex
    for text in texts:
        await processor.handle_message(UserMessage(text, CollectingOutputChannel(), sender))
    return await processor.fetch_tracker_and_update_session(sender)


def _stored_tagger(archive: Path, node: SchemaNode) -> Tagger:
    with tempfile.TemporaryDirectory() as unpacked:
        storage, _ = LocalModelStorage.from_model_archive(Path(unpacked), archive)
        with stored_folder(storage, node.resource) as folder:
            return Tagger.load(folder)
