"""Finds an encoder's files, in a folder or on Hugging Face."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache

from rasa_joint_slu.errors import JointSluError

# The quantised files beside this one give vectors that depend on the rest of the batch.
_NETWORK, _TOKENIZER = "onnx/model.onnx", "tokenizer.json"


@dataclass(frozen=True)
class EncoderFiles:
    network: Path
    tokenizer: Path
    revision: str | None
    """The commit on Hugging Face, or None for a folder."""

    def checksum(self) -> str:
        digest = hashlib.sha256()
        for path in (self.network, self.tokenizer):
            digest.update(path.read_bytes())
        return digest.hexdigest()


def find(model: str, revision: str | None = None) -> EncoderFiles:
    """The files of a folder or a Hugging Face name. What is cached needs no network."""
    folder = Path(model).expanduser()
    if folder.is_dir():
        for name in (_NETWORK, _TOKENIZER):
            if not (folder / name).is_file():
                raise JointSluError(
                    f"The encoder's folder '{model}' has no {name}. Point `model` at a folder "
                    f"that holds {_NETWORK} and {_TOKENIZER}."
                )
        return EncoderFiles(folder / _NETWORK, folder / _TOKENIZER, None)
    tokenizer = _fetch(model, _TOKENIZER, revision)
    commit = tokenizer.parent.name
    return EncoderFiles(_fetch(model, _NETWORK, commit), tokenizer, commit)


def _fetch(model: str, name: str, revision: str | None) -> Path:
    try:
        cached = try_to_load_from_cache(model, name, revision=revision)
        return Path(
            cached if isinstance(cached, str) else hf_hub_download(model, name, revision=revision)
        )
    except Exception as error:  # The hub's and its HTTP client's errors have no common base.
        raise JointSluError(
            f"The encoder '{model}' is not a folder here, and its {name} could not be downloaded "
            f"from Hugging Face ({type(error).__name__}). Check the name and the network, or "
            f"point `model` at a folder that holds {_NETWORK} and {_TOKENIZER}."
        ) from error
