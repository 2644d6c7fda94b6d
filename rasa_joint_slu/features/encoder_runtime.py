"""Runs an ONNX sentence encoder, for vectors of whole texts and of spans in them."""

import io
import json
import os
import re
import zipfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from copy import copy
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from rasa_joint_slu.data.frames import Array, Vectors
from rasa_joint_slu.errors import JointSluError

STORED = "encoder.zip"
_MEMBERS = "model.onnx", "tokenizer.json", "settings.json"
_TOP = "top.onnx"
_WINDOW = 128
# Pieces in a batch. Larger batches outgrow the processor's cache, and are no faster.
_BATCH = 256
_SURROGATES = re.compile("[\ud800-\udfff]")

Spans = Sequence[tuple[int, int]]


class Pieces(NamedTuple):
    """A text's first window, with the encoder's markers."""

    ids: list[int]
    offsets: Array  # (pieces without the markers, 2)


class _Text(NamedTuple):
    ids: list[int]
    offsets: Array  # (pieces, 2)
    indices: list[int]
    """Where it stands among the texts: each is encoded once, however often it comes."""


class SentenceEncoder:
    """A tokenizer and a graph from word pieces to their states. Threads may share one."""

    def __init__(
        self, graph: bytes, tokenizer: bytes, pooling: str = "mean", prefix: str = ""
    ) -> None:
        self._session = _session(graph)
        self._top: onnxruntime.InferenceSession | None = None
        self._inputs = [one.name for one in self._session.get_inputs()]
        self._output = self._session.get_outputs()[0].name
        self._tokenizer = Tokenizer.from_buffer(tokenizer)
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._pooling = pooling
        self._head, self._tail = _frame(self._tokenizer, prefix)
        self._room = _WINDOW - len(self._head) - len(self._tail)
        self._parts = graph, tokenizer, json.dumps({"pooling": pooling, "prefix": prefix}).encode()
        self._archive: bytes | None = None

    @classmethod
    def load(cls, folder: Path) -> "SentenceEncoder":
        try:
            packed = (folder / STORED).read_bytes()
            with zipfile.ZipFile(io.BytesIO(packed)) as archive:
                graph, tokenizer, settings = map(archive.read, _MEMBERS)
                encoder = cls(graph, tokenizer, **json.loads(settings))
                encoder._top = _session(archive.read(_TOP)) if _TOP in archive.namelist() else None
        except Exception as error:  # The tokenizer and the runtime raise plain exceptions.
            raise JointSluError(
                f"The stored model's encoder cannot be read ({type(error).__name__}: {error}). "
                "Restore the model from a copy, or run `rasa train --force`."
            ) from error
        encoder._archive = packed
        return encoder

    def save(self, folder: Path) -> None:
        """Writes one file, which holds all that `load` needs."""
        folder.mkdir(parents=True, exist_ok=True)
        (folder / STORED).write_bytes(self._packed())

    def under(self, top: bytes) -> "SentenceEncoder":
        """This encoder, followed by a graph from `states` to states."""
        whole, packed = copy(self), io.BytesIO(self._packed())
        with zipfile.ZipFile(packed, "a") as archive:
            archive.writestr(zipfile.ZipInfo(_TOP), top)
        whole._top, whole._archive = _session(top), packed.getvalue()
        return whole

    def _packed(self) -> bytes:
        if self._archive is None:
            # Rasa gzips a model after each training, and unzips it several times to load it. Both
            # are quicker on what is compressed already.
            packed = io.BytesIO()
            with zipfile.ZipFile(packed, "w") as archive:
                for name, content in zip(_MEMBERS, self._parts, strict=True):
                    archive.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
            self._archive = packed.getvalue()
        return self._archive

    def encode(self, texts: Sequence[str], spans: Sequence[Spans]) -> Iterator[tuple[int, Vectors]]:
        """Each text's index and vectors, the shortest first. No text's depend on another."""
        batches = list(self._batches(texts))
        if len(batches) == 1:
            yield from self._vectors(batches[0], spans)
            return
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            for found in pool.map(lambda batch: self._vectors(batch, spans), batches):
                yield from found

    def pieces(self, text: str) -> Pieces:
        ids, offsets = self._split(text)
        return Pieces(self._head + ids[: self._room] + self._tail, offsets[: self._room])

    def pooling(self, pieces: Pieces, spans: Spans) -> Array:
        """What each piece's state counts for: in the sentence's vector, then in each span's."""
        each = np.eye(len(pieces.ids), dtype=np.float32)
        sentence = each[0] if self._pooling == "cls" else each.mean(axis=0)
        return np.vstack([sentence, _means(each[len(self._head) :], pieces.offsets, spans)])

    def _split(self, text: str) -> tuple[list[int], Array]:
        found = self._tokenizer.encode(_SURROGATES.sub("?", text), add_special_tokens=False)
        return found.ids, np.array(found.offsets).reshape(-1, 2)

    def _batches(self, texts: Sequence[str]) -> Iterator[list[_Text]]:
        """Texts with the same number of pieces, which need no padding."""
        distinct: dict[str, _Text] = {}
        for index, text in enumerate(texts):
            if text not in distinct:
                distinct[text] = _Text(*self._split(text), [])
            distinct[text].indices.append(index)
        ordered = sorted(distinct.values(), key=lambda text: len(text.ids))
        for length, group in groupby(ordered, lambda text: len(text.ids)):
            alike, size = list(group), max(1, _BATCH // (length + 2))
            yield from (alike[first : first + size] for first in range(0, len(alike), size))

    def _vectors(self, batch: list[_Text], spans: Sequence[Spans]) -> list[tuple[int, Vectors]]:
        size = self._room
        windows = [
            self.states([self._head + one.ids[first : first + size] + self._tail for one in batch])
            for first in range(0, max(1, len(batch[0].ids)), size)
        ]
        pooled = [states[:, :1] for states in windows] if self._pooling == "cls" else windows
        sentences = np.hstack(pooled).mean(axis=1)
        pieces = np.hstack([one[:, len(self._head) : -len(self._tail) or None] for one in windows])
        return [
            (index, Vectors(spans[index], _means(states, text.offsets, spans[index]), sentence))
            for text, states, sentence in zip(batch, pieces, sentences, strict=True)
            for index in text.indices
        ]

    def states(self, rows: list[list[int]]) -> Array:
        """(texts, pieces, width), for texts of equally many pieces."""
        ids = np.array([row or [0] for row in rows], np.int64)  # Not every tokenizer adds markers.
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids)}
        feed = {name: given.get(name, np.zeros_like(ids)) for name in self._inputs}
        states: Array = self._session.run([self._output], feed)[0]
        if states.shape[:-1] != ids.shape:
            raise ValueError(f"its output {self._output} has no vector for each word piece")
        return self._top.run(None, {"states": states})[0] if self._top else states


