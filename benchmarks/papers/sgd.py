"""The domain paper's tables: domain error in conversations, by model, by history and by turn."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial

from benchmarks.corpus import Dialogue, bot_of
from benchmarks.papers.replay import outcomes, replay
from benchmarks.papers.study import PAGE, Study, cell, scheduled
from benchmarks.papers.svm import COSTS, Features, Svm, guessed_domains
from benchmarks.papers.unrolled import Recurrence, UnrolledModel, WordVectors
from benchmarks.papers.word_vectors import pretrained
from benchmarks.runs import Figures
from benchmarks.tables import NOTHING, publish
from rasa_joint_slu.data.frames import Frame
from rasa_joint_slu.evaluation.metrics import summary
from rasa_joint_slu.settings import PAPER_CLASSIFIER, Settings
from rasa_joint_slu.training.domain_model import train_domain_model

Player = Callable[..., Iterable[Frame]]
"""Takes dialogues and the keyword `true_history`."""

TURNS = ("1", "2", "3", "4", "5", "6+")
TRIGRAMS = "SVM, trigrams"
PREVIOUS = "SVM + previous domain"
DEPENDENT = "SVM + previous domain + dependent unigrams"
GUESSES = ", trained on guesses"
PRESET = "Jordan RNN, `preset: paper`"
UNROLLED = {
    Recurrence.TRUE_LABEL: "Jordan RNN, true labels",
    Recurrence.OUTPUT: "Jordan RNN, through the turns",
    Recurrence.HIDDEN: "Elman RNN, through the turns",
}
PRETRAINED = ", pretrained words"
PAPERS_RNN = UNROLLED[Recurrence.TRUE_LABEL] + PRETRAINED

# The paper's tables 3 and 4, by the previous label's source.
PUBLISHED = {
    "predicted": {
        TRIGRAMS: 16.8,
        PREVIOUS + GUESSES: 16.6,
        DEPENDENT + GUESSES: 16.3,
        PAPERS_RNN: 15.4,
    },
    "true": {PREVIOUS: 14.5, DEPENDENT: 14.3, PAPERS_RNN: 14.0},
}
PUBLISHED_TURNS = {
    "Paper's SVM, predicted": (12.9, 14.6, 16.7, 18.4, 18.7, NOTHING, 16.3),
    "Paper's RNN, true": (13.8, 13.1, 12.5, 14.7, 16.1, NOTHING, 14.0),
    "Paper's RNN, predicted": (12.9, 14.1, 14.6, 16.9, 18.7, NOTHING, 15.4),
}


def report(study: Study) -> None:
    train, test = study.split("train"), study.split("test")

    def runs(name: str, fit: Callable[[Settings], Player]) -> list[Figures]:
        return study.runs(name, lambda n: errors(fit(scheduled(PAPER_CLASSIFIER, seed=n)), test))

    models = _svms(study, train, test)
    models["CNN alone"] = runs("cnn", lambda paper: product(train, replace(paper, context=())))
    models[PRESET] = runs("preset", partial(product, train))
    for vectors, suffix in ((None, ""), (pretrained, PRETRAINED)):
        for recurrence, title in UNROLLED.items():
            name = f"{recurrence.value}-{'pretrained' if vectors else 'random'}"
            models[title + suffix] = runs(name, partial(_unrolled, train, recurrence, vectors))
    _publish(models)


def errors(play: Player, test: Sequence[Dialogue]) -> Figures:
    """Domain error by the previous label's source: in all, at a switch, and turn by turn."""
    figures = {}
    for history in PUBLISHED:
        scored = outcomes(test, play(test, true_history=history == "true"))
        groups = {"all": scored, "switch": [one for one in scored if one.turn.switches_domain]}
        for one in scored:
            groups.setdefault(TURNS[min(one.turn.number, len(TURNS)) - 1], []).append(one)
        for name, group in groups.items():
            if group:
                figures[f"{history} {name}"] = summary(group)["domain_error"]
    return figures


def product(train: Sequence[Dialogue], settings: Settings) -> Player:
    return partial(replay, model=train_domain_model(bot_of(train), settings))


def _unrolled(
    train: Sequence[Dialogue], kind: Recurrence, vectors: WordVectors | None, settings: Settings
) -> Player:
    return UnrolledModel(train, settings, kind, vectors).replay


def _svms(
    study: Study, train: Sequence[Dialogue], test: Sequence[Dialogue]
) -> dict[str, list[Figures]]:
    """One run each, at the cost that does best on the dev split."""
    dev = study.split("dev")
    guesses = cache(partial(guessed_domains, train))

    def measure(features: Features, guessed: bool) -> Figures:
        svms = (Svm(train, features, cost, guesses(cost) if guessed else None) for cost in COSTS)
        best = min(svms, key=lambda svm: summary(outcomes(dev, svm.replay(dev)))["domain_error"])
        return errors(best.replay, test) | {"cost": best.cost}

    variants = {
        TRIGRAMS: (Features.TRIGRAMS, False),
        PREVIOUS + GUESSES: (Features.PREVIOUS_DOMAIN, True),
        DEPENDENT + GUESSES: (Features.DEPENDENT_UNIGRAMS, True),
        PREVIOUS: (Features.PREVIOUS_DOMAIN, False),
        DEPENDENT: (Features.DEPENDENT_UNIGRAMS, False),
    }
    return {
        title: [
            study.run(f"svm-{kind.value}{'-guesses' * guessed}", partial(measure, kind, guessed))
        ]
        for title, (kind, guessed) in variants.items()
    }


def _publish(models: Mapping[str, Sequence[Figures]]) -> None:
    def paper(history: str, title: str) -> object:
        return PUBLISHED[history].get(title, NOTHING)

    rows = [
        [
            title,
            cell(runs, "predicted all"),
            cell(runs, "predicted switch"),
            paper("predicted", title),
        ]
        for title, runs in models.items()
    ]
    publish("sgd", ["Model", "Domain error", "At a switch", "Paper"], rows, PAGE)

    histories = ("true", "predicted")
    svms = (PREVIOUS + GUESSES, DEPENDENT + GUESSES, PREVIOUS, DEPENDENT)
    rows = [
        [title, *(cell(models[title], f"{history} all") for history in histories)]
        + [paper(history, title) for history in histories]
        for title in (*svms, PRESET, PAPERS_RNN)
    ]
    header = ["Model", "True", "Predicted", "Paper, true", "Paper, predicted"]
    publish("history", header, rows, PAGE)

    best = min(svms, key=lambda title: models[title][0]["predicted all"])
    by_turn = {"Best SVM": best, "`preset: paper`": PRESET}
    rows = [
        [f"{name}, {history}", *(cell(models[title], f"{history} {t}") for t in (*TURNS, "all"))]
        for name, title in by_turn.items()
        for history in histories
    ]
    rows += [[name, *published] for name, published in PUBLISHED_TURNS.items()]
    publish("turns", ["Previous label", *(f"Turn {turn}" for turn in TURNS), "All"], rows, PAGE)
