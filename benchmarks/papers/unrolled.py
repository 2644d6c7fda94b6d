"""The product's Jordan CNN, unrolled over whole dialogues so that errors can flow between turns."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from enum import Enum

import numpy as np
import tensorflow as tf

from benchmarks.corpus import Dialogue, rows_of
from rasa_joint_slu.data.frames import Array, Frame
from rasa_joint_slu.features.grid import Inputs
from rasa_joint_slu.features.tokens import split
from rasa_joint_slu.networks.jordan import JordanNetwork
from rasa_joint_slu.networks.parameters import Tensors, initial_weights
from rasa_joint_slu.networks.runtime import serve
from rasa_joint_slu.networks.training import train
from rasa_joint_slu.settings import Settings

WordVectors = Callable[[Sequence[str], int], Array]
"""From words and a width to (words, width)."""


class Recurrence(Enum):
    """What a turn hands to the next one in training."""

    TRUE_LABEL = "labels"
    OUTPUT = "bptt"
    HIDDEN = "elman"


class UnrolledNetwork:
    """A batch's texts lie end to end. `grid`, (turns, dialogues), has their indices or -1."""

    def __init__(
        self, settings: Settings, words: Sequence[str], domains: Sequence[str], elman: bool
    ) -> None:
        self._elman = elman
        self._carried = [str(unit) for unit in range(settings.hidden)] if elman else domains
        self._turn = JordanNetwork(settings, Inputs(words, self._carried), domains)
        self.parameters = self._turn.parameters

    def forward(self, weights: Tensors, batch: Tensors, dropout: float) -> Tensors:
        def step(before: Tensors, now: Tensors) -> Tensors:
            scores = self._turn.decide(weights, now["words"], before, dropout)
            if self._elman:
                return {"context": scores["hidden"], "label": scores["label"]}
            true, found = tf.one_hot(now["label"], len(self._carried)), scores["label"]
            context = tf.where(batch["true_history"], true, tf.nn.softmax(found))
            return {"context": context, "label": found}

        grid = tf.maximum(batch["grid"], 0)
        turns = {"words": self._turn.convolve(weights, batch), "label": batch["label"]}
        widths = {"context": len(self._carried), "label": self.parameters["output"].shape[1]}
        start = {name: tf.zeros([tf.shape(grid)[1], width]) for name, width in widths.items()}
        scores = tf.scan(step, {name: tf.gather(v, grid) for name, v in turns.items()}, start)
        by_dialogue = tf.transpose(scores["label"], [1, 0, 2])
        return {"label": tf.boolean_mask(by_dialogue, tf.transpose(batch["grid"]) >= 0)}

    def loss(self, weights: Tensors, batch: Tensors, scores: Tensors) -> tf.Tensor:
        return self._turn.loss(weights, batch, scores)


class UnrolledModel:
    def __init__(
        self,
        dialogues: Sequence[Dialogue],
        settings: Settings,
        recurrence: Recurrence,
        vectors: WordVectors | None = None,
    ) -> None:
        rows = rows_of(dialogues)
        counts = Counter(token.word for row in rows for token in split(row["text"]))
        self._words = {word: index for index, word in enumerate(["", *counts])}
        self._domains = sorted({row["domain"] for row in rows})
        network = UnrolledNetwork(
            settings, list(self._words), self._domains, recurrence is Recurrence.HIDDEN
        )
        schedule, rare = settings.schedule, settings.variation.rare_word
        weights = initial_weights(network, schedule.seed)
        if vectors:
            weights["table"][1:] = vectors(list(counts), settings.width)

        random = np.random.default_rng(schedule.seed)
        unknown = rare / (rare + np.array([1, *counts.values()]))
        groups = max(1, len(rows) // schedule.size_of_batch(len(rows)))

        def batches() -> Iterator[dict[str, Array]]:
            while True:
                order = random.permutation(len(dialogues))
                for group in np.array_split(order, min(groups, len(order))):
                    chosen = [dialogues[index] for index in group]
                    batch = self._batch(chosen, recurrence is Recurrence.TRUE_LABEL)
                    batch["ids"] *= random.random(len(batch["ids"])) >= unknown[batch["ids"]]
                    yield batch

        steps = schedule.steps(len(rows))
        (weights,) = train(network, weights, batches(), [steps], settings, recurrence.value)
        self._session = serve(network, weights, self._batch(dialogues[:1], False))

    def replay(self, dialogues: Sequence[Dialogue], true_history: bool = False) -> Iterator[Frame]:
        for dialogue in dialogues:
            for scores in self._session(self._batch([dialogue], true_history))["label"]:
                yield Frame(domains={self._domains[scores.argmax()]: 1.0})

    def _batch(self, dialogues: Sequence[Dialogue], true_history: bool) -> dict[str, Array]:
        rows = rows_of(dialogues)
        texts = [[self._words.get(token.word, 0) for token in split(row["text"])] for row in rows]
        sizes = np.array([len(dialogue) for dialogue in dialogues])
        turns = np.arange(sizes.max())[:, None]
        return {
            "ids": np.concatenate(texts).astype(np.int32),
            "strengths": np.ones(sum(map(len, texts)), np.float32),
            "positions": np.concatenate(
                [np.arange(len(text)) * len(texts) + index for index, text in enumerate(texts)]
            ),
            "lengths": np.array([len(text) for text in texts], np.int32),
            "label": np.array([self._domains.index(row["domain"]) for row in rows], np.int32),
            "grid": np.where(turns < sizes, np.cumsum(sizes) - sizes + turns, -1),
            "true_history": np.array(true_history),
        }
