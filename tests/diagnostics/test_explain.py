import re
from pathlib import Path

import pytest

from rasa_joint_slu.cli.main import main
from rasa_joint_slu.diagnostics.account import account
from rasa_joint_slu.diagnostics.explanation import explain
from rasa_joint_slu.diagnostics.sources import read_sources
from rasa_joint_slu.errors import JointSluError


@pytest.fixture(scope="module")
def told(model, example_bot):
    sources = read_sources([example_bot / "data"]).examples
    return lambda *message: "\n".join(account(explain(model, *message), sources))


@pytest.mark.parametrize(
    ("text", "earlier"),
    [
        ("what about Friday", ["am I free tomorrow"]),
        ("the zoo", ["I need a taxi"]),
        ("hello, when does the zoo open and will it rain tomorrow", ["hi"]),
    ],
)
def test_the_figures_add_up_to_the_parse(model, text, earlier):
    found = explain(model, text, earlier)
    shares = found.tagger.ensemble.calibration.probabilities(sum(found.terms().values()))
    tagged, last = found.steps[0].ranking, found.steps[-1].ranking
    assert found.tagger.labels.intents.ranking(shares, len(tagged)) == pytest.approx(tagged, 1e-3)
    assert last == {one["name"]: one["confidence"] for one in found.parse["intent_ranking"]}


def test_the_printed_rows_add_up_and_give_the_confidences(told):
    lines = told("what about Friday", ["am I free tomorrow"])
    rows = re.findall(r"((?: +[+-]\d+\.\d\d)+) +(\d\.\d{3})$", lines, re.M)
    scored = [([float(one) for one in terms.split()], float(sure)) for terms, sure in rows]
    for (*terms, total), _ in scored:
        assert sum(terms) == pytest.approx(total, abs=0.03)
    assert f"which is calibrated to {scored[0][1]:.3f}." in lines
    assert len(scored) == 4
    assert " prior " in lines


def test_it_names_the_words_the_values_and_the_examples_that_count(told):
    lines = told("is there any forecast for NYC")
    assert re.search(r"For ask_weather: (forecast|NYC) \+", lines)
    assert re.search(r'"NYC": city .*listed in a lookup or as a synonym.*value is New York', lines)
    file, line, text = re.search(r"\d\.\d\d (\S+):(\d+): ask_weather: (\w+ \w+)", lines).groups()
    assert text in Path(file).read_text().splitlines()[int(line) - 1]


def test_it_says_which_question_an_answer_follows(told):
    lines = told("the zoo", ["I need a taxi"])
    assert "bot:  Where should the taxi pick you up?" in lines
    assert "taxi_form asks for it as pickup" in lines


def test_it_says_what_caused_a_fallback(told):
    lines = told("purple monkey dishwasher")
    assert re.search(r"has 0\.[0-4]\d\d, below the `threshold` of 0.5", lines)
    assert re.search("Not seen in training: .*dishwasher", lines)


def test_a_text_without_words_is_refused(model):
    with pytest.raises(JointSluError, match="no words"):
        explain(model, " ")


def test_the_documented_command_prints_its_sections(
    documented, example_bot, example_model, monkeypatch, capsys
):
    monkeypatch.chdir(example_bot)
    [(arguments, output)] = documented("explain.md")
    assert main([*arguments, "--after", "\x1b[2Jam I free today"]) == 0
    shown = capsys.readouterr().out
    # A later component is shown only where it changes the figures.
    sections = set(re.findall(r"^[A-Z][a-z' ]+$", output, re.M)) - {"After the tagger"}
    assert {"Words"} < sections <= set(shown.splitlines())
    assert "\\x1b[2Jam I free today" in shown
