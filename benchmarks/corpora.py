"""Our pipelines beside the stock ones on every corpus: accuracy, training cost and latency.

python -m benchmarks.corpora CORPORA_FOLDER
"""

import argparse
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks import pipelines
from benchmarks.corpus import read_dialogues
from benchmarks.pipelines import Pipeline
from benchmarks.runs import RUNS, Figures, nlu_only, score, train
from benchmarks.tables import NOTHING, percent, publish

MORE_SEEDS = (2, 3)
# On more examples than this DIET takes hours, and the seed matters little.
SMALL = 2000
TIMED_EPOCHS = 1
SCORES = {
    "Intent accuracy": "intent_accuracy",
    "Slot F1": "slot_f1",
    "Frame accuracy": "frame_accuracy",
    "Calibration error": "calibration_error",
    "Out-of-scope AUROC": "oos_auroc",
}
COSTS = {
    "Training (s)": ("seconds", 1),
    "Peak memory (GB)": ("gb", 2),
    "Model (MB)": ("mb", 1),
    "First answer (s)": ("first_answer_s", 2),
    "p50 (ms)": ("p50_ms", 2),
    "p99 (ms)": ("p99_ms", 2),
}

Results = Mapping[str, Mapping[str, Sequence[Figures]]]
"""By corpus and pipeline, the runs. The first one was timed."""


def ours(seed: int) -> dict[str, Pipeline]:
    tagger = pipelines.tagger(random_seed=seed)
    return {"tagger": tagger, "tagger+encoder": [*pipelines.SENTENCE_ENCODER, *tagger]}


def run(corpus: Path, name: str, pipeline: Pipeline) -> Figures:
    folder = RUNS / corpus.name / name
    return train(folder, pipeline, nlu_only(corpus)) | score(folder, corpus / "test.jsonl")


def timed_runs(corpus: Path) -> dict[str, list[Figures]]:
    examples = read_dialogues(corpus / "train.jsonl")
    chosen = ours(1)
    if len(examples) <= SMALL:
        if examples[0][0].get("domain"):
            chosen["tagger+classifier"] = pipelines.both()
        chosen["diet"] = pipelines.diet()
    chosen |= {"linear-crf": pipelines.LINEAR_CRF, "floor": pipelines.FLOOR}
    return {name: [run(corpus, name, pipeline)] for name, pipeline in chosen.items()}


def other_seeds(corpus: Path, name: str) -> list[Figures]:
    """These count for accuracy alone, so they may share the machine."""
    with ThreadPoolExecutor() as pool:
        return list(pool.map(lambda s: run(corpus, f"{name}-{s}", ours(s)[name]), MORE_SEEDS))


def diet_epochs(corpus: Path) -> list[str]:
    """DIET's batches grow from 64 over its epochs, so a short run must be held at that size."""
    pipeline = pipelines.diet(TIMED_EPOCHS, batch_size=64)
    figures = train(RUNS / corpus.name / "diet-epochs", pipeline, nlu_only(corpus))
    return [f"`{corpus.name}`", f"diet, {TIMED_EPOCHS} of 100 epochs", *_costs(figures)]


def _costs(figures: Figures) -> list[str]:
    return [
        f"{figures[name]:.{digits}f}" if name in figures else NOTHING
        for name, digits in COSTS.values()
    ]


def _ratios(results: Results) -> Iterator[list[str]]:
    """How many times as much the stock pipeline takes."""
    for corpus, runs in results.items():
        for own in ("tagger", "tagger+classifier"):
            for stock in ("diet", "linear-crf", "floor") if own == "tagger" else ("diet",):
                if own in runs and stock in runs:
                    ratios = (runs[stock][0][key] / runs[own][0][key] for key, _ in COSTS.values())
                    yield [f"`{corpus}`", f"{stock} / {own}", *(f"{r:.3g}" for r in ratios)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="folders with train.jsonl, test.jsonl and bot/")
    found = sorted(parser.parse_args().corpora.resolve().glob("*/train.jsonl"))
    # Corpora of conversations have a benchmark of their own.
    sizes = {
        path.parent: len(rows) for path in found if len((rows := read_dialogues(path))[0]) == 1
    }
    results = {corpus.name: timed_runs(corpus) for corpus in sizes}
    for corpus in (corpus for corpus, size in sizes.items() if size <= SMALL):
        for name in ours(1):
            results[corpus.name][name] += other_seeds(corpus, name)

    rows = [(f"`{c}`", name, runs) for c, found in results.items() for name, runs in found.items()]
    scores = [
        [corpus, name, *(percent(runs, key) for key in SCORES.values())]
        for corpus, name, runs in rows
        if name not in ("floor", "tagger+classifier")
    ]
    costs = [[corpus, name, *_costs(runs[0])] for corpus, name, runs in rows]
    if large := [corpus for corpus, size in sizes.items() if size > SMALL]:
        costs.append(diet_epochs(min(large, key=sizes.__getitem__)))
    publish("benchmarks", "accuracy", ["Corpus", "Pipeline", *SCORES], scores)
    publish("benchmarks", "costs", ["Corpus", "Pipeline", *COSTS], costs)
    measures = [title.partition(" (")[0] for title in COSTS]
    publish("benchmarks", "ratios", ["Corpus", "Ratio", *measures], _ratios(results))


if __name__ == "__main__":
    main()
