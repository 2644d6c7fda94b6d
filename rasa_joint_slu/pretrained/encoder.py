"""Runs an ONNX sentence encoder, for vectors of whole texts and of spans in them."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import onnxruntime
from tokenizers import Encoding, Tokenizer

from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.frames import Array, Vectors
from rasa_joint_slu.pretrained.files import EncoderFiles

_WINDOW = 128
_BATCH = 32
_SURROGATES = re.compile("[\ud800-\udfff]")

Spans = Sequence[tuple[int, int]]


class SentenceEncoder:
    def __init__(self, files: EncoderFiles) -> None:
        options = onnxruntime.SessionOptions()
        # Idle threads that spin would take the cores from the networks that run next.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        try:
            self._tokenizer = Tokenizer.from_file(str(files.tokenizer))
            self._session = onnxruntime.InferenceSession(
                files.network, options, ["CPUExecutionProvider"]
            )
        except Exception as error:  # Both libraries raise plain exceptions.
            raise JointSluError(
                f"The encoder in {files.tokenizer.parent} cannot be read ({error}). Delete it, and "
                "download or copy it again."
            ) from error
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._inputs = [one.name for one in self._session.get_inputs()]
        self._output = self._session.get_outputs()[0].name

    def encode(self, texts: Sequence[str], spans: Sequence[Spans]) -> Iterator[tuple[int, Vectors]]:
        """Each text's index and vectors, the shortest first. Long texts go window by window."""
        order = sorted(range(len(texts)), key=lambda index: len(texts[index]))
        for first in range(0, len(order), _BATCH):
            indices = order[first : first + _BATCH]
            windows = [self._windows(texts[index]) for index in indices]
            states = self._run([window for found in windows for window in found])
            for index, found in zip(indices, windows, strict=True):
                offsets = np.array([offset for window in found for offset in window.offsets])
                yield (
                    index,
                    _pooled(np.vstack([next(states) for _ in found]), offsets, spans[index]),
                )

    def _windows(self, text: str) -> list[Encoding]:
        whole = self._tokenizer.encode(_SURROGATES.sub("?", text), add_special_tokens=False)
        whole.truncate(_WINDOW - 2)
        return [self._tokenizer.post_process(window) for window in [whole, *whole.overflowing]]

    def _run(self, windows: Sequence[Encoding]) -> Iterator[Array]:
        for first in range(0, len(windows), _BATCH):
            rows = [window.ids for window in windows[first : first + _BATCH]]
            lengths = np.array([len(row) for row in rows])
            mask = np.arange(lengths.max()) < lengths[:, None]
            ids = np.zeros(mask.shape, np.int64)
            ids[mask] = np.concatenate(rows)
            given = {"input_ids": ids, "attention_mask": mask.astype(np.int64)}
            feed = {name: given.get(name, np.zeros_like(ids)) for name in self._inputs}
            (states,) = self._session.run([self._output], feed)
            yield from (row[:length] for row, length in zip(states, lengths, strict=True))


def _pooled(states: Array, offsets: Array, spans: Spans) -> Vectors:
    """A span's vector is the mean of its word pieces', and the sentence's the mean of all."""
    words = offsets[:, 1] > offsets[:, 0]  # The encoder's own markers cover no text.
    starts, ends = np.reshape(spans, (-1, 2)).T
    first = np.searchsorted(offsets[words, 1], starts, "right")
    last = np.searchsorted(offsets[words, 0], ends, "left")
    sums = np.cumsum(np.vstack([np.zeros_like(states[0]), states[words]]), axis=0, dtype=np.float64)
    # Zeros that are never written take no memory, however many tokens an unread text has.
    tokens, read = np.zeros((len(spans), states.shape[1]), np.float32), first < last
    tokens[read] = (sums[last[read]] - sums[first[read]]) / (last - first)[read, None]
    return Vectors(spans, tokens, states.mean(axis=0))
