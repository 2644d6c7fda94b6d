"""Run both papers' experiments, and write their tables into docs/papers.md.

Finished runs are kept in benchmarks/runs/papers/. Delete one to measure it again.
"""

import argparse
import os
from importlib import import_module
from pathlib import Path

from benchmarks.papers.study import SEEDS, Study

EXPERIMENTS = ("atis", "hwu64", "sgd")
# Batches of ten are too small to share between threads. -1 is the calling thread.
ENVIRONMENT = {
    "TF_NUM_INTRAOP_THREADS": "1",
    "TF_NUM_INTEROP_THREADS": "-1",
    "TF_CPP_MIN_LOG_LEVEL": "3",
    "TQDM_DISABLE": "1",
}


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.papers", description=__doc__)
    parser.add_argument("corpora", type=Path, help=f"the folder with {', '.join(EXPERIMENTS)}")
    parser.add_argument("--only", choices=EXPERIMENTS, help="one corpus's tables")
    parser.add_argument("--seeds", type=int, default=SEEDS, help="runs of each paper's network")
    arguments = parser.parse_args()
    names = [arguments.only] if arguments.only else EXPERIMENTS
    if arguments.seeds < 1:
        parser.error("--seeds must be at least 1")
    for name in names:
        if not (arguments.corpora / name).is_dir():
            parser.error(f"{arguments.corpora} has no folder '{name}'")

    # TensorFlow reads these as it loads, so the experiments are imported afterwards.
    os.environ.update(ENVIRONMENT)
    for name in names:
        study = Study(arguments.corpora / name, arguments.seeds)
        import_module(f"benchmarks.papers.{name}").report(study)


if __name__ == "__main__":
    main()
