"""Finds a pretrained encoder's files, in a folder or on Hugging Face."""

import hashlib
import json
import logging
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from huggingface_hub import hf_hub_download, model_info, try_to_load_from_cache
from huggingface_hub.errors import HfHubHTTPError, HFValidationError
from huggingface_hub.utils import validate_repo_id  # type: ignore[attr-defined]

from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.features.encoder_bert import is_supported

logger = logging.getLogger(__name__)

_TOKENIZER, _CONFIG = "tokenizer.json", "config.json"
_POOLING, _PROMPTS = "1_Pooling/config.json", "config_sentence_transformers.json"
_SETTINGS = _TOKENIZER, _CONFIG, _POOLING, _PROMPTS
_SAFETENSORS, _GRAPHS = "model.safetensors", ("onnx/model.onnx", "model.onnx")
_TIMEOUT = 30
# These were trained with a prefix that only their model cards state.
_E5 = re.compile(r"intfloat/(multilingual-)?e5-(small|base|large)(-v2)?", re.IGNORECASE)


@dataclass(frozen=True)
class EncoderFiles:
    weights: Path
    """Safetensors or ONNX, as its suffix says."""
    tokenizer: Path
    config: dict[str, Any]
    pooling: str
    prefix: str


def find(name: str) -> EncoderFiles:
    """The files of a folder or a Hugging Face name."""
    folder = _folder(name) or _snapshot(name)
    weights = _weights(name, _present(folder), folder)
    stated = _settings(folder / _PROMPTS)
    prompts = stated.get("prompts") or ({"query": "query: "} if _E5.fullmatch(name) else {})
    # Models that name no default, such as E5, classify with the prefix of a query.
    uses = stated.get("default_prompt_name"), "classification", "query"
    return EncoderFiles(
        folder / weights,
        folder / _TOKENIZER,
        _settings(folder / _CONFIG),
        "cls" if _pools_by_cls(_settings(folder / _POOLING)) else "mean",
        next((prompts[use] for use in uses if use in prompts), ""),
    )


def version(name: str) -> str:
    """What changes with the encoder: a folder's checksum, or a commit. It downloads no file."""
    if folder := _folder(name):
        present = _present(folder)
        read = [*(one for one in _SETTINGS if one in present), _weights(name, present, folder)]
        return _checksum(*(folder / one for one in read))
    if cached := _cached(name):
        return cached.name
    with _asking(name):
        return str(model_info(name, timeout=_TIMEOUT).sha)


def recorded(name: str, revision: str | None, checksum: str) -> tuple[Path, Path]:
    """The float graph and the tokenizer of a stored model that holds only their checksum."""
    needed = _GRAPHS[0], _TOKENIZER
    if folder := _folder(name):
        graph, tokenizer = (folder / one for one in needed)
    else:
        with _asking(name):  # A commit that is cached needs no network.
            graph, tokenizer = (
                Path(hf_hub_download(name, one, revision=revision)) for one in needed
            )
    if not (graph.is_file() and tokenizer.is_file()) or _checksum(graph, tokenizer) != checksum:
        raise JointSluError(
            f"The encoder '{name}' has other weights than this bot was trained with (SHA-256 "
            f"{checksum} of {' and '.join(needed)}). Restore them, or run `rasa train` again."
        )
    return graph, tokenizer


def _folder(name: str) -> Path | None:
    """None for what can be a name on Hugging Face."""
    folder = Path(name).expanduser()
    if name and folder.is_dir():
        return folder
    if folder.is_file():
        raise JointSluError(f"The encoder '{name}' is a file. Name the folder of {_TOKENIZER}.")
    try:
        validate_repo_id(name)
    except HFValidationError as error:
        raise JointSluError(
            f"The encoder '{name}' is not a folder here, and a name on Hugging Face has the form "
            f"'publisher/model'. Check the name, or the path from {Path.cwd()}."
        ) from error
    return None


def _cached(name: str) -> Path | None:
    tokenizer = try_to_load_from_cache(name, _TOKENIZER)
    return Path(tokenizer).parent if isinstance(tokenizer, str) else None


def _snapshot(name: str) -> Path:
    """Asks even if files are cached, since another program may have left the pooling's out."""
    cached = _cached(name)
    try:
        return _download(name, cached.name if cached else None)
    except JointSluError:
        if cached and not _present(cached).isdisjoint([_SAFETENSORS, *_GRAPHS]):
            return cached
        raise


