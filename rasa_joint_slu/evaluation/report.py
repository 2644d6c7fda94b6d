"""Render the results as one HTML page that needs no other file and runs no script."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from rasa_joint_slu.evaluation import transcripts
from rasa_joint_slu.evaluation.metric_names import METRICS
from rasa_joint_slu.evaluation.metrics import percent
from rasa_joint_slu.evaluation.replay import History
from rasa_joint_slu.evaluation.results import Result
from rasa_joint_slu.evaluation.suite import Suite

# With more labels than this, a confusion matrix shows only the most confused ones.
LARGEST_MATRIX = 20


def render(figures: Mapping[str, Any], results: Sequence[Result], suite: Suite) -> str:
    environment = Environment(
        loader=PackageLoader("rasa_joint_slu.evaluation"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"percent": percent, "counted": _counted}
    environment.globals |= {
        "metrics": METRICS,
        "matrix": _matrix,
        "axis_top": _axis_top,
        "pieces": transcripts.pieces,
    }
    mistakes = [
        {
            "stories": transcripts.of_stories(
                suite.stories, result.stories.get(History.PREDICTED, [])
            ),
            "messages": transcripts.of_messages(result.messages),
        }
        for result in results
    ]
    return environment.get_template("report.html").render(
        models=figures["models"],
        data=figures["test_data"],
        baseline=figures["baseline"],
        notes=suite.notes,
        mistakes=mistakes,
    )


def _counted(count: int, singular: str, plural: str = "") -> str:
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"


def _axis_top(values: Iterable[float | None]) -> float:
    """The end of an axis from 0 whose quarters are whole percentages."""
    highest = max((value for value in values if value is not None), default=0)
    return next(top for top in (0.04, 0.08, 0.2, 0.4, 0.6, 0.8, 1.0) if top >= highest)


def _matrix(classification: Mapping[str, Any]) -> dict[str, Any]:
    scores = {score["label"]: score for score in classification["labels"]}
    counts = {(c["true"], c["predicted"]): c["count"] for c in classification["confusions"]}
    shown = {*scores, *(predicted for _, predicted in counts)}
    complete = len(shown) <= LARGEST_MATRIX
    if not complete:
        shown = set()
        for pair in counts:
            if len(shown | set(pair)) > LARGEST_MATRIX:
                break
            shown |= set(pair)
    columns = sorted(shown)
    rows = []
    for label in columns:
        if support := scores.get(label, {}).get("support"):
            counts[label, label] = round(support * scores[label]["recall"])
            cells = [counts.get((label, column), 0) for column in columns]
            # The root keeps a rare confusion visible beside a full diagonal.
            rows.append((label, [(count, math.sqrt(count / support)) for count in cells]))
    return {"columns": columns, "rows": rows, "complete": complete}
