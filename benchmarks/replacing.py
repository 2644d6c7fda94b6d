"""Cross-validates real bots with DIET and with the tagger in its place, by `rasa test nlu`.

python -m benchmarks.replacing BOTS_FOLDER
"""

import argparse
import json
from functools import partial
from pathlib import Path

from benchmarks import pipelines
from benchmarks.pipelines import Pipeline
from benchmarks.runs import RASA, RUNS, Figures, remembered, timed, write_config
from benchmarks.tables import percent, publish

FOLDS = 3


def cross_validate(bot: Path, pipeline: Pipeline, folder: Path) -> Figures:
    write_config(folder, pipeline)
    command = [*RASA, "test", "nlu", "--nlu", bot / "data", "--domain", bot / "domain.yml"]
    options = ["--config", "config.yml", "--cross-validation", "--folds", str(FOLDS), "--no-plot"]
    timed([*command, *options], folder)
    return {
        "intents" if path.name == "intent_report.json" else "entities": (
            json.loads(path.read_text())["weighted avg"]["f1-score"]
        )
        for path in folder.glob("results/*_report.json")
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bots", type=Path, help="a folder of Rasa projects")
    diet = pipelines.diet()
    tagger = [pipelines.tagger()[0] if one["name"] == "DIETClassifier" else one for one in diet]
    rows = []
    for bot in sorted(
        path.parent for path in parser.parse_args().bots.resolve().glob("*/domain.yml")
    ):
        for name, pipeline in (("tagger", tagger), ("diet", diet)):
            folder = RUNS / "replacing" / bot.name / name
            figures = remembered(folder / "f1.json", partial(cross_validate, bot, pipeline, folder))
            rows.append(
                [
                    f"`{bot.name}`",
                    name,
                    percent([figures], "intents"),
                    percent([figures], "entities"),
                ]
            )
    publish("benchmarks", "replacing", ["Bot", "Pipeline", "Intent F1", "Entity F1"], rows)


if __name__ == "__main__":
    main()
