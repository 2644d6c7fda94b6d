"""Models that earlier releases trained must load, and answer as they did.

Each `format-N.tar.gz` was trained by `rasa train` on the bot in `bot/`. Never make one anew: a
change that breaks this test needs a new format, with a migration and a fixture of its own.
"""

import asyncio
import json
from pathlib import Path

import pytest
from rasa.core.agent import Agent
from rasa.core.channels import UserMessage
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_joint_slu.models.storage import FORMAT

HERE = Path(__file__).parent


def rounded(value):
    """Other processors differ in the last digits."""
    if isinstance(value, dict):
        return {key: rounded(item) for key, item in value.items()}
    if isinstance(value, list):
        return [rounded(item) for item in value]
    return pytest.approx(value, abs=1e-3) if isinstance(value, float) else value


def labels(value):
    """A migrated model weighs its parts anew: its best labels stay, and its confidences shift."""
    if isinstance(value, dict):
        return {key: labels(item) for key, item in value.items() if not key.endswith("ranking")}
    if isinstance(value, list):
        return [labels(item) for item in value]
    return pytest.approx(value, abs=0.15) if isinstance(value, float) else value


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_a_stored_model_goes_on_with_stored_conversations(version):
    processor = Agent.load(HERE / f"format-{version}.tar.gz").processor
    expected = rounded if version == FORMAT else labels
    for case in json.loads((HERE / f"format-{version}.json").read_text("utf-8")):
        tracker = DialogueStateTracker.from_dict("user", case["events"], processor.domain.slots)
        parse = asyncio.run(processor.parse_message(UserMessage(case["text"]), tracker))
        wanted = expected(case["parse"])
        assert {key: parse[key] for key in wanted} == wanted
