"""The real encoder's vectors."""

import re
from pathlib import Path

import numpy as np
import pytest

from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.frames import Array, Vectors
from rasa_joint_slu.pretrained.encoder import SentenceEncoder
from rasa_joint_slu.pretrained.files import EncoderFiles, find


@pytest.fixture(scope="module")
def encoder(minilm: EncoderFiles) -> SentenceEncoder:
    return SentenceEncoder(minilm)


def encode(encoder: SentenceEncoder, *texts: str) -> list[Vectors]:
    spans = [[word.span() for word in re.finditer(r"\S+", text)] for text in texts]
    found = dict(encoder.encode(texts, spans))
    return [found[index] for index in range(len(texts))]


def likeness(first: Array, second: Array) -> float:
    return first @ second / np.linalg.norm(first) / np.linalg.norm(second)


def test_paraphrases_lie_close(encoder: SentenceEncoder) -> None:
    rain, wet, bill = encode(encoder, "will it rain", "do I need an umbrella", "pay my bill")
    assert likeness(rain.sentence, wet.sentence) > likeness(rain.sentence, bill.sentence) + 0.1


def test_a_texts_vectors_do_not_depend_on_its_batch(encoder: SentenceEncoder) -> None:
    (alone,), (_, batched) = encode(encoder, "to Oslo"), encode(encoder, "word " * 50, "to Oslo")
    np.testing.assert_allclose(alone.tokens, batched.tokens, atol=1e-4)
    np.testing.assert_allclose(alone.sentence, batched.sentence, atol=1e-4)


def test_text_beyond_the_window_is_read_to_its_end(encoder: SentenceEncoder) -> None:
    start = "please tell me " * 200
    long, dog, bill = encode(encoder, start + "about my dog", "my dog", "my bill")
    assert long.tokens.shape == (603, 384)
    assert long.tokens.any(axis=1).all()
    last = long.tokens[-1]
    assert likeness(last, dog.tokens[-1]) > likeness(last, bill.tokens[-1]) + 0.2


@pytest.mark.parametrize(
    "text",
    ["", "\u200b", "\ud83d to Oslo", "🙂 é\u0301 東京", "x" * 5000],
    ids=["empty", "invisible", "surrogate", "scripts", "one long word"],
)
def test_awkward_text_has_a_finite_vector_for_each_span(
    encoder: SentenceEncoder, text: str
) -> None:
    (vectors,) = encode(encoder, text)
    assert vectors.tokens.shape == (len(text.split()), 384)
    assert np.isfinite(np.vstack([vectors.tokens, vectors.sentence])).all()


@pytest.mark.parametrize("name", ["onnx/model.onnx", "tokenizer.json"])
def test_a_broken_file_is_an_error_that_names_the_fix(folder: Path, name: str) -> None:
    (folder / name).unlink()
    (folder / name).write_text("broken")
    with pytest.raises(JointSluError, match=r"(?s)cannot be read .* download or copy it again"):
        SentenceEncoder(find(str(folder)))
