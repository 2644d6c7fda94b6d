"""The joint paper's table 2: slot F1 on ATIS, encoder by encoder."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from benchmarks.corpus import Dialogue, bot_of, rows_of
from benchmarks.papers.replay import outcomes, replay
from benchmarks.papers.study import PAGE, Study, cell, percents, scheduled
from benchmarks.runs import Figures
from benchmarks.tables import NOTHING, publish
from rasa_joint_slu.data.frames import Context, Entity, Frame, Vectors
from rasa_joint_slu.evaluation.metrics import summary
from rasa_joint_slu.models.tagger import Tagger
from rasa_joint_slu.settings import PAPER_TAGGER, Encoder
from rasa_joint_slu.training.tagger import train_tagger

PUBLISHED: dict[Encoder, tuple[str, str]] = {
    "rnn": ("93.06", "92.09"),
    "lstm": ("93.80", "93.09"),
    "lstm_la": ("95.12", "94.68"),
    "blstm": ("95.48", "94.70"),
}


def report(study: Study) -> None:
    train, test = study.split("train") + study.split("dev"), study.split("test")
    rows = []
    for encoder, (best, mean) in PUBLISHED.items():
        runs = study.runs(encoder, partial(measure, train, test, encoder))
        rows.append([f"`{encoder}`", best, mean, *_cells(runs)])
    header = ["Encoder", "Paper, best", "Paper, mean", "Best", "Mean", "Mean, word by word"]
    publish("atis", header, rows, PAGE)


def measure(
    train: Sequence[Dialogue], test: Sequence[Dialogue], encoder: Encoder, seed: int
) -> Figures:
    settings = scheduled(replace(PAPER_TAGGER.with_encoder(encoder), intents=False), seed=seed)
    tagger = train_tagger(bot_of(train), settings)
    decodings = {"slot_f1": replay(test, tagger), "word_by_word": _word_by_word(test, tagger)}
    return {name: summary(outcomes(test, frames))["slot_f1"] for name, frames in decodings.items()}


def _word_by_word(test: Sequence[Dialogue], tagger: Tagger) -> Iterator[Frame]:
    """Equation 3: each word's best tag, whether or not the tags make valid IOB together."""
    types = tagger.labels.entities.names["type"]
    for row in rows_of(test):
        text = tagger.ensemble.featurizer.read(row["text"], Vectors())
        tags = tagger.ensemble.read([text], [Context()]).outputs["tag"][:, 0].argmax(axis=1)
        found = (
            Entity(text.tokens[span[0]].start, text.tokens[span[-1]].end, types[kind])
            for span, kind in _spans(tags.tolist())
        )
        yield Frame(entities=tuple(found))


def _spans(tags: Iterable[int]) -> list[tuple[range, int]]:
    """The tokens and the type of each entity. An I that continues nothing counts as a B."""
    spans: list[tuple[range, int]] = []
    for position, tag in enumerate(tags):
        kind, inside = divmod(tag - 1, 2)
        if tag and inside and spans and (spans[-1][0].stop, spans[-1][1]) == (position, kind):
            spans[-1] = (range(spans[-1][0].start, position + 1), kind)
        elif tag:
            spans.append((range(position, position + 1), kind))
    return spans


def _cells(runs: Sequence[Figures]) -> list[str]:
    best = f"{max(percents(runs, 'slot_f1')):.2f}" if len(runs) > 1 else NOTHING
    return [best, cell(runs, "slot_f1", 2), cell(runs, "word_by_word", 2)]
