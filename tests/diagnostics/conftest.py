import re
import shlex
from pathlib import Path

import pytest

DOCS = Path(__file__).resolve().parents[2] / "docs"


@pytest.fixture(scope="session")
def model(example_model):
    from rasa_joint_slu.evaluation.archives import load_models

    return load_models([example_model])[0]


@pytest.fixture(scope="session")
def documented():
    """The arguments of each command that a docs page shows, and the output under it."""

    def commands(page):
        shown = re.findall(
            r"^\$ rasa-joint-slu (.*)\n((?:[^$`\n].*\n|\n)*)", (DOCS / page).read_text(), re.M
        )
        assert shown
        return [(shlex.split(command), output) for command, output in shown]

    return commands
