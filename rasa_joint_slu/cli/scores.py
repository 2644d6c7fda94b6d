"""What `evaluate` prints, from the figures of `metrics.json`."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from rich import box
from rich.table import Table

from rasa_joint_slu.cli.printable import printable
from rasa_joint_slu.evaluation.metric_names import METRICS
from rasa_joint_slu.evaluation.metrics import percent

MOST_CHANGES_SHOWN = 20


def table(models: Sequence[Mapping[str, Any]]) -> Table:
    table = Table("", box=box.SIMPLE_HEAD)
    for model in models:
        table.add_column(printable(model["name"]), justify="right", overflow="fold")
    for name, metric in METRICS.items():
        if models[0][name] is None:
            continue
        table.add_row(metric.title, *(percent(model[name]) for model in models))
        if name in ("intent_accuracy", "domain_error") and models[0]["history"]:
            alone = (percent(model["history"]["none"][name]) for model in models)
            table.add_row("  stories without history", *alone, style="dim")
    thresholds = (f"{model['fallback']['recommended_threshold']:.2f}" for model in models)
    table.add_row("Best fallback threshold", *thresholds)
    return table


def overlap(data: Mapping[str, Any]) -> str:
    seen, total = data["messages_in_training_data"], data["messages"]
    if seen is None:
        return f"Test messages: {total:,}. Add --data to see how many are also training examples."
    return f"{seen:,} of {total:,} test messages ({seen / total:.0%}) are also training examples."


def changes(baseline: Mapping[str, Any]) -> Iterator[str]:
    for found in baseline["comparisons"]:
        verdict = "worse beyond noise" if found["worse"] else "not worse beyond noise"
        measure = found["measure"].capitalize()
        yield f"{measure}, against {baseline['name']}: {verdict} ({tally(found)})"
        for kind in ("broke", "mended"):
            for one in found[kind][:MOST_CHANGES_SHOWN]:
                yield f'  {kind:<6}  "{one["text"]}": {one["baseline"]} -> {one["model"]}'
            if more := len(found[kind][MOST_CHANGES_SHOWN:]):
                yield f"  {kind:<6}  and {more:,} more, in the report"


def tally(comparison: Mapping[str, Any]) -> str:
    broke, mended = len(comparison["broke"]), len(comparison["mended"])
    return f"{broke:,} broke, {mended:,} mended, p = {comparison['p_value']:.2g}"
