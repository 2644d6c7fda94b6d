"""What `check` reports."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from rasa_joint_slu.diagnostics.places import Place
from rasa_joint_slu.diagnostics.sources import Source

# The worst first.
KINDS = (
    "skipped",
    "bad_regex",
    "overlap",
    "conflict",
    "bad_span",
    "unanswerable",
    "wrong_label",
    "confusable",
    "two_types",
    "missing_annotation",
    "unused_list",
    "few_examples",
)


@dataclass(frozen=True)
class Finding:
    kind: str
    text: str
    """The example, name or value at fault."""
    place: Place
    message: str
    """What is wrong, and what to do."""
    weight: float = 0.0
    """Ranks the findings of one kind."""
    certain: bool = False
    intent: str | None = None
    suggestion: str | None = None
    related: tuple[Source, ...] = ()

    def as_json(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            **_located(self.text, self.place),
            "certain": self.certain,
            "message": self.message,
            "intent": self.intent,
            "suggestion": self.suggestion,
            "related": [
                _located(one.example.text, one.place) | {"intent": one.label}
                for one in self.related
            ],
        }


def about(source: Source, kind: str, message: str, **details: Any) -> Finding:
    return Finding(kind, source.example.text, source.place, message, intent=source.label, **details)


def ranked(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(
        findings, key=lambda one: (not one.certain, KINDS.index(one.kind), -one.weight, one.place)
    )


def _located(text: str, place: Place) -> dict[str, Any]:
    return {"text": text, "file": str(place.file), "line": place.line}
