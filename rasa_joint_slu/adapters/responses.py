"""The answers of retrieval intents, as `ResponseSelector` writes them into the parse data."""

from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any

from rasa.nlu.classifiers import LABEL_RANKING_LENGTH
from rasa.shared.core.events import UserUttered
from rasa.shared.nlu.constants import INTENT_RANKING_KEY, RESPONSE_SELECTOR, TEXT
from rasa.shared.nlu.training_data.message import Message
from rasa.shared.nlu.training_data.util import intent_response_key_to_template_key

from rasa_joint_slu.data.frames import Ranking, top

Responses = Mapping[str, Sequence[Mapping[str, Any]]]
"""The variations of each response, by a name such as `utter_faq/opening_hours`."""

_ALL, _DEFAULT = "all_retrieval_intents", "default"
# The retrieval intents that the tagger has answered. It is not output.
_ANSWERED = "joint_slu_answered"


def set_responses(message: Message, rankings: Mapping[str, Ranking], responses: Responses) -> None:
    """Write an answer under each retrieval intent, beside those of any `ResponseSelector`."""
    if not rankings:
        return
    selected = message.get(RESPONSE_SELECTOR, {})
    selected[_ALL] = sorted({*selected.get(_ALL, ()), *rankings})
    selected |= {intent: _selection(ranking, responses) for intent, ranking in rankings.items()}
    message.set(RESPONSE_SELECTOR, selected, add_to_output=True)
    message.set(_ANSWERED, list(rankings))
    set_default(message)


def set_default(message: Message) -> None:
    """Custom actions read `default`: the answer of the likeliest retrieval intent."""
    if answered := message.get(_ANSWERED):
        ranked = (one["name"] for one in message.get(INTENT_RANKING_KEY, ()))
        best = next((name for name in ranked if name in answered), answered[0])
        selected = message.get(RESPONSE_SELECTOR)
        selected[_DEFAULT] = deepcopy(selected[best])


def carry_over(unclear: UserUttered, confirmation: UserUttered) -> None:
    """The button of "Did you mean 'faq'?" sends only `/faq`, and `utter_faq` needs an answer."""
    selected = unclear.parse_data.get(RESPONSE_SELECTOR, {})
    if confirmation.intent_name in selected.get(_ALL, ()):
        confirmation.parse_data.setdefault(RESPONSE_SELECTOR, deepcopy(selected))


def _selection(ranking: Ranking, responses: Responses) -> dict[str, Any]:
    best, confidence = next(iter(ranking.items()))
    action = intent_response_key_to_template_key(best)
    return {
        "response": {
            "responses": deepcopy(responses.get(action)) or [{TEXT: best}],
            "confidence": float(confidence),
            "intent_response_key": best,
            "utter_action": action,
        },
        "ranking": [
            {"confidence": float(share), "intent_response_key": name}
            for name, share in top(ranking, LABEL_RANKING_LENGTH).items()
        ],
    }
