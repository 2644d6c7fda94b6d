"""Runs of commands and functions, kept on disk so that a stopped benchmark resumes."""

import json
import os
import subprocess
import sys
import time
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from typing import Any, TypeVar

ROOT = Path(__file__).resolve().parent.parent
RUNS = ROOT / "benchmarks/runs"
RASA = (sys.executable, "-m", "rasa")
ENVIRONMENT = os.environ | {
    "RASA_TELEMETRY_ENABLED": "false",
    "TF_CPP_MIN_LOG_LEVEL": "3",
    "PYTHONPATH": str(ROOT),
}
WORKERS = 2

Figures = dict[str, Any]
Key = TypeVar("Key", bound=tuple[str, ...])


def parser_for(description: str | None) -> ArgumentParser:
    parser = ArgumentParser(description=description)
    parser.add_argument("corpora", type=existing_folder, help="the folder that has the corpora")
    return parser


def existing_folder(argument: str) -> Path:
    if not Path(argument).is_dir():
        raise ArgumentTypeError(f"there is no folder '{argument}'")
    return Path(argument).resolve()


def timed(command: Sequence[str | Path], folder: Path) -> Figures:
    """Run a command to its end, and return the whole process's seconds and peak memory."""
    log = folder / "output.log"
    with log.open("w") as output:
        started = time.perf_counter()
        child = subprocess.Popen(command, cwd=folder, env=ENVIRONMENT, stdout=output, stderr=output)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - started
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode:
        raise SystemExit(f"A run failed; its output is in {log}")
    return {"seconds": seconds, "gb": usage.ru_maxrss / 2**20}


def remembered(path: Path, measure: Callable[[], Any]) -> Any:
    """Return what an earlier run left at `path`, or measure it now and print it."""
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(measure()))
        brief = json.loads(path.read_text(), parse_float=lambda text: round(float(text), 4))
        print(f"{os.path.relpath(path.with_suffix(''), RUNS)}: {brief!s:.1000}", flush=True)
    return json.loads(path.read_text())


def side_by_side(name: str, jobs: Mapping[Key, Callable[[], Any]]) -> dict[Key, Any]:
    """Remembered runs that report no time, and so may share the machine. They start in order."""
    os.environ.update(ENVIRONMENT, TQDM_DISABLE="1")
    # TensorFlow does not survive a fork.
    with ProcessPoolExecutor(WORKERS, get_context("spawn")) as pool:
        futures = {
            key: pool.submit(remembered, RUNS / name / f"{'/'.join(key)}.json", job)
            for key, job in jobs.items()
        }
        try:
            return {key: future.result() for key, future in futures.items()}
        finally:
            pool.shutdown(cancel_futures=True)
