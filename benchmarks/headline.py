"""Both components beside DIET, on a bot as people write one: accuracy and cost, in one run."""

from collections.abc import Iterator, Mapping

from benchmarks import pipelines
from benchmarks.runs import Figures, parser_for
from benchmarks.tables import COSTS, DEFAULT, NOTHING, PRETRAINED, cell, publish, title_of
from benchmarks.timing import Entrant, race

TRAININGS, SCORINGS = 3, 5
SCORES = ("intent_accuracy", "intents_f1", "slot_f1", "domain_error", "calibration_error")
OURS = ("default", "pretrained")


def rows(results: Mapping[str, Figures]) -> Iterator[list[str]]:
    floor, diet, ours = results["floor"], results["diet"], [results[name] for name in OURS]
    for name in SCORES:
        # DIET reports no domain, and a shared intent does not tell one.
        stock = NOTHING if name == "domain_error" else cell(diet, name)
        yield [title_of(name), NOTHING, stock, *(cell(one, name) for one in ours)]
    for name in COSTS:
        leads = (f"{cell(one, name)} ({diet[name] / one[name]:.1f}×)" for one in ours)
        yield [title_of(name), cell(floor, name), cell(diet, name), *leads]
    multiples = (f"{one['train_s'] / floor['train_s']:.1f}" for one in (floor, diet, *ours))
    yield ["Training, in times the floor's", *multiples]


def main() -> None:
    corpus = parser_for(__doc__).parse_args().corpora / "assistant"
    data = corpus / "bot", corpus / "test.jsonl"
    entrants = {
        "default": Entrant(pipelines.both(), *data, TRAININGS),
        "pretrained": Entrant(pipelines.both(pretrained=True), *data),
        "floor": Entrant(pipelines.FLOOR, *data, TRAININGS),
        "diet": Entrant(pipelines.DIET, *data),
    }
    results = race("headline", entrants, SCORINGS)
    publish("headline", ["", "Floor", "DIET", DEFAULT, PRETRAINED], rows(results))


if __name__ == "__main__":
    main()
