"""Checks a component's options in `config.yml`, and turns them into settings."""

import logging
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import replace
from difflib import get_close_matches
from typing import Any, NamedTuple, get_args

from rasa.shared.exceptions import InvalidConfigException

from rasa_joint_slu.settings import AnySettings, Encoder

logger = logging.getLogger(__name__)


class _Rule(NamedTuple):
    expected: str
    accepts: Callable[[Any], bool]


def _whole(least: int) -> _Rule:
    return _Rule(f"a whole number from {least} up", lambda v: type(v) is int and v >= least)


def _one_of(*names: str) -> _Rule:
    return _Rule(f"one of {', '.join(names)}", lambda value: value in names)


_FLAG = _Rule("true or false", lambda value: isinstance(value, bool))
_NAME = _Rule("a name", lambda value: isinstance(value, str) and bool(value))
_NAMES = _Rule(
    "a list of names, as in [a, b]", lambda v: isinstance(v, list) and all(map(_NAME.accepts, v))
)
_RULES = {
    "alias": _NAME,
    "domain_slot": _NAME,
    "encoder": _one_of(*get_args(Encoder)),
    "entity_recognition": _FLAG,
    "epochs": _whole(1),
    "exclude_entities": _NAMES,
    "featurizers": _NAMES,
    "intent_classification": _FLAG,
    "model": _NAME,
    "preset": _one_of("default", "paper"),
    "random_seed": _whole(0),
    "ranking_length": _whole(0),
    "use_context": _FLAG,
}
_SET_BY_RASA = {"name", "finetuning_epoch_fraction"}


def checked(
    component: str,
    config: Mapping[str, Any],
    defaults: Mapping[str, Any],
    ignored: Collection[str] = (),
) -> dict[str, Any]:
    """The options, with a default for each one that is left empty."""
    for name, value in config.items():
        if name in defaults:
            if value is not None and not _RULES[name].accepts(value):
                raise InvalidConfigException(
                    f"The option `{name}` of {component} is {value!r}. It must be "
                    f"{_RULES[name].expected}."
                )
        elif name not in _SET_BY_RASA and name not in ignored:
            raise InvalidConfigException(
                f"{component} has no option `{name}`. {suggestion(str(name).lower(), defaults)}Its "
                f"options are {', '.join(defaults)}."
            )
    return {
        name: value if config.get(name) is None else config[name]
        for name, value in defaults.items()
    }


def warn_of_unknown_types(component: str, excluded: Iterable[str], types: Collection[str]) -> None:
    for name in excluded:
        if name not in types:
            logger.warning(
                f"The option `exclude_entities` of {component} names '{name}', and no example has "
                f"an entity of that type. {suggestion(name, types)}Correct it, or take it out."
            )


def suggestion(typed: str, names: Collection[str]) -> str:
    close = get_close_matches(typed, names, 1)
    return f"Did you mean `{close[0]}`? " if close else ""


def settings_for(
    options: Mapping[str, Any], default: AnySettings, paper: AnySettings
) -> AnySettings:
    """The preset, with the options that both networks have."""
    preset = paper if options["preset"] == "paper" else default
    schedule = replace(preset.schedule, epochs=options["epochs"], seed=options["random_seed"])
    return replace(
        preset, schedule=schedule, context=preset.context if options["use_context"] else ()
    )
