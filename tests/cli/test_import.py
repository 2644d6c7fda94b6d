import re
from pathlib import Path

import pytest

from rasa_joint_slu.cli.main import main

GOOD = "BOS rain in Oslo EOS\tO O O B-city weather/find\n"


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_import_writes_the_file_and_says_what_it_holds(capsys):
    Path("corpus").write_text(GOOD)
    assert main(["import", "corpus", "--out", "data/nlu.yml"]) == 0
    assert [path.name for path in Path("data").iterdir()] == ["nlu.yml"]
    assert "- rain in [Oslo](city)" in Path("data/nlu.yml").read_text()
    assert "examples: 1, intents: 1, domains: 1, entity types: 1" in capsys.readouterr().out


def test_an_existing_file_is_never_overwritten(capsys):
    Path("corpus").write_text(GOOD)
    Path("nlu.yml").write_text("mine")
    assert main(["import", "corpus", "--out", "nlu.yml"]) == 2
    assert "nlu.yml already exists" in capsys.readouterr().err
    assert Path("nlu.yml").read_text() == "mine"
    assert {path.name for path in Path().iterdir()} == {"corpus", "nlu.yml"}


@pytest.mark.parametrize(
    ("content", "arguments", "message"),
    [
        (GOOD + "BOS hi EOS\tO O O greet\n", "corpus --out nlu.yml", "corpus:2: 2 tags for 1 "),
        (GOOD + "BOS [a] EOS\tO B-x play\n", "corpus --out nlu.yml", "corpus:2: Rasa's YAML"),
        (GOOD, "missing --out nlu.yml", "missing does not exist"),
        (GOOD, "corpus --out nlu.txt", "end in .yml, .yaml or .json"),
        (GOOD, "corpus --out corpus/nlu.yml", "corpus is a file, not a folder"),
        (GOOD, "corpus", "required: --out"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_no_file(capsys, content, arguments, message):
    Path("corpus").write_text(content)
    assert main(["import", *arguments.split()]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert message in line
    assert [path.name for path in Path().iterdir()] == ["corpus"]


@pytest.mark.parametrize("layout", [0, 1], ids=["one sentence a line", "columns"])
def test_the_documented_command_turns_each_layout_into_the_documented_file(layout):
    page = (Path(__file__).parents[2] / "docs/import.md").read_text("utf-8")
    command = re.search(r"^\$ rasa-joint-slu (.*)", page, re.MULTILINE)[1].split()
    Path(command[1]).write_text(re.findall(r"```text\n(.*?)```", page, re.DOTALL)[layout])
    assert main(command) == 0
    assert f"```yaml\n{Path(command[-1]).read_text()}```" in page
