"""Measure a stock pipeline's accuracy on a corpus, and renew its figures in stock.json."""

import json
from pathlib import Path

from benchmarks import pipelines
from benchmarks.bots import scored
from benchmarks.runs import Figures, parser_for

KEPT = Path(__file__).with_suffix(".json")
PIPELINES = {"linear-crf": pipelines.LINEAR_CRF, "diet": pipelines.DIET}


def kept() -> dict[str, Figures]:
    """By `corpus/pipeline`. They do not depend on our code, and take an hour to measure."""
    figures: dict[str, Figures] = json.loads(KEPT.read_text())
    return figures


def keep(figures: dict[str, Figures]) -> None:
    lines = (f'  "{name}": {json.dumps(figures[name])}' for name in sorted(figures))
    KEPT.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def main() -> None:
    parser = parser_for(__doc__)
    parser.add_argument("corpus", help="one that stock.json lacks is measured and only printed")
    parser.add_argument("pipeline", choices=PIPELINES)
    arguments = parser.parse_args()
    measured = scored(arguments.corpora / arguments.corpus, PIPELINES[arguments.pipeline])
    figures = {name: round(value, 4) for name, value in measured.items()}
    name = f"{arguments.corpus}/{arguments.pipeline}"
    print(f"{name}: {figures}")
    if any(one.startswith(f"{arguments.corpus}/") for one in kept()):
        keep(kept() | {name: figures})


if __name__ == "__main__":
    main()
