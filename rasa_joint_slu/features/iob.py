"""Entity spans as IOB tags, and back.

Tag 0 is O. The entity type with index `k` begins with tag `2k + 1` and goes on with `2k + 2`.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from rasa_joint_slu.data.frames import Array, Entity
from rasa_joint_slu.features.tokens import Token, covering


def tag_names(types: Sequence[str]) -> list[str]:
    return ["O", *(f"{prefix}-{name}" for name in types for prefix in "BI")]


def tag_parts(count: int) -> Array:
    """What tags have in common, as (parts, tags): first O, B and I, then O again and each type."""
    tags = np.arange(count)
    positions, types = np.where(tags, 2 - tags % 2, 0), (tags + 1) // 2
    return np.hstack([np.eye(3)[positions], np.eye(count // 2 + 1)[types]]).T.astype(np.float32)


def tags_of(types: Array, inside: Array) -> Array:
    """The tags of tokens, from each one's type (-1 for none) and whether it goes on a span."""
    return np.where(types < 0, 0, 2 * types + 1 + inside)


def best_spans(scores: Array) -> list[tuple[range, int]]:
    """The tokens and the type of each entity, in the valid sequence of tags that scores highest.

    This is Viterbi's algorithm. `scores` is (tokens, tags).
    """
    gains = scores - scores[:, :1]
    # No entity ends after the last token where a tag beats O. Many a message has no such token.
    (likely,) = scores.argmax(axis=1).nonzero()
    stop = int(likely[-1]) + 1 if len(likely) else 0
    begin, go_on = gains[:stop, 1::2], gains[:stop, 2::2]
    # By type, how far the best path that is in it at a token is ahead of the best before the token.
    ahead = begin.copy()
    for at in range(1, stop):
        before = ahead[at - 1]
        behind = before - max(before.item(before.argmax()), 0)
        np.maximum(ahead[at], behind + go_on[at], out=ahead[at])
    spans = []
    while stop:
        start, kind = stop - 1, int(ahead[stop - 1].argmax())
        if ahead[start, kind] > 0:
            while ahead[start, kind] > begin[start, kind]:
                start -= 1
            spans.append((range(start, stop), kind))
        stop = start
    return spans[::-1]


def aligned(tokens: Sequence[Token], entities: Iterable[Entity]) -> Iterator[tuple[range, Entity]]:
    """Widen each entity to whole tokens. Where two share a token, the first keeps it."""
    taken = 0
    for entity in sorted(entities, key=lambda entity: entity.start):
        span = covering(tokens, entity.start, entity.end)
        if span := range(max(span.start, taken), span.stop):
            taken = span.stop
            yield span, entity
