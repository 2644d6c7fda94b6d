"""What the tagger loses on dev splits and user cases when one mechanism is switched off."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from unittest.mock import patch

import yaml

from benchmarks import pipelines
from benchmarks.bots import trained
from benchmarks.cases import passed, read_cases
from benchmarks.runs import Figures, existing_folder, parser_for, side_by_side
from benchmarks.serve import played, read_split
from benchmarks.tables import cell, publish
from rasa_joint_slu.cli.terminal import working
from rasa_joint_slu.models.evidence import Weights
from rasa_joint_slu.settings import DEFAULT_TAGGER, TaggerSettings

ALL_ON, OTHER_SEED = "Nothing", "Nothing, with another seed"


def _without(*names: str) -> TaggerSettings:
    """The names are those of rates of variation, and of kinds of made-up example."""
    made_up = {kind: one for kind, one in DEFAULT_TAGGER.made_up.items() if kind not in names}
    rates = {name: 0 for name in names if name not in DEFAULT_TAGGER.made_up}
    variation = replace(DEFAULT_TAGGER.variation, **rates)
    return replace(DEFAULT_TAGGER, variation=variation, made_up=made_up)


# Each of these is a weight, which is set to 0 in the model that has everything on.
SOURCES = {
    "The network's reading of the words": "network",
    "The linear model": "linear",
    "The counted prior": "prior",
    "Learnt context": "context",
}
# Each of these is trained anew.
SETTINGS = {
    "Fitting the weights to held-out data": replace(DEFAULT_TAGGER, held_out=0),
    "The keyword head": replace(DEFAULT_TAGGER, keywords=0),
    "Hidden words, capitals and matches; added marks": _without(
        "rare_word", "any_word", "typo", "match", "style", "punctuation", "chatter"
    ),
    "Swapped, borrowed and invented values": _without("swap", "borrowed", "invented"),
    "Intents' names and follow-ups": _without("names", "follow-ups"),
    "Phrases of yes, no and courtesy": _without("phrases"),
    "Joined examples": _without("courtesy", "short replies", "two requests", "two values"),
    "Negated requests, questions and values": _without(
        "negated requests", "opposites", "negative questions", "negated values"
    ),
    "Bare answers, quotations, possessives": _without("bare answers", "quotations", "possessives"),
    "Gibberish and asides": _without("noise", "asides"),
}
# By corpus or set of cases, the scores to show.
COLUMNS = {
    "assistant": {"intent_accuracy": "intent", "slot_f1": "slots", "intents_f1": "`intents`"},
    "everyday": {"passed": "cases"},
    "reports": {"passed": "cases"},
}


def measure(folder: Path, row: str) -> dict[str, Figures]:
    """The figures of this row and, for `ALL_ON`, of the rows that need no other training."""
    cases = folder / "cases.jsonl"
    if cases.exists():
        pipeline = yaml.safe_load((folder / "bot/config.yml").read_text())["pipeline"]
        score = partial(passed, cases=read_cases(cases))
    else:
        pipeline = pipelines.tagger()
        score = partial(played, conversations=read_split(folder / "dev.jsonl"))
    if row == OTHER_SEED:
        pipeline[0]["random_seed"] = DEFAULT_TAGGER.schedule.seed + 1

    def shown() -> Figures:
        figures = score(processor)
        return {name: figures[name] for name in COLUMNS[folder.name]}

    # `config.yml` has no option for these settings.
    settings = SETTINGS.get(row, DEFAULT_TAGGER)
    with working(debug=False), patch("rasa_joint_slu.components.tagger.DEFAULT_TAGGER", settings):
        processor = trained(folder, pipeline)
        rows = {row: shown()}
        for title, source in SOURCES.items() if row == ALL_ON else ():
            # A property of the class hides the value that the loaded model holds.
            with patch.object(Weights, source, property(lambda _: 0.0)):
                rows[title] = shown()
    return rows


def table(results: Mapping[tuple[str, str], Figures]) -> Iterator[list[str]]:
    """The scores with everything on, and then each row's difference from them."""
    columns = [(bot, name) for bot, names in COLUMNS.items() for name in names]
    yield [ALL_ON, *(cell(results[bot, ALL_ON], name) for bot, name in columns)]
    for row in (OTHER_SEED, *SOURCES, *SETTINGS):
        changes = (
            f"{100 * (results[bot, row][name] - results[bot, ALL_ON][name]):+.1f}"
            for bot, name in columns
        )
        yield [row, *changes]


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("cases", type=existing_folder, help="the folder that has the user cases")
    arguments = parser.parse_args()
    folders = {
        bot: (arguments.cases if "passed" in names else arguments.corpora) / bot
        for bot, names in COLUMNS.items()
    }
    jobs = {
        (bot, row): partial(measure, folder, row)
        for row in (ALL_ON, OTHER_SEED, *SETTINGS)
        for bot, folder in folders.items()
    }
    results = {
        (bot, row): figures
        for (bot, _), rows in side_by_side("mechanisms", jobs).items()
        for row, figures in rows.items()
    }
    titles = (f"`{bot}`: {title}" for bot, names in COLUMNS.items() for title in names.values())
    publish("mechanisms", ["Switched off", *titles], table(results))


if __name__ == "__main__":
    main()
