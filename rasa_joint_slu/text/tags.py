"""Entity spans as IOB tags, and back.

Tag 0 is O. The entity type with index `k` begins with tag `2k + 1` and goes on with `2k + 2`.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from rasa_joint_slu.frames import Array, Entity
from rasa_joint_slu.text.pieces import Piece, covering


def tag_names(types: Sequence[str]) -> list[str]:
    return ["O", *(f"{prefix}-{name}" for name in types for prefix in "BI")]


def tags_of(types: Array, inside: Array) -> Array:
    """The tags of pieces, from each one's type (-1 for none) and whether it goes on a span."""
    return np.where(types < 0, 0, 2 * types + 1 + inside)


def spans_of(tags: Iterable[int]) -> list[tuple[range, int]]:
    """The pieces and the type of each entity. An I that continues nothing counts as a B."""
    spans: list[tuple[range, int]] = []
    for position, tag in enumerate(tags):
        kind, inside = divmod(tag - 1, 2)
        if tag and inside and spans and (spans[-1][0].stop, spans[-1][1]) == (position, kind):
            spans[-1] = (range(spans[-1][0].start, position + 1), kind)
        elif tag:
            spans.append((range(position, position + 1), kind))
    return spans


def allowed_transitions(count: int) -> Array:
    """Whether the column's tag may follow the row's: an I needs a B or an I of its type."""
    before, after = np.ogrid[:count, :count]
    allowed: Array = (after == 0) | (after % 2 == 1) | (before == after) | (before == after - 1)
    return allowed


def aligned(pieces: Sequence[Piece], entities: Iterable[Entity]) -> Iterator[tuple[range, Entity]]:
    """Widen each entity to whole pieces. Where two share a piece, the first keeps it."""
    taken = 0
    for entity in sorted(entities, key=lambda entity: entity.start):
        span = covering(pieces, entity.start, entity.end)
        if span := range(max(span.start, taken), span.stop):
            taken = span.stop
            yield span, entity
