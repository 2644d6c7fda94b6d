"""The pretrained encoder: chosen, downloaded and quantised once, then read from a cache."""

import hashlib
import logging
import re
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from rasa_joint_slu.errors import JointSluError

try:
    import onnx
    import safetensors.numpy
    from huggingface_hub import constants

    from rasa_joint_slu.features import encoder_files
    from rasa_joint_slu.features.encoder_bert import bert_graph
    from rasa_joint_slu.features.encoder_int8 import quantised
    from rasa_joint_slu.features.encoder_runtime import STORED, SentenceEncoder
except ModuleNotFoundError as error:
    raise JointSluError(
        f"A pretrained encoder needs the package '{error.name}'. Install rasa-joint-slu with its "
        'extra: run `pip install ".[pretrained]"` in its folder.'
    ) from error

__all__ = ["SentenceEncoder", "fetch_encoder", "fingerprint", "recorded_encoder"]

logger = logging.getLogger(__name__)

ENGLISH = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
# Raise it when the same files would be converted differently, to leave cached encoders behind.
_CONVERSION = 2


def fetch_encoder(source: bool | str, language: str = "en") -> SentenceEncoder:
    """The encoder of a Hugging Face name or a folder, or for True the language's default."""
    name = _name(source, language)
    cached = Path(constants.HF_ASSETS_CACHE, "rasa-joint-slu", fingerprint(name))
    with suppress(JointSluError):  # One that is missing or damaged is made anew.
        return SentenceEncoder.load(cached)
    encoder = _converted(name)
    try:
        cached.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=cached) as draft:  # Another training may be reading.
            encoder.save(Path(draft))
            Path(draft, STORED).replace(cached / STORED)
    except OSError as error:
        logger.warning(
            f"The quantised encoder cannot be cached ({error}), so each training makes it anew. "
            "Set HF_HOME to a folder that can be written."
        )
    return encoder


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


def _converted(name: str) -> SentenceEncoder:
    files = encoder_files.find(name)
    try:
        if files.weights.suffix == ".onnx":
            model = onnx.load_model_from_string(files.weights.read_bytes())
        else:
            model = bert_graph(files.config, safetensors.numpy.load_file(files.weights))
        graph, tokenizer = quantised(model).SerializeToString(), files.tokenizer.read_bytes()
        encoder = SentenceEncoder(graph, tokenizer, files.pooling, files.prefix)
        list(encoder.encode(["A trial run."], [()]))
    except Exception as error:  # These libraries raise plain exceptions.
        raise JointSluError(
            f"The encoder in {files.tokenizer.parent} cannot be read ({type(error).__name__}: "
            f"{error}). If a file is damaged, delete it, and download or copy it again. Otherwise "
            "name another text encoder."
        ) from error
    return encoder
