"""The manual's YAML trains, its code runs, and its links lead somewhere."""

import asyncio
import re
import shutil
from dataclasses import fields
from pathlib import Path

import pytest
import yaml
from rasa.core.agent import Agent
from rasa.model_training import train_nlu

from rasa_joint_slu.training.languages import Language

ROOT = Path(__file__).resolve().parents[2]
MANUAL = sorted((ROOT / "docs").glob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "example_bot/README.md", *MANUAL]


@pytest.mark.parametrize(
    ("page", "name", "text", "intent"),
    [
        ("joint-tagger.md", "config.yml", "fly to Ljubljana", "book_trip"),
        ("domain-classifier.md", "config.yml", "am I free on Friday", "check_calendar"),
        ("pretrained.md", "config.yml", "will it rain in Orlando", "ask_weather"),
        ("pretrained.md", "config-featurizer.yml", "will it rain in Orlando", "ask_weather"),
        ("faqs.md", "config.yml", "when do you close", "faq"),
        ("from-diet.md", "config.yml", "will it rain in Orlando", "ask_weather"),
        ("../README.md", "config.yml", "will it rain in Orlando", "ask_weather"),
    ],
)
def test_a_pages_pipeline_trains_and_answers(
    documented_files, monkeypatch, page, name, text, intent
):
    folder = documented_files(page)
    if not (folder / "data").exists():
        shutil.copytree(documented_files("domain-classifier.md") / "data", folder / "data")
    config = {"recipe": "default.v1", "assistant_id": "docs", "language": "en"}
    config |= yaml.safe_load((folder / name).read_text())
    for component in config["pipeline"]:
        if component.get("pretrained"):
            component["epochs"] = 3  # Fine-tuning in full takes a minute.
    (folder / "config.yml").write_text(yaml.safe_dump(config))
    monkeypatch.chdir(folder)
    agent = Agent.load(train_nlu("config.yml", "data", "models"))
    assert asyncio.run(agent.parse_message(text))["intent"]["name"] == intent


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_to_a_file_and_a_heading(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for name, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_readme_links_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in MANUAL if f"(docs/{page.name})" not in readme] == []


def test_the_rule_for_two_requests_is_the_example_bots(documented_files):
    shown, real = (
        yaml.safe_load((folder / "data/rules.yml").read_text())["rules"]
        for folder in (documented_files("everyday.md"), ROOT / "example_bot")
    )
    assert shown[0] in real


def test_the_variations_are_printed(documented_code, monkeypatch, capsys):
    monkeypatch.chdir(ROOT / "example_bot")
    documented_code("everyday.md", "variations.py")
    printed = capsys.readouterr().out.splitlines()
    assert "deny: that is not right" in printed
    assert "affirm: yes" not in printed


def test_every_key_of_a_language_file_is_described():
    page = (ROOT / "docs/everyday.md").read_text()
    assert [key.name for key in fields(Language) if f"`{key.name}`" not in page] == []
