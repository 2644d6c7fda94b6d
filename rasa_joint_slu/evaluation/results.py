"""Run a suite through each model, and gather the figures of `metrics.json`."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from rasa_joint_slu.evaluation import baseline, breakdowns, thresholds
from rasa_joint_slu.evaluation.archives import Model
from rasa_joint_slu.evaluation.metric_names import METRICS
from rasa_joint_slu.evaluation.metrics import confidence_bins, in_scope, summary
from rasa_joint_slu.evaluation.outcomes import Outcome
from rasa_joint_slu.evaluation.replay import History, replay
from rasa_joint_slu.evaluation.suite import Suite
from rasa_joint_slu.evaluation.turns import Conversation


@dataclass(frozen=True)
class Result:
    """One model's outcomes: the story turns under each history, and the single messages."""

    name: str
    configured_threshold: float | None
    stories: dict[History, list[Outcome]]
    messages: list[Outcome]

    @cached_property
    def outcomes(self) -> list[Outcome]:
        return [*self.stories.get(History.PREDICTED, []), *self.messages]


def parses_needed(suite: Suite) -> int:
    return len(History) * len(suite.story_turns) + len(suite.messages)


def run(model: Model, suite: Suite, on_scored: Callable[[], None]) -> Result:
    def play(conversations: Sequence[Conversation], history: History) -> list[Outcome]:
        domains = suite.labels.intents
        return replay(model.processor, conversations, domains, history, on_scored).outcomes

    return Result(
        name=model.name,
        configured_threshold=model.fallback_threshold,
        stories={history: play(suite.stories, history) for history in History if suite.stories},
        messages=play(
            [Conversation("", (turn,), from_start=False) for turn in suite.messages],
            History.PREDICTED,
        ),
    )


def pooled(name: str, parts: Sequence[Result]) -> Result:
    """The outcomes of several models, each on its own part of a suite."""
    stories = {h: [o for part in parts for o in part.stories.get(h, [])] for h in History}
    return Result(
        name=name,
        configured_threshold=parts[0].configured_threshold,
        stories={history: played for history, played in stories.items() if played},
        messages=[outcome for part in parts for outcome in part.messages],
    )


def against_baseline(model: Result, other: Result, suite: Suite) -> list[baseline.Comparison]:
    sizes = [(story.name, sum(turn.scored for turn in story.turns)) for story in suite.stories]
    return baseline.compare(list(baseline.paired(sizes, other.outcomes, model.outcomes)))


def figures(
    results: Sequence[Result], suite: Suite, comparisons: Sequence[baseline.Comparison] = ()
) -> dict[str, Any]:
    """The first model's scores, the test data, and each model in full. A baseline is the last."""
    turns = suite.scored_turns
    seen = None if suite.training_texts is None else sum(map(suite.was_trained_on, turns))
    return {
        **_scores(results[0].outcomes),
        "test_data": {
            "stories": len(suite.stories),
            "messages": len(turns),
            "intents": len({turn.intent for turn in turns if not turn.out_of_scope}),
            "out_of_scope_messages": sum(turn.out_of_scope for turn in turns),
            "messages_in_training_data": seen,
        },
        "baseline": _baseline_figures(results[-1].name, comparisons) if comparisons else None,
        "models": [_model_figures(result, suite) for result in results],
    }


def _baseline_figures(name: str, comparisons: Sequence[baseline.Comparison]) -> dict[str, Any]:
    return {
        "name": name,
        "worse": any(comparison.worse for comparison in comparisons),
        "comparisons": [
            {
                "measure": one.measure.name,
                "worse": one.worse,
                "p_value": one.p_value,
                "broke": [one.measure.describe(pair) for pair in one.broke],
                "mended": [one.measure.describe(pair) for pair in one.mended],
            }
            for one in comparisons
        ],
    }


def _scores(outcomes: Sequence[Outcome]) -> dict[str, float | None]:
    return {**dict.fromkeys(METRICS), **summary(outcomes)}


def _model_figures(result: Result, suite: Suite) -> dict[str, Any]:
    outcomes = result.outcomes
    unseen = [outcome for outcome in outcomes if not suite.was_trained_on(outcome.turn)]
    recommended = thresholds.recommended(outcomes)
    return {
        "name": result.name,
        **_scores(outcomes),
        "not_in_training_data": None if suite.training_texts is None else _scores(unseen),
        "history": {
            history.value: {
                **_scores(played),
                "by_turn": {k: asdict(v) for k, v in breakdowns.by_turn(played).items()},
                "by_kind": {k: asdict(v) for k, v in breakdowns.by_kind_of_turn(played).items()},
            }
            for history, played in result.stories.items()
        },
        "intents": asdict(breakdowns.intents(outcomes)),
        "domains": asdict(breakdowns.domains(outcomes)),
        "entities": [asdict(score) for score in breakdowns.entities(outcomes)],
        "calibration": [found._asdict() for found in confidence_bins(in_scope(outcomes))],
        "fallback": {
            "recommended_threshold": recommended,
            "configured_threshold": result.configured_threshold,
            "thresholds": [
                asdict(thresholds.effect(outcomes, threshold))
                for threshold in sorted({*thresholds.CANDIDATES, result.configured_threshold or 0})
            ],
        },
    }
