"""Where the errors fall: by label, by pair of labels, and by turn."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rasa_joint_slu.evaluation.metrics import in_scope, share
from rasa_joint_slu.evaluation.outcomes import Outcome

NO_LABEL = "(none)"
# Later turns are pooled with this one: few conversations reach them.
LAST_TURN = 10


@dataclass(frozen=True)
class LabelScore:
    label: str
    support: int
    precision: float | None
    recall: float | None
    f1: float


@dataclass(frozen=True)
class Confusion:
    true: str
    predicted: str
    count: int


@dataclass(frozen=True)
class Classification:
    """Labels from the lowest F1 up, and confusions from the most frequent down."""

    labels: list[LabelScore]
    confusions: list[Confusion]


@dataclass(frozen=True)
class Errors:
    messages: int
    intent_error: float | None
    domain_error: float | None


def intents(outcomes: Iterable[Outcome]) -> Classification:
    return _classification(
        (o.prediction.intent if o.intent_right else o.turn.intent, o.prediction.intent)
        for o in in_scope(outcomes)
    )


def domains(outcomes: Iterable[Outcome]) -> Classification:
    return _classification((o.turn.domain, o.prediction.domain) for o in in_scope(outcomes))


def entities(outcomes: Iterable[Outcome]) -> list[LabelScore]:
    known = in_scope(outcomes)
    return _label_scores(
        true=Counter(entity for o in known for *_, entity in o.true_slots),
        found=Counter(entity for o in known for *_, entity in o.found_slots),
        matched=Counter(entity for o in known for *_, entity in o.true_slots & o.found_slots),
    )


def by_turn(outcomes: Iterable[Outcome]) -> dict[str, Errors]:
    groups: dict[int, list[Outcome]] = {}
    for outcome in in_scope(outcomes):
        groups.setdefault(min(outcome.turn.number, LAST_TURN), []).append(outcome)
    return {
        f"{number}+" if number == LAST_TURN else str(number): _errors(members)
        for number, members in sorted(groups.items())
    }


def by_kind_of_turn(outcomes: Iterable[Outcome]) -> dict[str, Errors]:
    """A turn in a form also counts as a switch or as staying in the domain."""
    known = in_scope(outcomes)
    groups = {
        "first_turn": [o for o in known if o.turn.number == 1],
        "same_domain": [o for o in known if o.turn.previous_domain and not o.turn.switches_domain],
        "domain_switch": [o for o in known if o.turn.switches_domain],
        "in_form": [o for o in known if o.turn.form],
    }
    return {kind: _errors(members) for kind, members in groups.items() if members}


def _errors(outcomes: Sequence[Outcome]) -> Errors:
    return Errors(
        messages=len(outcomes),
        intent_error=share([not outcome.intent_right for outcome in outcomes]),
        domain_error=share([outcome.domain_wrong for outcome in outcomes if outcome.turn.domain]),
    )


def _classification(labels: Iterable[tuple[str | None, str | None]]) -> Classification:
    pairs = [(true, predicted or NO_LABEL) for true, predicted in labels if true]
    wrong = Counter(sorted(pair for pair in pairs if pair[0] != pair[1]))
    return Classification(
        labels=_label_scores(
            true=Counter(true for true, _ in pairs),
            found=Counter(predicted for _, predicted in pairs if predicted != NO_LABEL),
            matched=Counter(true for true, predicted in pairs if true == predicted),
        ),
        confusions=[Confusion(*pair, count) for pair, count in wrong.most_common()],
    )


def _label_scores(
    true: Counter[str], found: Counter[str], matched: Counter[str]
) -> list[LabelScore]:
    scores = (
        LabelScore(
            label=label,
            support=true[label],
            precision=matched[label] / found[label] if found[label] else None,
            recall=matched[label] / true[label] if true[label] else None,
            f1=2 * matched[label] / (true[label] + found[label]),
        )
        for label in true | found
    )
    return sorted(scores, key=lambda score: (score.f1, -score.support, score.label))
