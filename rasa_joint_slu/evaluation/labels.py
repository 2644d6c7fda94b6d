"""What a test's `intent:` asks of a model: one intent, several, an answer, or a fallback."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any

from rasa_joint_slu.corpora.sentences import folded
from rasa_joint_slu.evaluation.turns import FALLBACK_INTENT, Turn, intents_in, spans_of


def labelled_turn(
    text: str | None,
    label: str | None,
    entities: Iterable[Mapping[str, Any]],
    known: Collection[str],
) -> Turn:
    """`known` has the bot's intents, and is empty where nothing names them."""
    spans = spans_of(entities) if text else ()
    if not label:
        return Turn(text, None, spans)
    label = _as_known(label, known)
    name = label.partition("/")[0]
    # Where the bot has the intent `a+b`, its rules wait for that one, and `a` will not do.
    parts = (label,) if name in known or not known else _joined_labels(label, known)
    intent, *others = (part.partition("/")[0] for part in parts)
    intents = (intent, *others) if others else intents_in(intent)
    return Turn(
        text=text,
        intent=intent,
        entities=spans,
        out_of_scope=intent == FALLBACK_INTENT or (intent == "oos" and intent not in known),
        response_key=next((part for part in parts if "/" in part), None),
        intents=intents if intents[1:] else (),
        also=tuple(others),
    )


def _joined_labels(label: str, known: Collection[str]) -> tuple[str, ...]:
    """As in Rasa, all that follows a slash is the answer's name."""
    name, slash, answer = label.partition("/")
    *first, last = (_as_known(part, known) for part in intents_in(name))
    return (*first, last + slash + answer)


def _as_known(label: str, known: Collection[str]) -> str:
    """The bot's spelling of an intent that the test has in another letter case."""
    name, slash, answer = label.partition("/")
    if name in known:
        return label
    alike = [one for one in known if folded(one) == folded(name)]
    return alike[0] + slash + answer if len(alike) == 1 else label
