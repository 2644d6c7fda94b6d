"""Writes a benchmark's table into its place in a docs page."""

from collections.abc import Iterable, Sequence
from statistics import mean

from benchmarks.runs import ROOT, Figures

NOTHING = "\N{EN DASH}"
DEFAULT, PRETRAINED = "Default", "`pretrained: true`"
SCORES = {
    "intent_accuracy": "Intent accuracy",
    "intents_f1": "F1 of `intents`",
    "slot_f1": "Slot F1",
    "frame_accuracy": "Frame accuracy",
    "domain_error": "Domain error",
    "domain_error_at_switch": "Domain error at a switch",
    "calibration_error": "Calibration error",
    "oos_auroc": "Out-of-scope AUROC",
}
COSTS = {
    "train_s": ("Training (s)", 1),
    "p50_ms": ("A parse, median (ms)", 2),
    "first_answer_s": ("First answer (s)", 2),
    "train_gb": ("Peak memory in training (GB)", 2),
    "serve_gb": ("Peak memory in serving (GB)", 2),
    "model_mb": ("Model (MB)", 1),
}


def percent(runs: Sequence[Figures], name: str, digits: int = 1) -> str:
    """The mean of a fraction over the runs, if they have it."""
    values = [run[name] for run in runs if run.get(name) is not None]
    return f"{100 * mean(values):.{digits}f}" if values else NOTHING


def title_of(name: str) -> str:
    return SCORES.get(name) or COSTS[name][0]


def cell(figures: Figures, name: str) -> str:
    return f"{figures[name]:.{COSTS[name][1]}f}" if name in COSTS else percent([figures], name)


def publish(
    name: str, header: Sequence[str], rows: Iterable[Sequence[object]], page: str = "benchmarks"
) -> None:
    """Replace what stands between `<!-- name -->` and `<!-- /name -->` in `docs/page.md`."""
    lines = [header, ["---"] * len(header), *rows]
    table = "".join(f"| {' | '.join(map(str, line))} |\n" for line in lines)
    print(f"\n{table}")
    path = ROOT / "docs" / f"{page}.md"
    before, opening, rest = path.read_text("utf-8").partition(f"<!-- {name} -->")
    _, closing, after = rest.partition(f"<!-- /{name} -->")
    if not closing:
        raise SystemExit(f"{path} has no place for the table '{name}'.")
    path.write_text(f"{before}{opening}\n{table}{closing}{after}", "utf-8")
