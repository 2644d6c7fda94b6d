"""From the network's scores to entities."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from rasa_joint_slu.data.frames import Array, Entity, Example
from rasa_joint_slu.features.featurizer import Text
from rasa_joint_slu.features.gazetteer import SEEN
from rasa_joint_slu.features.iob import aligned, best_spans
from rasa_joint_slu.features.tokens import key
from rasa_joint_slu.models.answers import Asked, words_beside
from rasa_joint_slu.models.evidence import softmax

# What the bot's author has listed counts for more than a few examples can teach.
_LISTED = 2.0
_SEAM = 8.0
_ASKED = 5.0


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
        """The bot's own examples come first, and only they have `texts`."""
        options = {}
        for part in (part for part in ("role", "group") if len(names[part]) > 1):
            used = {(e.type, getattr(e, part) or "") for one in examples for e in one.entities}
            options[part] = {
                kind: [index for index, name in enumerate(names[part]) if (kind, name) in used]
                for kind in names["type"]
            }
        spans = [
            (text.tokens, list(aligned(text.tokens, example.entities)))
            for example, text in zip(examples, texts, strict=False)
        ]
        values = [
            (one.type, tokens[at.start : at.stop]) for tokens, row in spans for at, one in row
        ]
        known = {(kind, key(value)) for kind, value in values}
        joined = Counter(
            kind
            for kind, value in values
            for at in range(1, len(value))
            if (kind, key(value[:at])) in known and (kind, key(value[at:])) in known
        )
        joined.subtract(
            first.type
            for _, row in spans
            for (before, first), (after, second) in pairwise(row)
            if first.type == second.type and before.stop == after.start
        )
        return cls(names, options, sorted(+joined))


class EntityDecoder:
    def __init__(self, labels: EntityLabels, intent_tags: Array | None) -> None:
        """`intent_tags` is what each of the tagger's labels adds to each tag's score."""
        self._labels = labels
        self._intent_tags = None if intent_tags is None else intent_tags.astype(np.float32)
        self._types = {name: index for index, name in enumerate(labels.names["type"])}

    def entities(
        self, text: Text, scores: Mapping[str, Array], belief: Array, asked: Asked | None
    ) -> list[Entity]:
        """`belief` has the probability of each of the tagger's labels."""
        if not self._types:
            return []
        tags = self._nudged(text, scores["tag"][:, 0])
        if self._intent_tags is not None:
            tags += belief @ self._intent_tags
        found = list(self._decoded(text, scores, tags))
        if asked is None or asked.is_given(text, found):
            return found
        kinds = [self._types[name] for name in asked.types if name in self._types]
        if not kinds:
            return found
        # An answer that lacks what was asked for gets the benefit of the doubt, if it is all value.
        words = [at for at, token in enumerate(text.tokens) if token.word[0].isalnum()]
        for kind in kinds if words else ():
            tags[words[0], 2 * kind + 1] += _ASKED
            tags[words[0] + 1 : words[-1] + 1, 2 * kind + 2] += _ASKED
        whole = list(self._decoded(text, scores, tags))
        # A value that the bot lists under another type is that type's.
        spans = (one.span for one in text.matches if one.source != SEEN and one.name in self._types)
        listed = range(len(text.tokens)) in spans
        bare = len(whole) == 1 and not words_beside(text.string, whole)
        return whole if bare and not listed else found

    def _decoded(self, text: Text, scores: Mapping[str, Array], tags: Array) -> Iterator[Entity]:
        names = self._labels.names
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
            start, end = text.tokens[span[0]].start, text.tokens[span[-1]].end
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
                # What speaks for going on with the value speaks for beginning the next.
                pair = tags[position, 2 * self._types[name] + 1 :][:2]
                pair[:] = pair.max(), pair[1] - _SEAM
        for position, (before, token) in enumerate(pairwise(text.tokens), 1):
            if "\n" in text.string[before.end : token.start]:
                tags[position, 2::2] -= _SEAM
        return tags


def _seams(text: Text) -> set[tuple[int, str]]:
    """Where one known value ends and another of its type starts, outside any longer one."""
    spans = [(match.span, match.name) for match in text.matches]
    ends = {(span.stop, name) for span, name in spans}
    seams = {(span.start, name) for span, name in spans} & ends
    return seams and seams - {(position, name) for span, name in spans for position in span[1:]}
