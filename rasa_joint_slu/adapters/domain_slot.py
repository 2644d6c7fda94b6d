"""The slot that the classifier keeps set to the domain."""

import logging
import re
from collections.abc import Sequence

from rasa.shared.core.events import SlotSet, UserUttered
from rasa.shared.core.slots import CategoricalSlot, Slot
from rasa.shared.core.trackers import DialogueStateTracker
from rasa.shared.exceptions import InvalidConfigException

from rasa_joint_slu.adapters.options import suggestion
from rasa_joint_slu.adapters.parse_data import DOMAIN
from rasa_joint_slu.data.frames import IntentDomains

logger = logging.getLogger(__name__)

_BUTTON = re.compile(r"/([^{@]+)")


def check(name: str, slots: Sequence[Slot], domains: Sequence[str]) -> None:
    by_name = {slot.name: slot for slot in slots}
    if name not in by_name:
        raise InvalidConfigException(
            f"`domain_slot` is '{name}', and the bot has no such slot. "
            f"{suggestion(name, by_name)}Add it under `slots:` in domain.yml, with "
            "`type: categorical`, the domains as `values` and `mappings: [{type: custom}]`."
        )
    slot = by_name[name]
    if isinstance(slot, CategoricalSlot) and slot.influence_conversation:
        values = {str(value).lower() for value in slot.values}
        if missing := [domain for domain in domains if domain.lower() not in values]:
            logger.warning(
                f"The slot '{name}' lacks these domains, so no rule or story can depend on them: "
                f"{', '.join(missing)}. Add them to its `values` in domain.yml."
            )


def keep(name: str | None, tracker: DialogueStateTracker | None, domain: str | None) -> None:
    """Set the slot from here: reporting the domain as an entity would break the bot's rules."""
    if name and tracker and name in tracker.slots and tracker.get_slot(name) != domain:
        tracker.update(SlotSet(name, domain))


def domain_of(message: UserUttered, intents: IntentDomains) -> str | None:
    """As parsed or, for a button, that of its intent."""
    parsed: str | None = (message.parse_data.get(DOMAIN) or {}).get("name")
    return parsed or intents.get(message.intent_name)


def button_intent(text: str, intents: IntentDomains) -> str | None:
    """A payload's intent, which need have no examples. "/etc is full" is only text."""
    payload = _BUTTON.match(text)
    name = payload[1].strip() if payload else ""
    return name if name in intents or re.fullmatch(r"[^\s/]+", name) else None
