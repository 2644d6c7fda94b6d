"""The pretrained encoder: chosen, downloaded and quantised once, then read from a cache."""

import hashlib
import logging
import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple
from zipfile import BadZipFile

from rasa_joint_slu.data.frames import Array
from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.features.encoder_layers import TopLayers

try:
    import onnx
    import safetensors.numpy
    from huggingface_hub import constants

    from rasa_joint_slu.features import encoder_files
    from rasa_joint_slu.features.encoder_bert import split_bert, top_graph
    from rasa_joint_slu.features.encoder_int8 import quantised
    from rasa_joint_slu.features.encoder_runtime import STORED, SentenceEncoder
except ModuleNotFoundError as error:
    raise JointSluError(
        f"A pretrained encoder needs the package '{error.name}'. Install rasa-joint-slu with its "
        'extra: run `pip install ".[pretrained]"` in its folder.'
    ) from error

__all__ = [
    "Pretrained",
    "SentenceEncoder",
    "fetch_encoder",
    "fetch_pretrained",
    "fingerprint",
    "recorded_encoder",
]

logger = logging.getLogger(__name__)

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# Raise it when the same files would be converted differently, to leave cached encoders behind.
_CONVERSION = 3
_TUNED_LAYERS = 3
_TOP = "top.npz"


class Pretrained(NamedTuple):
    """An encoder in two parts. One that came as ONNX is all base, and cannot be fine-tuned."""

    base: SentenceEncoder
    top: TopLayers = TopLayers()

    def encoder(self, tuned: Mapping[str, Array] | None = None) -> SentenceEncoder:
        """The whole of it, quantised, with the top's own weights or these."""
        top = self.top._replace(weights=tuned or self.top.weights)
        if not top.weights:
            return self.base
        return self.base.under(quantised(top_graph(top)).SerializeToString())


def fetch_encoder(source: bool | str, language: str = "en") -> SentenceEncoder:
    return fetch_pretrained(source, language).encoder()


def fetch_pretrained(source: bool | str, language: str = "en") -> Pretrained:
    """The encoder of a Hugging Face name or a folder, or for True the language's default."""
    name = _name(source, language)
    cached = Path(constants.HF_ASSETS_CACHE, "rasa-joint-slu", fingerprint(name))
    # One that is missing or damaged is made anew.
    with suppress(JointSluError, OSError, EOFError, ValueError, BadZipFile):
        top = TopLayers.unpacked((cached / _TOP).read_bytes())
        return Pretrained(SentenceEncoder.load(cached), top)
    pretrained = _converted(name)
    try:
        cached.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=cached) as draft:  # Another training may be reading.
            pretrained.base.save(Path(draft))
            Path(draft, _TOP).write_bytes(pretrained.top.packed())
            for file in (STORED, _TOP):
                Path(draft, file).replace(cached / file)
    except OSError as error:
        logger.warning(
            f"The quantised encoder cannot be cached ({error}), so each training makes it anew. "
            "Set HF_HOME to a folder that can be written."
        )
    return pretrained


def fingerprint(source: bool | str, language: str = "en") -> str:
    """Changes when `fetch_encoder` would give other vectors. It downloads no file."""
    version = encoder_files.version(_name(source, language))
    return hashlib.sha256(f"{_CONVERSION} {version}".encode()).hexdigest()


def recorded_encoder(name: str, revision: str | None, checksum: str) -> SentenceEncoder:
    """The float encoder of a stored model that holds no weights."""
    graph, tokenizer = encoder_files.recorded(name, revision, checksum)
    return SentenceEncoder(graph.read_bytes(), tokenizer.read_bytes())


def _name(source: bool | str, language: str) -> str:
    if isinstance(source, str):
        return source
    if not source:
        raise ValueError("False names no encoder.")
    return ENGLISH if re.match(r"en([-_]|$)", language, re.IGNORECASE) else MULTILINGUAL


def _converted(name: str) -> Pretrained:
    files = encoder_files.find(name)
    try:
        if files.weights.suffix == ".onnx":
            model, top = onnx.load_model_from_string(files.weights.read_bytes()), TopLayers()
        else:
            weights = safetensors.numpy.load_file(files.weights)
            model, top = split_bert(files.config, weights, _TUNED_LAYERS)
        graph, tokenizer = quantised(model).SerializeToString(), files.tokenizer.read_bytes()
        pretrained = Pretrained(SentenceEncoder(graph, tokenizer, files.pooling, files.prefix), top)
        list(pretrained.encoder().encode(["A trial run."], [()]))
    except Exception as error:  # These libraries raise plain exceptions.
        raise JointSluError(
            f"The encoder in {files.tokenizer.parent} cannot be read ({type(error).__name__}: "
            f"{error}). If a file is damaged, delete it, and download or copy it again. Otherwise "
            "name another text encoder."
        ) from error
    return pretrained
