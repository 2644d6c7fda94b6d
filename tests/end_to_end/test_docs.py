"""The manual's YAML trains, and its links lead somewhere."""

import asyncio
import re
import shutil
from pathlib import Path

import pytest
import yaml
from rasa.core.agent import Agent
from rasa.model_training import train_nlu

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize(
    ("page", "text", "intent"),
    [
        ("joint-tagger.md", "fly to Ljubljana", "book_trip"),
        ("domain-classifier.md", "am I free on Friday", "check_calendar"),
        ("sentence-encoder.md", "will it rain in Orlando", "ask_weather"),
        ("from-diet.md", "will it rain in Orlando", "ask_weather"),
        ("../README.md", "will it rain in Orlando", "ask_weather"),
    ],
)
def test_a_pages_pipeline_trains_and_answers(documented_files, monkeypatch, page, text, intent):
    folder = documented_files(page)
    if not (folder / "data").exists():
        shutil.copytree(documented_files("domain-classifier.md") / "data", folder / "data")
    config = {"recipe": "default.v1", "assistant_id": "docs", "language": "en"}
    config |= yaml.safe_load((folder / "config.yml").read_text())
    (folder / "config.yml").write_text(yaml.safe_dump(config))
    monkeypatch.chdir(folder)
    agent = Agent.load(train_nlu("config.yml", "data", "models"))
    assert asyncio.run(agent.parse_message(text))["intent"]["name"] == intent


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
