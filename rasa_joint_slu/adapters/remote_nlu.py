"""With `nlu: url:` in endpoints.yml, Rasa sends the NLU server a message's text and no more."""

import logging

from rasa_joint_slu.adapters import compat

logger = logging.getLogger(__name__)

_ADVICE = (
    "each message is then read without its conversation. To use context, train one model with "
    "`rasa train`, run it in the bot itself and delete `nlu:` from endpoints.yml."
)


def warn_of_lost_context(component: str, nodes: compat.Nodes) -> None:
    """In the bot's log, and in the server's: a bot with policies alone never loads this code."""
    compat.warn_of_remote_parsing(f"endpoints.yml names an NLU server under `nlu:`, and {_ADVICE}")
    if not compat.has_policies(nodes):
        logger.info(
            f"{component} is in a model without policies. If a bot calls it through `nlu: url:`, "
            f"{_ADVICE}"
        )
