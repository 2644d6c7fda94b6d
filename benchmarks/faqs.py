"""The tagger alone beside DIET with ResponseSelector, on a bot of FAQs, in one run."""

from benchmarks import pipelines
from benchmarks.runs import parser_for
from benchmarks.tables import DEFAULT, PRETRAINED, cell, publish, title_of
from benchmarks.timing import Entrant, race

PIPELINES = {
    "default": (DEFAULT, pipelines.tagger()),
    "pretrained": (PRETRAINED, pipelines.tagger(pretrained=True)),
    "diet": ("DIET with `ResponseSelector`", pipelines.DIET_WITH_SELECTOR),
}


def main() -> None:
    corpus = parser_for(__doc__).parse_args().corpora / "clinc-faq"
    entrants = {
        name: Entrant(pipeline, corpus / "bot", corpus / "test.jsonl")
        for name, (_, pipeline) in PIPELINES.items()
    }
    results = race("faqs", entrants, scorings=1)
    rows = [
        [
            PIPELINES[name][0],
            cell(figures, "intent_accuracy"),
            cell(figures, "train_s"),
            f"{results['diet']['train_s'] / figures['train_s']:.1f}",
        ]
        for name, figures in results.items()
    ]
    header = ["Pipeline", "Answers right", title_of("train_s"), "Times as fast as DIET"]
    publish("faqs", header, rows)


if __name__ == "__main__":
    main()
