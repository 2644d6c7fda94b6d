"""Writes a benchmark's table into its place in a docs page."""

from collections.abc import Iterable, Sequence
from statistics import mean

from benchmarks.runs import ROOT, Figures

NOTHING = "\N{EN DASH}"


def percent(runs: Sequence[Figures], name: str, digits: int = 1) -> str:
    """The mean of a fraction over the runs, if they have it."""
    values = [run[name] for run in runs if run.get(name) is not None]
    return f"{100 * mean(values):.{digits}f}" if values else NOTHING


def publish(page: str, name: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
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
