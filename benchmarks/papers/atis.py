"""The joint paper's table 2: slot F1 on ATIS, encoder by encoder."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from benchmarks.corpus import Dialogue, bot_of, rows_of
from benchmarks.papers.replay import outcomes, replay
from benchmarks.papers.study import PAGE, Study, cell, percents, scheduled
from benchmarks.runs import Figures
from benchmarks.tables import NOTHING, publish
from rasa_joint_slu.evaluation.metrics import summary
from rasa_joint_slu.frames import Context, Entity, Frame, Vectors
from rasa_joint_slu.models.tagger import Tagger
from rasa_joint_slu.settings import PAPER_TAGGER, Encoder, TaggerSettings
from rasa_joint_slu.text.tags import spans_of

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

    def defaults() -> Figures:
        return summary(outcomes(test, replay(test, Tagger.fit(bot_of(train), TaggerSettings()))))

    rows.append(["Our defaults", NOTHING, NOTHING, *_cells(study.defaults(defaults))])
    header = ["Encoder", "Paper, best", "Paper, mean", "Best", "Mean", "Mean, word by word"]
    publish(PAGE, "atis", header, rows)


def measure(
    train: Sequence[Dialogue], test: Sequence[Dialogue], encoder: Encoder, seed: int
) -> Figures:
    settings = scheduled(replace(PAPER_TAGGER.with_encoder(encoder), intents=False), seed=seed)
    tagger = Tagger.fit(bot_of(train, repeats=True), settings)
    decodings = {"slot_f1": replay(test, tagger), "word_by_word": _word_by_word(test, tagger)}
    return {name: summary(outcomes(test, frames))["slot_f1"] for name, frames in decodings.items()}


def _word_by_word(test: Sequence[Dialogue], tagger: Tagger) -> Iterator[Frame]:
    """Equation 3: each word's best tag, whether or not the tags make valid IOB together."""
    types = tagger.labels.entities.names["type"]
    for row in rows_of(test):
        text = tagger.scorer.reader.read(row["text"], Vectors())
        tags = tagger.scorer.scores(text, Context())["tag"][:, 0].argmax(axis=1)
        found = (
            Entity(text.pieces[span[0]].start, text.pieces[span[-1]].end, types[kind])
            for span, kind in spans_of(tags.tolist())
        )
        yield Frame(entities=tuple(found))


def _cells(runs: Sequence[Figures]) -> list[str]:
    best = f"{max(percents(runs, 'slot_f1')):.2f}" if len(runs) > 1 else NOTHING
    return [best, cell(runs, "slot_f1", 2), cell(runs, "word_by_word", 2)]