def _download(name: str, revision: str | None) -> Path:
    with _asking(name):
        siblings = model_info(name, revision=revision, timeout=_TIMEOUT).siblings
        listed = {one.rfilename for one in siblings or ()}
        _require_tokenizer(name, listed)
        logger.info(f"Fetching the encoder '{name}' from Hugging Face. This is done once.")
        folder = Path(hf_hub_download(name, _TOKENIZER, revision=revision)).parent
        for file in listed.intersection(_SETTINGS):
            hf_hub_download(name, file, revision=folder.name)
        # The weights come last, so that a download that has them is complete.
        hf_hub_download(name, _weights(name, listed, folder), revision=folder.name)
    return folder


@contextmanager
def _asking(name: str) -> Iterator[None]:
    def shown(record: logging.LogRecord) -> bool:
        """The HTTP client logs each request, which would bury the progress bars."""
        return record.levelno > logging.INFO or logger.isEnabledFor(logging.DEBUG)

    clients = [logging.getLogger(one) for one in ("httpx", "httpx2")]
    for client in clients:
        client.addFilter(shown)
    try:
        yield
    except JointSluError:
        raise
    except Exception as error:  # The hub's and its HTTP client's errors have no common base.
        refusal = error if isinstance(error, HfHubHTTPError) else error.__cause__
        if isinstance(refusal, HfHubHTTPError) and refusal.response.status_code in (401, 403, 404):
            raise JointSluError(
                f"The encoder '{name}' is not a folder here, and Hugging Face has no such model "
                f"or refuses it (HTTP {refusal.response.status_code}). Check the name. For a "
                "private or gated model, set HF_TOKEN."
            ) from error
        raise JointSluError(
            f"The encoder '{name}' is not in the cache, and could not be downloaded from Hugging "
            f"Face ({type(error).__name__}: {error}). Check the network, or download it on "
            "another machine and name its folder."
        ) from error
    finally:
        for client in clients:
            client.removeFilter(shown)


def _present(folder: Path) -> set[str]:
    return {one for one in (*_SETTINGS, _SAFETENSORS, *_GRAPHS) if (folder / one).is_file()}


def _require_tokenizer(name: str, files: Collection[str]) -> None:
    if _TOKENIZER not in files:
        raise JointSluError(
            f"The encoder '{name}' has no {_TOKENIZER}. Name a model or a folder that has it "
            f"beside {_SAFETENSORS} and {_CONFIG}, or beside {_GRAPHS[0]}."
        )


def _weights(name: str, files: Collection[str], folder: Path) -> str:
    """Which of an encoder's files to read the weights from."""
    _require_tokenizer(name, files)
    config = _settings(folder / _CONFIG)
    if _SAFETENSORS in files and is_supported(config):
        return _SAFETENSORS
    for graph in _GRAPHS:
        if graph in files:
            return graph
    if _SAFETENSORS not in files:
        cause = f"has no {_SAFETENSORS} and no {_GRAPHS[0]}; pickled weights are never read"
    elif _CONFIG not in files:
        cause = f"has no {_CONFIG} to describe its {_SAFETENSORS}"
    else:
        cause = (
            f"has no {_GRAPHS[0]}, and is not a plain BERT or RoBERTa ({config.get('model_type')})"
        )
    raise JointSluError(
        f"The encoder '{name}' {cause}. Name another, or export it with "
        "`optimum-cli export onnx --task feature-extraction --model NAME FOLDER` and name that "
        "folder."
    )


def _settings(path: Path) -> dict[str, Any]:
    try:
        return {**json.loads(path.read_bytes())} if path.is_file() else {}
    except (ValueError, TypeError) as error:
        raise JointSluError(
            f"{path} cannot be read ({error}). Delete it, and download or copy it again."
        ) from error


def _pools_by_cls(stated: dict[str, Any]) -> bool:
    return bool(stated.get("pooling_mode_cls_token") or stated.get("pooling_mode") == "cls")


def _checksum(*paths: Path) -> str:
    digest = hashlib.sha256()
    for path in paths:
        digest.update(path.read_bytes())
    return digest.hexdigest()
