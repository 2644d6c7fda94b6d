"""Accuracy on public corpora, and on conversations by what context is learnt from."""

from collections.abc import Iterator, Mapping
from functools import partial

from benchmarks import pipelines, stock
from benchmarks.bots import Stories, scored
from benchmarks.runs import Figures, parser_for, side_by_side
from benchmarks.tables import DEFAULT, NOTHING, PRETRAINED, cell, publish, title_of

FRAMES = ("intent_accuracy", "slot_f1", "frame_accuracy")
SCOPE = ("intent_accuracy", "oos_auroc")
SHORT_TITLES = dict(zip((*FRAMES, "oos_auroc"), ("intent", "slots", "frame", "AUROC"), strict=True))
CORPORA = {
    "restaurants8k": ("slot_f1",),
    "xsid-de": FRAMES,
    "hint3-sofmattress": SCOPE,
    "hwu64-10shot": FRAMES,
    "clinc150-10shot": SCOPE,
    "atis": FRAMES,
    "hwu64": FRAMES,
    "snips": FRAMES,
}
OURS = {"default": pipelines.tagger(), "pretrained": pipelines.tagger(pretrained=True)}
# The encoder is for small bots, and would take most of the time on these.
LARGE = ("atis", "hwu64", "snips")

CONVERSATIONS = "sgd"
CONTEXT_SCORES = ("domain_error", "domain_error_at_switch", "intent_accuracy", "frame_accuracy")
CONTEXTS = {
    "All stories, with text": (pipelines.both(), Stories()),
    "All stories, without text": (pipelines.both(), Stories(with_text=False)),
    "20 stories, without text": (pipelines.both(), Stories(20, with_text=False)),
    "Domain labels alone": (pipelines.both(), Stories(0)),
}

Results = Mapping[tuple[str, str], Figures]


def corpus_rows(results: Results) -> Iterator[list[str]]:
    kept = stock.kept()
    for corpus, names in CORPORA.items():
        runs = [kept.get(f"{corpus}/{pipeline}") for pipeline in stock.PIPELINES]
        runs += [results.get((corpus, pipeline)) for pipeline in OURS]
        cells = (" / ".join(cell(run, name) for name in names) if run else NOTHING for run in runs)
        yield [f"`{corpus}`", " / ".join(SHORT_TITLES[name] for name in names), *cells]


def context_rows(results: Results) -> list[list[str]]:
    runs = {title: results[CONVERSATIONS, title] for title in CONTEXTS}
    runs["Nothing: linear-crf"] = stock.kept()[f"{CONVERSATIONS}/linear-crf"]
    return [[title, *(cell(run, name) for name in CONTEXT_SCORES)] for title, run in runs.items()]


def main() -> None:
    corpora = parser_for(__doc__).parse_args().corpora
    jobs = {
        (corpus, name): partial(scored, corpora / corpus, pipeline)
        for corpus in CORPORA
        for name, pipeline in OURS.items()
        if name == "default" or corpus not in LARGE
    } | {
        (CONVERSATIONS, title): partial(scored, corpora / CONVERSATIONS, *setup)
        for title, setup in CONTEXTS.items()
    }
    results = side_by_side("accuracy", jobs)
    header = ["Corpus", "Scores", "linear-crf", "DIET", DEFAULT, PRETRAINED]
    publish("accuracy", header, corpus_rows(results))
    header = ["Context learnt from", *map(title_of, CONTEXT_SCORES)]
    publish("context", header, context_rows(results))


if __name__ == "__main__":
    main()
