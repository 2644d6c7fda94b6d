"""Fixtures for every test folder: the real `rasa` command, and the example bot trained once."""

import os
import shutil
import subprocess
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent

# Set before any test imports Rasa, and inherited by every command that a test starts.
os.environ["RASA_TELEMETRY_ENABLED"] = "false"
os.environ["SQLALCHEMY_SILENCE_UBER_WARNING"] = "1"
os.environ["TF_CPP_MIN_LOG_LEVEL"] = "2"

# Sanic, which comes with Rasa, would put a filter of its own before those of pyproject.toml.
with warnings.catch_warnings(), suppress(ModuleNotFoundError):
    import sanic  # noqa: F401

Rasa = Callable[..., subprocess.CompletedProcess[str]]


@pytest.fixture(scope="session")
def rasa() -> Rasa:
    """`rasa(*args, cwd=folder)` runs the real command. The caller checks its return code."""

    def run(*args: str | Path, cwd: Path) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [sys.executable, "-m", "rasa", *args],
            cwd=cwd,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=600,
        )

    return run


@pytest.fixture(scope="session")
def shared() -> Path:
    """The folder of corpora and public bots, which is kept beside the checkout."""
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip(f"needs the corpora in {folder}")
    return folder


@pytest.fixture(scope="session")
def example_bot(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A copy of the example bot, shared by all tests: copy it again before editing it."""
    folder = tmp_path_factory.mktemp("example") / "example_bot"
    leftovers = shutil.ignore_patterns(".rasa", "models", "results")
    return shutil.copytree(ROOT / "example_bot", folder, ignore=leftovers)


@pytest.fixture(scope="session")
def example_training(rasa: Rasa, example_bot: Path) -> subprocess.CompletedProcess[str]:
    """The one run of `rasa train` on the example bot."""
    return rasa("train", "--fixed-model-name", "example", cwd=example_bot)


@pytest.fixture(scope="session")
def example_model(example_bot: Path, example_training: subprocess.CompletedProcess[str]) -> Path:
    assert example_training.returncode == 0, example_training.stdout + example_training.stderr
    return example_bot / "models/example.tar.gz"


@pytest.fixture(scope="module")
def redis_port(tmp_path_factory: pytest.TempPathFactory) -> Iterator[int]:
    """An empty Redis server of the module's own, on the loopback address."""
    if not shutil.which("redis-server"):
        pytest.skip("needs redis-server on the path: apt install redis-server")
    import redis  # It comes with Rasa, which not every run of the tests has.

    from tests.end_to_end.server import LOOPBACK, free_port

    def answers() -> bool:
        try:
            return bool(redis.Redis(LOOPBACK, port).ping())
        except redis.ConnectionError:
            return False

    port, folder = free_port(), tmp_path_factory.mktemp("redis")
    command = ["redis-server", "--bind", LOOPBACK, "--port", str(port), "--save", ""]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL) as process:
        try:
            while not answers():
                assert process.poll() is None, "redis-server did not start"
                time.sleep(0.05)
            yield port
        finally:
            process.kill()
