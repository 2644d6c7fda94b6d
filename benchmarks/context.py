"""What context gains on a corpus of conversations, by what the bot has to learn it from.

python -m benchmarks.context CORPUS_FOLDER
"""

import argparse
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks import pipelines
from benchmarks.pipelines import Pipeline
from benchmarks.runs import RUNS, nlu_only, score, train
from benchmarks.tables import percent, publish

SCORES = {
    "Domain error": "domain_error",
    "At a switch": "domain_error_at_switch",
    "Intent accuracy": "intent_accuracy",
    "Frame accuracy": "frame_accuracy",
}
STORIES = {
    "all stories, with text": "bot/data/stories.yml",
    "all stories, without text": "stories_without_text.yml",
    "20 stories, without text": "stories_20.yml",
    "domain labels alone": None,
}
ALL, NONE = "all stories, with text", "nothing"
ROWS: list[tuple[str, Pipeline, str]] = [
    *(("tagger+classifier", pipelines.both(), source) for source in STORIES),
    ("tagger+classifier+encoder", [*pipelines.SENTENCE_ENCODER, *pipelines.both()], ALL),
    ("logistic+classifier", [*pipelines.LOGISTIC, *pipelines.classifier()], ALL),
    ("logistic", pipelines.LOGISTIC, NONE),
]


def measure(corpus: Path, name: str, pipeline: Pipeline, source: str) -> list[str]:
    stories, arguments = STORIES.get(source), nlu_only(corpus)
    if stories:
        data = ["--data", corpus / "bot/data/nlu.yml", corpus / stories]
        arguments = [*data, "--domain", corpus / "bot/domain.yml", "--augmentation", "0"]
    folder = RUNS / corpus.name / f"{name}-{Path(stories or 'nlu').stem}"
    train(folder, pipeline, arguments)
    figures = score(folder, corpus / "test.jsonl")
    return [name, source, *(percent([figures], key) for key in SCORES.values())]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    corpus = parser.parse_args().corpus.resolve()
    with ThreadPoolExecutor(2) as pool:  # No time is reported, so the runs may share the machine.
        rows = list(pool.map(lambda row: measure(corpus, *row), ROWS))
    publish("benchmarks", "context", ["Pipeline", "Context learnt from", *SCORES], rows)


if __name__ == "__main__":
    main()
