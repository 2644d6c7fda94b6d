"""Installed outside the checkout, the package trains and serves a bot."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from collections.abc import Callable
from pathlib import Path

import pytest

from tests.end_to_end.server import Server

ROOT = Path(__file__).resolve().parents[2]
PACKAGE = "rasa_joint_slu"
UV_INSTALL = sys.executable, "-m", "uv", "pip", "install"


def outside() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}


def run(*command: str | Path, cwd: Path) -> str:
    done = subprocess.run(command, cwd=cwd, env=outside(), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def files_in(package: Path) -> set[Path]:
    files = (path for path in package.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return {path.relative_to(package) for path in files}


def as_wheel(source: Path) -> str:
    run(sys.executable, "-m", "build", "--no-isolation", cwd=source)
    return str(next(source.glob("dist/*.whl")))


def as_git_url(source: Path) -> str:
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"]
    run("git", "init", cwd=source)
    run("git", "add", ".", cwd=source)
    run("git", *identity, "commit", "--no-gpg-sign", "-m", "Add the source", cwd=source)
    return f"git+{source.as_uri()}"


def copy_source(source: Path) -> Path:
    shutil.copytree(ROOT / PACKAGE, source / PACKAGE)
    # With .gitignore, a source file that it hides by mistake is missed in the git install.
    for file in (ROOT / "pyproject.toml", ROOT / ".gitignore", *ROOT.glob("*.md")):
        shutil.copy(file, source)
    return source


def assert_trains_and_serves(python: Path, bot: Path) -> None:
    # The example's config has the same pipeline, and no TEDPolicy to wait for.
    shutil.copy(ROOT / "example_bot/config.yml", bot)
    rasa = [python, "-m", "rasa"]
    run(*rasa, "train", "--fixed-model-name", "model", cwd=bot)
    with Server(bot / "models/model.tar.gz", bot, rasa=rasa, environment=outside()) as server:
        server.ready().say("ada", "where is my order")
        assert server.say("ada", "tell me more") == ["Looking up your parcel's route."]


@pytest.fixture(scope="module", params=[as_wheel, as_git_url], ids=["wheel", "git"])
def python(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A new environment's interpreter, with the package installed from a copy of the source."""
    folder = tmp_path_factory.mktemp("installed")
    source = copy_source(folder / "source")

    venv.create(folder / "env", symlinks=True)
    python = folder / "env/bin/python"
    # Borrow Rasa and TensorFlow. A folder added this way has its own .pth files left unread,
    # so the checkout's editable install stays out of reach.
    packages = next(folder.glob("env/lib/*/site-packages"))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))

    alone = ["--no-index", "--no-cache", "--no-deps", "--no-build-isolation"]
    run(*UV_INSTALL, "--python", python, *alone, request.param(source), cwd=folder)
    shutil.rmtree(source)
    return python


def test_every_source_file_is_installed(python: Path, tmp_path: Path) -> None:
    where = run(python, "-c", f"import {PACKAGE}; print({PACKAGE}.__path__[0])", cwd=tmp_path)
    installed = Path(where.strip())
    assert installed.is_relative_to(python.parents[1])
    assert files_in(installed) == files_in(ROOT / PACKAGE)


def test_the_command_is_installed(python: Path, tmp_path: Path) -> None:
    assert "evaluate" in run(python.with_name("rasa-joint-slu"), "--help", cwd=tmp_path)


def test_it_trains_and_serves_a_bot(python: Path, documented_files: Callable[[str], Path]) -> None:
    assert_trains_and_serves(python, documented_files("domain-slot.md"))


def test_it_works_beside_an_earlier_rasa_and_leaves_it_as_it_is(
    pytestconfig: pytest.Config, documented_files: Callable[[str], Path], tmp_path: Path
) -> None:
    if not (version := pytestconfig.getoption("--beside-rasa")):
        pytest.skip("installs a second Rasa: run `make test-oldest`")
    venv.create(tmp_path / "env", symlinks=True)
    python = tmp_path / "env/bin/python"
    # The early releases need tools of their day: Cython 0 builds their PyYAML, and they import
    # pkg_resources.
    (tmp_path / "build.txt").write_text("cython<3")
    packages = f"rasa=={version}", "setuptools<81", "pip", "--build-constraints", "build.txt"
    run(*UV_INSTALL, "--python", python, *packages, cwd=tmp_path)

    pip = python, "-m", "pip", "--no-cache-dir"
    before = run(*pip, "freeze", cwd=tmp_path).splitlines()
    run(*pip, "install", f"{copy_source(tmp_path / 'source')}[pretrained]", cwd=tmp_path)
    after = run(*pip, "freeze", cwd=tmp_path).splitlines()
    assert f"rasa=={version}" in after
    assert set(before) <= set(after)
    assert_trains_and_serves(python, documented_files("domain-slot.md"))
