"""A tiny corpus of conversations, in which only the history tells a follow-up's domain."""

import json
from itertools import permutations
from pathlib import Path

import pytest

from benchmarks.corpus import Dialogue, Row, read_dialogues

OPENINGS = {"weather": "will it rain in", "hotels": "find a room in", "taxi": "get a cab in"}
CITIES = ("Oslo", "Lima", "Rome")


def _row(words: str, city: str, domain: str) -> Row:
    start = len(words) + 1
    return {
        "text": f"{words} {city}",
        "intent": f"{domain}_ask",
        "domain": domain,
        "entities": [{"start": start, "end": start + len(city), "entity": "city"}],
    }


def _read(folder: Path, rows: list[Row]) -> list[Dialogue]:
    path = folder / "split.jsonl"
    path.write_text("".join(json.dumps(row) + "\n" for row in rows))
    return read_dialogues(path)


@pytest.fixture(scope="session")
def messages(tmp_path_factory: pytest.TempPathFactory) -> list[Dialogue]:
    rows = [_row(words, city, domain) for domain, words in OPENINGS.items() for city in CITIES]
    return _read(tmp_path_factory.mktemp("messages"), rows)


@pytest.fixture(scope="session")
def dialogues(tmp_path_factory: pytest.TempPathFactory) -> list[Dialogue]:
    """Two domains each. Some end early, so that a batch of them needs padding."""
    rows = []
    for domains in permutations(OPENINGS, 2):
        for city, length in zip(CITIES, (4, 3, 4), strict=True):
            turns = [
                _row(words, city, domain)
                for domain in domains
                for words in (OPENINGS[domain], "how about")
            ]
            for number, row in enumerate(turns[:length]):
                bot = {"action": "utter_done", "text": "Done."} if number else None
                rows.append({**row, "conversation": f"{domains} {city}", "bot": bot})
    return _read(tmp_path_factory.mktemp("dialogues"), rows)
