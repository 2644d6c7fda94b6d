"""Fine-tunes a pretrained encoder's top layers on the bot's varied examples.

It never sees the held-out examples, so the ensemble learns how far to trust it on new text.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from rasa_joint_slu.data.frames import Array
from rasa_joint_slu.features.featurizer import Text
from rasa_joint_slu.features.grid import Grid
from rasa_joint_slu.networks.parameters import Arrays, initial_weights
from rasa_joint_slu.networks.training import train
from rasa_joint_slu.networks.transformer import TransformerNetwork
from rasa_joint_slu.settings import FineTuning, Settings
from rasa_joint_slu.training.material import Material
from rasa_joint_slu.training.passes import Pass, encoded
from rasa_joint_slu.training.swaps import Swaps

if TYPE_CHECKING:
    from rasa_joint_slu.features.encoder import Pretrained, SentenceEncoder

_TITLE = "Fine-tuning the encoder"
_EXAMPLES_PER_PROTOTYPE = 10
# Most tokens are outside entities, and the head starts out knowing that.
_OUTSIDE = 3.0


class _Draw(NamedTuple):
    example: int
    text: Text
    tags: Array


def fine_tuned(
    pretrained: "Pretrained",
    material: Material,
    labels: Array,
    passes: Iterable[Pass],
    swaps: Swaps,
    settings: Settings,
) -> "SentenceEncoder":
    frozen, tuning = pretrained.encoder(), settings.fine_tuning
    if not (tuning and pretrained.top.weights):
        return frozen
    prototypes = _prototypes(frozen, material, labels)
    tags = 2 * len(material.entity_names()["type"]) + 1
    width, count = prototypes.shape
    network = TransformerNetwork(pretrained.top, width, count, tags)
    first = {**initial_weights(network, 0), **pretrained.top.weights, "intent": prototypes}
    if "tag_bias" in first:
        first["tag_bias"][0] = _OUTSIDE
    kept = (one for one in _draws(passes, swaps) if one.example not in material.held.examples)
    draws = list(islice(kept, tuning.draws(material.own, settings.schedule.epochs)))
    random = np.random.default_rng(settings.schedule.seed)
    steps, batches = _batches(pretrained.base, draws, material, labels, tuning, random)
    schedule = replace(settings.schedule, learning_rate=tuning.learning_rate)
    settings = replace(settings, schedule=schedule, dropout=tuning.dropout)
    (learnt,) = train(network, first, batches, [steps], settings, _TITLE, large=True)
    before = pretrained.top.weights.items()
    return pretrained.encoder(
        {name: old + tuning.kept * (learnt[name] - old) for name, old in before}
    )


def _prototypes(encoder: "SentenceEncoder", material: Material, labels: Array) -> Array:
    """(width, labels): where each label's examples lie. A blank head would undo what is known."""
    chosen = defaultdict(list)
    for index in sorted(set(range(material.own)) - material.held.examples):
        chosen[labels[index]].append(index)
    taken = [index for row in chosen.values() for index in row[:_EXAMPLES_PER_PROTOTYPE]]
    found = encoded(encoder, [material.texts[index] for index in taken], False)
    sentences = _unit(np.array([one.sentence for one in found]))
    sums = np.zeros((labels.max() + 1, sentences.shape[1]), np.float32)
    np.add.at(sums, labels[taken], sentences)
    return np.ascontiguousarray(_unit(sums).T)


def _unit(rows: Array) -> Array:
    unit: Array = rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-9)
    return unit


def _draws(passes: Iterable[Pass], swaps: Swaps) -> Iterator[_Draw]:
    for one in passes:
        tags = np.split(one.swapped.labels["tag"], one.swapped.lengths.cumsum()[:-1])
        yield from map(_Draw, one.examples.tolist(), swaps.texts(one.swapped), tags)


def _batches(
    base: "SentenceEncoder",
    draws: Sequence[_Draw],
    material: Material,
    labels: Array,
    tuning: FineTuning,
    random: np.random.Generator,
) -> tuple[int, Iterator[Arrays]]:
    """How many batches there are, and each in turn. Its texts have equally many word pieces."""
    pieces = [base.pieces(one.text.string) for one in draws]
    by_length = defaultdict(list)
    for index in random.permutation(len(draws)).tolist():
        by_length[len(pieces[index].ids)].append(index)
    groups = [
        rows
        for alike in by_length.values()
        for rows in np.array_split(alike, max(1, round(len(alike) / tuning.batch_size)))
    ]

    def batch(rows: Array) -> Arrays:
        chosen = [draws[row] for row in rows]
        lengths = np.array([len(one.tags) for one in chosen])
        pooling = np.zeros((len(rows), 1 + lengths.max(), len(pieces[rows[0]].ids)), np.float32)
        for weights, row, one in zip(pooling, rows, chosen, strict=True):
            spans = [token[:2] for token in one.text.tokens]
            weights[: 1 + len(spans)] = base.pooling(pieces[row], spans)
        grid, examples = Grid(lengths), [one.example for one in chosen]
        annotated = np.repeat([material.examples[at].annotated for at in examples], lengths)
        return {
            "states": base.states([pieces[row].ids for row in rows]),
            "pooling": pooling,
            "label": labels[examples],
            "tag": grid.padded(np.concatenate([one.tags for one in chosen]), np.int32),
            "annotated": grid.padded(annotated, np.float32),
            "share": np.full(len(rows), 1 / tuning.batch_size, np.float32),
        }

    return len(groups), (batch(groups[at]) for at in cycle(random.permutation(len(groups))))
