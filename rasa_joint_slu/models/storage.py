"""A stored model: `model.json` beside `weights.safetensors`."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import safetensors.numpy

from rasa_joint_slu.data.frames import Array
from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.models import migrations

FORMAT = 2
_STATE, _WEIGHTS = "model.json", "weights.safetensors"


def save(folder: Path, state: Mapping[str, Any], arrays: Mapping[str, Array]) -> None:
    weights = safetensors.numpy.save(dict(arrays))
    (folder / _WEIGHTS).write_bytes(weights)
    stored = {"format": FORMAT, "checksum": _checksum(state, weights), **state}
    (folder / _STATE).write_text(json.dumps(stored), "ascii")


def load(folder: Path) -> tuple[dict[str, Any], dict[str, Array]]:
    try:
        state = json.loads((folder / _STATE).read_bytes())
        version = state.pop("format")
        if version > FORMAT:
            raise JointSluError(
                f"The model is stored in format {version}, and this rasa-joint-slu reads up to "
                f"format {FORMAT}. Upgrade rasa-joint-slu, or run `rasa train` with this one."
            )
        weights = (folder / _WEIGHTS).read_bytes()
        if state.pop("checksum") != _checksum(state, weights):
            raise ValueError("its checksum does not match")
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise damaged(f"{type(error).__name__}: {error}") from error
    return migrations.upgraded(version, state, safetensors.numpy.load(weights))


def damaged(cause: str) -> JointSluError:
    return JointSluError(
        f"The stored model is damaged ({cause}). Restore it from a copy, or run "
        "`rasa train --force`."
    )


def _checksum(state: Mapping[str, Any], weights: bytes) -> str:
    return hashlib.sha256(json.dumps(state, sort_keys=True).encode() + weights).hexdigest()
