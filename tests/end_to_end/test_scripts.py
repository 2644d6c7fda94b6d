"""The scripts that set up a checkout, run without a network."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest
from uv import find_uv_bin

ROOT = Path(__file__).resolve().parents[2]
PYTHON = Path(sys.base_prefix) / "bin/python3.10"


@pytest.fixture
def checkout(tmp_path):
    folder = tmp_path / "a checkout"
    shutil.copytree(ROOT / "scripts", folder / "scripts")
    for name in ("requirements.lock", ".python-version"):
        shutil.copy(ROOT / name, folder)
    (folder / ".tools").mkdir()
    (folder / ".tools/uv").symlink_to(find_uv_bin())
    return folder


@pytest.fixture
def add_program(tmp_path):
    (tmp_path / "bin").mkdir()

    def add(name, script):
        (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "bin" / name).chmod(0o755)

    add("micromamba", "exit 1")
    return add


@pytest.fixture
def run(checkout, add_program, tmp_path):
    environment = {
        "PATH": f"{tmp_path / 'bin'}:{os.defpath}",
        "HOME": str(tmp_path),
        "PIP_CONFIG_FILE": os.devnull,
        "PIP_NO_INDEX": "1",
        "UV_OFFLINE": "1",
    }

    def run(*command):
        return subprocess.run(
            command, cwd=checkout, env=environment, capture_output=True, text=True
        )

    return run


def test_pip_is_reached_through_shims_that_fail_in_the_checkout(run, add_program):
    if run(PYTHON, "-m", "pip", "--version").returncode:
        pytest.skip(f"{PYTHON} has no pip")
    for name in ("python3.15", "python3", "python"):
        add_program(name, f'[ ! -e .python-version ] && exec "{PYTHON}" "$@"')
    done = run("scripts/install-uv")
    assert done.returncode
    assert "Could not fetch uv==" in done.stderr


def test_a_python_that_cannot_be_fetched_is_named_with_what_to_run(run):
    done = run("scripts/find-python", "3.99")
    assert done.returncode
    assert "Could not fetch Python 3.99" in done.stderr
    assert "pyenv install 3.99" in done.stderr


def test_a_package_that_cannot_be_fetched_is_named(run, add_program, checkout):
    add_program("python3.10", f'exec "{PYTHON}" "$@"')
    done = run("scripts/install", "env", "3.10", "numpy")
    assert "numpy" in done.stderr
    assert "run make again" in done.stderr
    assert not (checkout / "env/.installed").exists()


def test_an_interrupted_install_is_mended_by_running_it_again(run, add_program, checkout):
    add_program("python3.10", f'exec "{PYTHON}" "$@"')
    with ZipFile(checkout / "tiny-1-py3-none-any.whl", "w") as wheel:
        wheel.writestr("tiny.py", "")
        wheel.writestr("tiny-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: tiny\nVersion: 1")
        wheel.writestr("tiny-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true")
        wheel.writestr("tiny-1.dist-info/RECORD", "tiny.py,,\n")
    install = "scripts/install", "env", "3.10", "--find-links", ".", "tiny"
    (checkout / "env/bin").mkdir(parents=True)  # Stopped while the environment was being made.
    assert run(*install).returncode == 0

    module = checkout / "env/lib/python3.10/site-packages/tiny.py"
    module.unlink()
    (checkout / "env/.installed").unlink()
    assert run(*install).returncode == 0
    assert module.exists()
