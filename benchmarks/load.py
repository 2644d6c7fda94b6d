"""The example bot under load: many conversations at once, many parses, many model swaps.

python -m benchmarks.load
"""

import asyncio
import gc
import logging
import os
import random
import subprocess
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import structlog
import yaml

from benchmarks import pipelines
from benchmarks.conversations import conversation
from benchmarks.runs import ENVIRONMENT, ROOT, RUNS, Figures, remembered, train
from benchmarks.server import Server
from benchmarks.tables import publish

BOT = ROOT / "example_bot"
FOLDER = RUNS / "load"
CONVERSATIONS = 200
TURNS = 4
CLIENTS = 8
PARSES = 100_000
SWAPS = 20
# How fast DIET answers does not depend on how long it was trained.
DIET_EPOCHS = 15


def trained(name: str, pipeline: pipelines.Pipeline) -> Path:
    train(FOLDER / name, pipeline, ["--domain", BOT / "domain.yml", "--data", BOT / "data"])
    return FOLDER / name / "model.tar.gz"


def resident_mb(pid: int) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024


def play(
    server: Server, name: str, scripts: list[list[str]], interleaved: bool
) -> tuple[Figures, list[object]]:
    """Time the conversations, and return each one's replies and parses. An error stops the run."""
    replies: list[list[list[str]]] = [[] for _ in scripts]
    seconds: list[float] = []

    def take_turn(number: int) -> None:
        text = scripts[number][len(replies[number])]
        sent = time.perf_counter()
        replies[number].append(server.say(f"{name}-{number}", text))
        seconds.append(time.perf_counter() - sent)

    numbers = range(len(scripts))
    started = time.perf_counter()
    if interleaved:
        with ThreadPoolExecutor(CLIENTS) as pool:
            for _ in range(TURNS):
                list(pool.map(take_turn, numbers))
    else:
        for number in numbers:
            for _ in range(TURNS):
                take_turn(number)
    figures = {
        "per_second": len(seconds) / (time.perf_counter() - started),
        "p99_ms": 1000 * float(np.percentile(seconds, 99)),
    }
    return figures, [(replies[n], server.parses(f"{name}-{n}")) for n in numbers]


def rest_channel(model: Path, conversations: int) -> Figures:
    scripts = [conversation(seed) for seed in range(conversations)]
    with Server(model, model.parent) as server:
        play(server.ready(), "warm-up", scripts[:5], interleaved=False)
        alone, expected = play(server, "alone", scripts, interleaved=False)
        together, found = play(server, "together", scripts, interleaved=True)
    same = sum(first == second for first, second in zip(expected, found, strict=True))
    return {"alone": alone, "together": together, "same": same}


def varied_texts(count: int) -> Iterator[str]:
    """Mostly short messages, with a tail up to 300 words. Each has a word never seen before."""
    draw = random.Random(0)
    words = [word for seed in range(20) for turn in conversation(seed) for word in turn.split()]
    for number in range(count):
        length = min(300, int(2 * draw.paretovariate(1.2)))
        yield " ".join([*draw.choices(words, k=length - 1), f"w{number}"])


def many_parses(model: Path, parses: int) -> Figures:
    """Parse in this process, where HTTP adds no time and TensorFlow's graphs can be counted."""
    os.environ.update(ENVIRONMENT)
    import tensorflow as tf
    from rasa.core.agent import Agent

    # Unconfigured, structlog prints every parse.
    structlog.configure(wrapper_class=structlog.make_filtering_bound_logger(logging.WARNING))
    agent = Agent.load(model)

    def graph_operations() -> int:
        gc.collect()
        graphs = [item for item in gc.get_objects() if issubclass(type(item), tf.Graph)]
        return sum(len(graph.get_operations()) for graph in graphs)

    def parse(text: str) -> object:
        return asyncio.run(agent.parse_message(text))

    async def sample_memory() -> list[float]:
        samples = []
        for number, text in enumerate(varied_texts(parses), start=1):
            await agent.parse_message(text)
            if number % (parses // 10) == 0:
                samples.append(resident_mb(os.getpid()))
        return samples

    parse("hello")
    before = graph_operations()
    megabytes = asyncio.run(sample_memory())
    traced = graph_operations() - before

    texts = list(varied_texts(parses // 100))
    with ThreadPoolExecutor(CLIENTS) as pool:
        threaded = list(pool.map(parse, texts))
    same = sum(parse(text) == found for text, found in zip(texts, threaded, strict=True))
    return {"mb": megabytes, "traced": traced, "threaded": len(texts), "same": same}


def model_swaps(model: Path, swaps: int) -> list[float]:
    """The server's memory after each swap."""
    megabytes = []
    with Server(model, model.parent) as server:
        server.ready()
        for _ in range(swaps):
            server.swap_model(model)
            server.say("swapper", "How is the weather in Houston")
            megabytes.append(resident_mb(server.process.pid))
    return megabytes


def traffic_row(name: str, model: Path) -> list[str]:
    figures = remembered(model.with_name("rest.json"), partial(rest_channel, model, CONVERSATIONS))
    speeds = [
        f"{figures[mode][figure]:.0f}"
        for mode in ("alone", "together")
        for figure in ("per_second", "p99_ms")
    ]
    return [name, *speeds, f"{figures['same']} of {CONVERSATIONS}"]


def endurance_rows(model: Path, diet: Path) -> list[list[str]]:
    swaps, diet_swaps = (
        remembered(one.with_name("swaps.json"), partial(model_swaps, one, SWAPS))
        for one in (model, diet)
    )
    parses = remembered(model.with_name("parses.json"), partial(many_parses, model, PARSES))

    def course(megabytes: list[float]) -> str:
        marks = (0, len(megabytes) // 2 - 1, -1)
        return " / ".join(f"{megabytes[mark]:.0f}" for mark in marks) + " MB"

    return [
        [
            f"Memory after {PARSES // 10:,} / {PARSES // 2:,} / {PARSES:,} parses",
            course(parses["mb"]),
        ],
        ["Operations that TensorFlow traced during those parses", str(parses["traced"])],
        [
            f"Parses from {CLIENTS} threads that equal those from one",
            f"{parses['same']:,} of {parses['threaded']:,}",
        ],
        [f"Server's memory after 1 / {SWAPS // 2} / {SWAPS} model swaps", course(swaps)],
        ["The same with DIET", course(diet_swaps)],
    ]


def main() -> None:
    pipeline = yaml.safe_load((BOT / "config.yml").read_text())["pipeline"]
    fallback = [step for step in pipeline if step["name"] == "FallbackClassifier"]
    joint = trained("joint", pipeline)
    diet = trained("diet", pipelines.diet(DIET_EPOCHS) + fallback)

    header = [
        "Pipeline",
        "One by one: replies a second",
        "p99 (ms)",
        f"Interleaved, {CLIENTS} clients: replies a second",
        "p99 (ms)",
        "Conversations with the same parses and replies",
    ]
    rows = [traffic_row("Both components", joint), traffic_row("DIET", diet)]
    publish("benchmarks", "load", header, rows)
    publish("benchmarks", "endurance", ["Check", "Result"], endurance_rows(joint, diet))


if __name__ == "__main__":
    main()