def _session(graph: bytes) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # `encode` gives each core batches of its own.
    options.log_severity_level = 4  # Its errors are raised as well.
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


def _frame(tokenizer: Tokenizer, prefix: str) -> tuple[list[int], list[int]]:
    """The pieces before and after each window's text: the encoder's markers and its prefix."""
    sample = tokenizer.encode("a")
    own = [at for at, sequence in enumerate(sample.sequence_ids) if sequence is not None]
    opening = tokenizer.encode(prefix.rstrip(), add_special_tokens=False).ids
    return sample.ids[: own[0]] + opening, sample.ids[own[-1] + 1 :]


def _means(states: Array, offsets: Array, spans: Spans) -> Array:
    """A span's vector is the mean of its word pieces'."""
    (words,) = np.nonzero(offsets[:, 1] > offsets[:, 0])
    starts, ends = np.array(spans).reshape(-1, 2).T
    first = offsets[words, 1].searchsorted(starts, "right")
    last = offsets[words, 0].searchsorted(ends, "left")
    sums = np.zeros((len(words) + 1, states.shape[1]))
    np.cumsum(states[words], axis=0, dtype=np.float64, out=sums[1:])
    # Zeros that are never written take no memory, however many tokens an unread text has.
    tokens, read = np.zeros((len(spans), states.shape[1]), np.float32), first < last
    tokens[read] = (sums[last[read]] - sums[first[read]]) / (last - first)[read, None]
    return tokens
