import subprocess
import sys
from pathlib import Path

import pytest

from benchmarks.corpus import Dialogue, rows_of
from benchmarks.papers import atis, hwu64, sgd
from benchmarks.papers.study import cell, scheduled
from benchmarks.papers.svm import Features, Svm, guessed_domains
from benchmarks.papers.unrolled import Recurrence, UnrolledModel
from benchmarks.runs import ROOT
from benchmarks.tables import NOTHING
from rasa_joint_slu.settings import PAPER_CLASSIFIER

BRIEF = scheduled(PAPER_CLASSIFIER, min_steps=150)


def test_a_cell_has_a_spread_only_for_several_runs() -> None:
    assert cell([], "f1") == NOTHING
    assert cell([{"f1": 0.9}], "f1") == "90.0"
    assert cell([{"f1": 0.9}, {"f1": 0.92}, {"f1": 0.94}], "f1") == "92.0 ± 2.0"


def test_both_decodings_find_the_slots(messages: list[Dialogue]) -> None:
    assert atis.measure(messages, messages, "rnn", 1) == {"slot_f1": 1, "word_by_word": 1}


def test_a_message_sent_to_another_domain_is_a_frame_error(messages: list[Dialogue]) -> None:
    two_domains = messages[:6]
    true = [row["domain"] for row in rows_of(two_domains)]
    trial = hwu64.Trial(two_domains, two_domains, joint=True, seed=1)
    right, astray = hwu64.single_domain(trial, [true, [true[-1], *true[1:]]])
    assert right["frame_error"] == 0
    assert astray["frame_error"] == pytest.approx(1 / 6)


def test_an_svm_needs_the_previous_domain_for_follow_ups(dialogues: list[Dialogue]) -> None:
    def error(features: Features) -> float:
        return sgd.errors(Svm(dialogues, features, 1).replay, dialogues)["predicted 2"]

    assert error(Features.TRIGRAMS) > 0.5
    assert error(Features.DEPENDENT_UNIGRAMS) == 0


def test_guesses_are_made_without_context(dialogues: list[Dialogue]) -> None:
    guesses = guessed_domains(dialogues, 1)
    right = [
        [row["domain"] == guess for row, guess in zip(*pair, strict=True)]
        for pair in zip(dialogues, guesses, strict=True)
    ]
    assert all(turns[0] for turns in right)
    assert not all(turns[1] for turns in right)


@pytest.mark.parametrize("recurrence", Recurrence)
def test_each_recurrence_carries_the_domain(
    dialogues: list[Dialogue], recurrence: Recurrence
) -> None:
    model = UnrolledModel(dialogues, BRIEF, recurrence)
    assert sgd.errors(model.replay, dialogues)["predicted all"] == 0


def test_true_history_replaces_the_models_own(dialogues: list[Dialogue]) -> None:
    # The first turn's label contradicts its words, so the two histories differ.
    opening, follow_up = dialogues[0][:2]
    taxi = {"domain": "taxi", "intent": "taxi_ask"}
    figures = sgd.errors(sgd.product(dialogues, BRIEF), [[opening | taxi, follow_up | taxi]])
    assert (figures["true 2"], figures["predicted 2"]) == (0, 1)


def test_a_missing_corpus_is_named(tmp_path: Path) -> None:
    command = [sys.executable, "-m", "benchmarks.papers", tmp_path]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 2
    assert "has no folder 'atis'" in done.stderr
