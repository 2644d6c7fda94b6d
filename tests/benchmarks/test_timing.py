"""A race whose steps have all been kept starts no process, so these tests write the steps."""

import json
import os
import time
from pathlib import Path

import pytest

from benchmarks import timing
from benchmarks.timing import LONGEST_PAUSE_S, Entrant, forget_if_stale, race

STEPS = {
    "train-0": {"train_s": 9},
    "train-1": {"train_s": 30},
    "train-2": {"train_s": 10},
    "score-0": {"p50_ms": 1},
}
ENTRANTS = {"ours": Entrant([], Path("bot"), Path("test.jsonl"), trainings=3)}


@pytest.fixture
def kept(tmp_path, monkeypatch):
    monkeypatch.setattr(timing, "RUNS", tmp_path)
    (tmp_path / "table/ours").mkdir(parents=True)
    for name, figures in STEPS.items():
        (tmp_path / f"table/ours/{name}.json").write_text(json.dumps(figures))
    return tmp_path / "table"


def age(folder):
    then = time.time() - LONGEST_PAUSE_S - 1
    for path in folder.rglob("*.json"):
        os.utime(path, (then, then))


@pytest.mark.usefixtures("kept")
def test_a_stopped_race_resumes_and_takes_medians():
    assert race("table", ENTRANTS, 1) == {"ours": {"train_s": 10, "p50_ms": 1}}


def test_times_from_before_a_long_pause_are_dropped(kept):
    age(kept)
    forget_if_stale(kept)
    assert not kept.exists()


def test_a_finished_race_is_kept_however_old(kept):
    result = race("table", ENTRANTS, 1)
    age(kept)
    assert race("table", ENTRANTS, 1) == result
