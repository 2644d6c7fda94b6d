"""Working bots with one line of Rasa's default pipeline changed, under the real `rasa` command."""

import json
import os
import re
import shutil
import sys
from collections.abc import Callable
from importlib.resources import files
from pathlib import Path
from subprocess import CompletedProcess

import pexpect
import pytest
import yaml

from tests.end_to_end.server import LOOPBACK, free_port

Rasa = Callable[..., CompletedProcess[str]]

# `rasa interactive` has no option for its server's address, and would listen on all of them.
RASA_ON_LOOPBACK = f"""
from sanic import Sanic
from rasa.__main__ import main
run = Sanic.run
Sanic.run = lambda app, host, **options: run(app, "{LOOPBACK}", **options)
main()
"""


def switched(bot: Path, folder: Path, epochs: int = 100) -> Path:
    """A copy of the bot, with the tagger on DIET's line and without the slow policies."""
    for name in ("data", "tests"):
        shutil.copytree(bot / name, folder / name)
    shutil.copyfile(bot / "domain.yml", folder / "domain.yml")
    default = (files("rasa") / "engine/recipes/config_files/default_config.yml").read_text()
    config = yaml.safe_load(default.replace("DIETClassifier", "rasa_joint_slu.JointTagger"))
    for component in config["pipeline"]:
        if "epochs" in component:
            component["epochs"] = 1 if component["name"] == "ResponseSelector" else epochs
    config["policies"] = [one for one in config["policies"] if "epochs" not in one]
    (folder / "config.yml").write_text(yaml.safe_dump(config))
    return folder


def public_bot(shared: Path, name: str, folder: Path) -> Path:
    if not (shared / "bots" / name).is_dir():
        pytest.skip(f"needs Rasa's {name} in {shared / 'bots'}")
    return switched(shared / "bots" / name, folder, epochs=6)


def succeeds(rasa: Rasa, *arguments: str, cwd: Path) -> str:
    run = rasa(*arguments, cwd=cwd)
    output = run.stdout + run.stderr
    assert run.returncode == 0, output
    assert not re.search("Traceback|You have defined training data", output), output
    return output


def terminal(*arguments: str, cwd: Path) -> pexpect.spawn:
    env = os.environ | {"PROMPT_TOOLKIT_NO_CPR": "1", "TERM": "xterm"}
    options = {"encoding": "utf-8", "timeout": 90, "dimensions": (50, 250)}
    return pexpect.spawn(sys.executable, list(arguments), cwd=cwd, env=env, **options)


def f1(bot: Path, report: str) -> float:
    return json.loads((bot / f"results/{report}_report.json").read_text())["weighted avg"][
        "f1-score"
    ]


def test_the_initial_project_trains_and_can_be_taught(rasa: Rasa, tmp_path: Path) -> None:
    bot = switched(Path(str(files("rasa") / "cli/initial_project")), tmp_path)
    assert succeeds(rasa, "train", cwd=bot).count("JointTagger ignores these options") == 1
    options = ["--model", "models", "--skip-visualization", "--port", str(free_port())]
    with terminal("-c", RASA_ON_LOOPBACK, "interactive", *options, cwd=bot) as teacher:
        for prompt, keys in [
            ("Your input", "hello there\r"),
            ("with intent 'greet'", "y"),
            ("wants to run 'utter_greet'", "y"),
            ("wants to run 'action_listen'", "y"),
            ("Your input", "I am so sad\r"),
        ]:
            teacher.expect(prompt)
            teacher.send(keys)
        teacher.expect(r"with intent '(\w+)'")
        assert teacher.match[1] == "mood_unhappy"


def test_the_financial_demo_trains_and_is_tested(rasa: Rasa, shared: Path, tmp_path: Path) -> None:
    bot = public_bot(shared, "financial-demo", tmp_path)
    succeeds(rasa, "train", cwd=bot)
    succeeds(rasa, "test", "--no-plot", cwd=bot)
    assert f1(bot, "intent") > 0.9
    assert f1(bot, "JointTagger") > 0.8
    assert (bot / "results/story_report.json").is_file()


def test_the_helpdesk_trains_and_parses(rasa: Rasa, shared: Path, tmp_path: Path) -> None:
    bot = public_bot(shared, "helpdesk-assistant", tmp_path)
    succeeds(rasa, "train", cwd=bot)
    with terminal("-m", "rasa", "shell", "nlu", cwd=bot) as shell:
        shell.expect("Next message:")
        shell.sendline("open a high priority incident")
        shell.expect(r"(?s)(\{.*\})\s*\S*Next message:")
        parse = json.loads(shell.match[1])
    assert parse["intent"]["name"] == "open_incident"
    assert [(one["entity"], one["value"]) for one in parse["entities"]] == [("priority", "high")]


def test_the_helpdesk_is_cross_validated(rasa: Rasa, shared: Path, tmp_path: Path) -> None:
    bot = public_bot(shared, "helpdesk-assistant", tmp_path)
    succeeds(rasa, "test", "nlu", "--cross-validation", "--folds", "2", "--no-plot", cwd=bot)
    assert f1(bot, "intent") > 0.7
    assert f1(bot, "JointTagger") > 0.6
