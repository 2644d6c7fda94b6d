"""From the network's scores to entities."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from rasa_joint_slu.frames import Array, Entity, Example
from rasa_joint_slu.models.reader import Text
from rasa_joint_slu.models.scorer import softmax
from rasa_joint_slu.text.gazetteer import SEEN
from rasa_joint_slu.text.tags import aligned, best_spans

# What the bot's author has listed counts for more than a few examples can teach.
_LISTED = 2.0
_SEAM = 8.0


@dataclass(frozen=True)
class EntityLabels:
    names: Mapping[str, Sequence[str]]
    """The `type`, `role` and `group` names, in the network's order."""
    options: Mapping[str, Mapping[str, Sequence[int]]]
    """For `role` and `group`, if the bot has any, those that each type is annotated with."""
    compounds: Sequence[str]
    """The types in which two known values in a row most often make one, as in "Monday morning"."""

    @classmethod
    def fit(
        cls, names: Mapping[str, Sequence[str]], examples: Sequence[Example], texts: Sequence[Text]
    ) -> "EntityLabels":
        options = {}
        for part in (part for part in ("role", "group") if len(names[part]) > 1):
            used = {(e.type, getattr(e, part) or "") for one in examples for e in one.entities}
            options[part] = {
                kind: [index for index, name in enumerate(names[part]) if (kind, name) in used]
                for kind in names["type"]
            }
        joined: Counter[str] = Counter()
        for example, text in zip(examples, texts, strict=True):
            for position, kind in _seams(text):
                for span, entity in aligned(text.pieces, example.entities):
                    if entity.type == kind and position in span:
                        joined[kind] += 1 if position > span.start else -1
        return cls(names, options, sorted(+joined))


class EntityDecoder:
    def __init__(self, labels: EntityLabels) -> None:
        self._labels = labels
        self._types = {name: index for index, name in enumerate(labels.names["type"])}

    def entities(self, text: Text, scores: Mapping[str, Array]) -> Iterator[Entity]:
        tags, names = self._nudged(text, scores["tag"][:, 0]), self._labels.names
        for span, kind in best_spans(tags):
            name, rows = names["type"][kind], slice(span.start, span.stop)
            shares = softmax(tags[rows])[:, 2 * kind + 1 : 2 * kind + 3]
            confidences = {"entity": min(float(shares.sum()) / len(span), 1.0)}
            found = {}
            for part, by_type in self._labels.options.items():
                options = list(by_type[name])
                shares = softmax(scores[part][rows, 0].mean(0)[options])
                found[part] = names[part][options[shares.argmax()]] or None
                confidences[part] = float(shares.max())
            start, end = text.pieces[span[0]].start, text.pieces[span[-1]].end
            yield Entity(start, end, name, found.get("role"), found.get("group"), confidences)

    def _nudged(self, text: Text, scores: Array) -> Array:
        """Favour listed values, and a cut between two known values or at a line break."""
        tags = scores.copy()
        for match in text.matches:
            if match.source != SEEN and match.name in self._types:
                begin = 2 * self._types[match.name] + 1
                tags[match.span.start, begin] += _LISTED
                tags[match.span.start + 1 : match.span.stop, begin + 1] += _LISTED
        for position, name in _seams(text):
            if name in self._types and name not in self._labels.compounds:
                tags[position, 2 * self._types[name] + 2] -= _SEAM
        for position, (before, piece) in enumerate(pairwise(text.pieces), 1):
            if "\n" in text.string[before.end : piece.start]:
                tags[position, 2::2] -= _SEAM
        return tags


def _seams(text: Text) -> set[tuple[int, str]]:
    """Where one known value ends and another of its type starts, outside any longer one."""
    spans = [(match.span, match.name) for match in text.matches]
    ends = {(span.stop, name) for span, name in spans}
    seams = {(span.start, name) for span, name in spans} & ends
    return seams and seams - {(position, name) for span, name in spans for position in span[1:]}
