"""Checks a component's options in `config.yml`, and turns them into settings."""

import logging
from collections.abc import Callable, Collection, Mapping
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
_FLAG_BY_TYPE = _Rule(
    "true or false, or one of them for each entity type, as in {address: false}",
    lambda value: all(map(_FLAG.accepts, value.values() if isinstance(value, dict) else [value])),
)
_RULES = {
    "alias": _NAME,
    "domain_slot": _NAME,
    "encoder": _one_of(*get_args(Encoder)),
    "entity_recognition": _FLAG,
    "epochs": _whole(1),
    "exclude_entities": _NAMES,
    "featurizers": _NAMES,
    "fuzzy_entities": _NAMES,
    "intent_classification": _FLAG,
    "model": _NAME,
    "pretrained": _Rule(
        "true or false, a Hugging Face name or a folder",
        lambda value: _FLAG.accepts(value) or _NAME.accepts(value),
    ),
    "preset": _one_of("default", "paper"),
    "random_seed": _whole(0),
    "ranking_length": _whole(0),
    "renormalize_confidences": _FLAG,
    "split_entities_by_comma": _FLAG_BY_TYPE,
    "use_context": _FLAG,
}
_NOT_THE_USERS = {"name", "finetuning_epoch_fraction"}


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
        elif name not in _NOT_THE_USERS and name not in ignored:
            raise InvalidConfigException(
                f"{component} has no option `{name}`. {suggestion(str(name).lower(), defaults)}Its "
                f"options are {', '.join(defaults)}."
            )
    return {
        name: value if config.get(name) is None else config[name]
        for name, value in defaults.items()
    }


def warn_of_unknown_types(
    component: str, options: Mapping[str, Any], types: Collection[str]
) -> None:
    for option in ("exclude_entities", "fuzzy_entities"):
        for name in options[option]:
            if name not in types:
                logger.warning(
                    f"The option `{option}` of {component} names '{name}', and no example has an "
                    f"entity of that type. {suggestion(name, types)}Correct it, or take it out."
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
