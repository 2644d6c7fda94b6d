import re
import subprocess
import sys

import pytest

from rasa_joint_slu.cli.limits import parse_limit
from rasa_joint_slu.cli.main import main
from rasa_joint_slu.errors import JointSluError


def test_help_imports_nothing_slow():
    command = [sys.executable, "-X", "importtime", "-m", "rasa_joint_slu.cli", "evaluate", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "--fail-under" in done.stdout
    assert "argparse" in imported
    assert not imported & {"rasa", "tensorflow", "sklearn", "numpy"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "required: {evaluate,import}"),
        ("train", "invalid choice: 'train'"),
        ("evaluate --fail-under accuracy=0.9", "'accuracy' is not one of intent_accuracy"),
        ("evaluate --fail-under slot_f1=90", "needs a fraction from 0 to 1"),
        ("evaluate --fail-under slot_f1=nan", "needs a fraction from 0 to 1"),
        ("evaluate --fail-under slot_f1", "needs a fraction from 0 to 1"),
        ("evaluate --model missing.tar.gz", "--model missing.tar.gz: no such file"),
    ],
)
def test_a_wrong_command_gets_one_line(capsys, arguments, message):
    assert main(arguments.split()) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert message in line


def test_debug_lets_the_traceback_through():
    with pytest.raises(JointSluError, match="no such file"):
        main(["evaluate", "--model", "missing.tar.gz", "--debug"])


@pytest.mark.parametrize(
    ("limit", "failure"),
    [
        ("slot_f1=0.8", None),
        ("slot_f1=0.81", "slot_f1 is 0.8, below the limit of 0.81"),
        ("domain_error=0.1", None),
        ("domain_error=0.09", "domain_error is 0.1, above the limit of 0.09"),
    ],
)
def test_a_limit_is_a_floor_for_a_score_and_a_ceiling_for_an_error(limit, failure):
    assert parse_limit(limit).failure({"slot_f1": 0.8, "domain_error": 0.1}) == failure


def test_it_tells_its_version(capsys):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert re.fullmatch(r"rasa-joint-slu \d+\.\d+\.\d+\n", capsys.readouterr().out)
