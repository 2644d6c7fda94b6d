"""From the network's scores to entities."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from rasa_joint_slu.frames import Array, Entity
from rasa_joint_slu.models.reader import Text
from rasa_joint_slu.models.scorer import softmax
from rasa_joint_slu.text.gazetteer import SEEN
from rasa_joint_slu.text.tags import allowed_transitions, spans_of

# A tag this far below a piece's best is a thousand times less likely.
_HOPELESS = 7.0


class EntityDecoder:
    def __init__(
        self,
        names: Mapping[str, Sequence[str]],
        options: Mapping[str, Mapping[str, Sequence[int]]],
        transitions: Array | None,
        bonus: float,
    ) -> None:
        """`options` has, for `role` and `group`, the indices that each type was annotated with."""
        self._names, self._options, self._bonus = names, options, bonus
        self._types = {name: index for index, name in enumerate(names["type"])}
        self._transitions = None
        if transitions is not None:
            self._transitions = np.where(
                allowed_transitions(len(transitions)), transitions, -np.inf
            )

    def entities(self, text: Text, scores: Mapping[str, Array]) -> Iterator[Entity]:
        tags = scores["tag"][:, 0].copy()
        # What the bot's author lists counts for more than a few examples can teach.
        for span, label in text.matches:
            source, _, name = label.partition(":")
            if source != SEEN and name in self._types:
                tags[span.start, 2 * self._types[name] + 1] += self._bonus
                tags[span.start + 1 : span.stop, 2 * self._types[name] + 2] += self._bonus
        path = tags.argmax(1) if self._transitions is None else best_path(tags, self._transitions)
        for span, kind in spans_of(path.tolist()):
            name, rows = self._names["type"][kind], slice(span.start, span.stop)
            shares = softmax(tags[rows])[:, 2 * kind + 1 : 2 * kind + 3]
            confidences = {"entity": min(float(shares.sum()) / len(span), 1.0)}
            found = {}
            for part, by_type in self._options.items():
                options = by_type[name]
                shares = softmax(scores[part][rows, 0].mean(0)[options])
                found[part] = self._names[part][options[shares.argmax()]] or None
                confidences[part] = float(shares.max())
            start, end = text.pieces[span[0]].start, text.pieces[span[-1]].end
            yield Entity(start, end, name, found.get("role"), found.get("group"), confidences)


def best_path(scores: Array, transitions: Array) -> Array:
    """Viterbi over the types that stand a chance, so that hundreds of others cost nothing."""
    hopeful = (scores > scores.max(axis=1, keepdims=True) - _HOPELESS).any(axis=0)
    hopeful[1:] = np.repeat(hopeful[1::2] | hopeful[2::2], 2)
    hopeful[0] = True
    tags = np.flatnonzero(hopeful)
    moves, scores = transitions[tags[:, None], tags], scores[:, tags]
    best = [moves[0] + scores[0]]
    for row in scores[1:]:
        best.append((best[-1][:, None] + moves).max(axis=0) + row)
    path = [best.pop().argmax()]
    while best:
        path.append((best.pop() + moves[:, path[-1]]).argmax())
    found: Array = tags[path[::-1]]
    return found
