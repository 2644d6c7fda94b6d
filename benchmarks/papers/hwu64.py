"""The joint paper's tables 3 and 4: a model for each domain or for all, separate or joint."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from benchmarks.corpus import Dialogue, bot_of, rows_of
from benchmarks.papers.replay import outcomes, replay
from benchmarks.papers.study import PAGE, Study, cell, scheduled
from benchmarks.runs import Figures
from benchmarks.tables import NOTHING, publish
from rasa_joint_slu.data.frames import Frame
from rasa_joint_slu.evaluation.metrics import summary
from rasa_joint_slu.settings import PAPER_TAGGER
from rasa_joint_slu.training.tagger import train_tagger

EPOCHS = 8
FIGURES = ("slot_f1", "intent_accuracy", "frame_error")
PUBLISHED = {
    "SD-Sep, true domain": ("91.8", "96.4", NOTHING),
    "SD-Joint, true domain": ("90.5", "96.7", NOTHING),
    "SD-Sep": (NOTHING, NOTHING, "14.4"),
    "SD-Joint": (NOTHING, NOTHING, "14.9"),
    "MD-Sep": ("90.0", "94.1", "13.7"),
    "MD-Joint": ("89.4", "94.6", "13.4"),
}
PUBLISHED_DETECTOR = "95.5"


class Trial(NamedTuple):
    train: Sequence[Dialogue]
    test: Sequence[Dialogue]
    joint: bool
    seed: int

    def frames(self) -> list[Frame]:
        """From one bLSTM, or from a bLSTM for the slots and an LSTM for the intent."""
        if self.joint:
            return self._tagged()
        pairs = zip(self.intents(), self._tagged(intents=False), strict=True)
        return [replace(intent, entities=slots.entities) for intent, slots in pairs]

    def intents(self) -> list[Frame]:
        return self._tagged(encoder="lstm", entities=False)

    def _tagged(self, **changes: object) -> list[Frame]:
        settings = scheduled(replace(PAPER_TAGGER, **changes), epochs=EPOCHS, seed=self.seed)
        return list(replay(self.test, train_tagger(bot_of(self.train), settings)))


def report(study: Study) -> None:
    train, test = study.split("train"), study.split("test")
    detected = study.runs("detector", partial(detected_domains, train, test))
    true = [row["domain"] for row in rows_of(test)]

    def single(joint: bool, seed: int) -> list[Figures]:
        return single_domain(Trial(train, test, joint, seed), [true, detected[seed - 1]])

    def multiple(joint: bool, seed: int) -> Figures:
        return _figures(test, Trial(train, test, joint, seed).frames())

    runs = {}
    for name, joint in (("Sep", False), ("Joint", True)):
        routed = study.runs(f"SD-{name}", partial(single, joint))
        runs[f"SD-{name}, true domain"], runs[f"SD-{name}"] = zip(*routed, strict=True)
        runs[f"MD-{name}"] = study.runs(f"MD-{name}", partial(multiple, joint))

    def row(name: str, measured: Sequence[Figures], published: Sequence[str]) -> list[str]:
        return [name, *(cell(measured, figure) for figure in FIGURES), " / ".join(published)]

    rows = [row(name, runs[name], published) for name, published in PUBLISHED.items()]
    publish("hwu64", ["Setting", "Slot F1", "Intent accuracy", "Frame error", "Paper"], rows, PAGE)

    hits = [{"right": sum(map(str.__eq__, found, true)) / len(true)} for found in detected]
    detector = ["LSTM", cell(hits, "right"), PUBLISHED_DETECTOR]
    publish("detector", ["Domain detector", "Accuracy", "Paper"], [detector], PAGE)


def detected_domains(train: Sequence[Dialogue], test: Sequence[Dialogue], seed: int) -> list[str]:
    """The intent LSTM, taught domains in place of intents."""
    relabelled = [[{**row, "intent": row["domain"]}] for row in rows_of(train)]
    return [next(iter(frame.intents)) for frame in Trial(relabelled, test, False, seed).intents()]


def single_domain(trial: Trial, routes: Sequence[Sequence[str]]) -> list[Figures]:
    """The figures for each way of sending the test messages to the domains' own models."""
    examples = defaultdict(list)
    for row in rows_of(trial.train):
        examples[row["domain"]].append([row])
    frames: dict[tuple[str, int], Frame] = {}
    for domain, own in examples.items():
        sent = sorted({i for route in routes for i, to in enumerate(route) if to == domain})
        found = trial._replace(train=own, test=[trial.test[i] for i in sent]).frames()
        frames |= {(domain, index): frame for index, frame in zip(sent, found, strict=True)}
    return [
        _figures(trial.test, [frames[domain, index] for index, domain in enumerate(route)])
        for route in routes
    ]


def _figures(test: Sequence[Dialogue], frames: Sequence[Frame]) -> Figures:
    figures = summary(outcomes(test, frames))
    return figures | {"frame_error": 1 - figures["frame_accuracy"]}
