import re
import subprocess
import sys

import pytest

from rasa_joint_slu.cli.limits import parse_limit
from rasa_joint_slu.cli.main import COMMANDS, main
from rasa_joint_slu.errors import JointSluError


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(("option", "answer"), [("--help", "--debug"), ("--no-such", "error: ")])
def test_help_and_a_wrong_option_import_nothing_slow(command, option, answer):
    line = [sys.executable, "-X", "importtime", "-m", "rasa_joint_slu.cli", command, option]
    done = subprocess.run(line, capture_output=True, text=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert answer in done.stdout + done.stderr
    assert "argparse" in imported
    assert not imported & {"rasa", "tensorflow", "sklearn", "numpy", "rich"}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("", "required: COMMAND"),
        ("train", "invalid choice: 'train'"),
        ("evaluate --fail-under accuracy=0.9", "'accuracy' is not one of delivered_accuracy"),
        ("evaluate --fail-under slot_f1=90", "needs a fraction from 0 to 1"),
        ("evaluate --fail-under slot_f1=nan", "needs a fraction from 0 to 1"),
        ("evaluate --fail-under slot_f1", "needs a fraction from 0 to 1"),
        ("evaluate --folds 1", "'1' is not a whole number from 2 up"),
        ("evaluate --folds --baseline old.tar.gz", "Leave out --baseline"),
        ("evaluate --folds --config missing.yml", "--config missing.yml: no such file"),
        ("evaluate --config config.yml", "go with --folds"),
        ("evaluate --model . --baseline missing", "--baseline missing: no such file"),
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


def test_an_error_sends_no_control_character_to_the_terminal(capsys):
    main(["evaluate", "--model", "\x1b[2Jgone\u202e"])
    assert "\\x1b[2Jgone\\u202e: no such file" in capsys.readouterr().err


def test_a_bot_without_tests_is_told_of_folds(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    assert main(["evaluate", "--model", "."]) == 2
    assert "--folds 5" in capsys.readouterr().err
