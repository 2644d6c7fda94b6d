"""The real encoder's vectors."""

from pathlib import Path

import numpy as np
import pytest
from huggingface_hub import hf_hub_download

from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.features.encoder import SentenceEncoder, fetch_encoder, fingerprint
from tests.pretrained.tiny import encode, rows

EXPORTED = "Xenova/all-MiniLM-L6-v2"


@pytest.fixture(scope="module")
def encoder():
    return fetch_encoder(True, "en")


@pytest.fixture(scope="module")
def unquantised():
    files = (hf_hub_download(EXPORTED, name) for name in ("onnx/model.onnx", "tokenizer.json"))
    return SentenceEncoder(*(Path(file).read_bytes() for file in files))


def likeness(first, second):
    norms = np.linalg.norm(first, axis=-1) * np.linalg.norm(second, axis=-1)
    return (first * second).sum(axis=-1) / norms


def test_paraphrases_lie_close(encoder):
    rain, wet, bill = encode(encoder, "will it rain", "do I need an umbrella", "pay my bill")
    assert likeness(rain.sentence, wet.sentence) > likeness(rain.sentence, bill.sentence) + 0.1


@pytest.mark.parametrize("source", [True, EXPORTED], ids=["safetensors", "onnx"])
def test_the_vectors_are_those_of_the_published_float_graph(unquantised, source):
    text = "Book a table for two in Ljubljana at 7pm"
    assert likeness(rows(fetch_encoder(source), text), rows(unquantised, text)).min() > 0.99


def test_training_and_serving_see_the_same_vectors(encoder):
    texts = ["to Oslo", "word " * 50, "", "to Rome", "to Oslo", *(f"at {n}" for n in range(80))]
    for text, batched in zip(texts, encode(encoder, *texts), strict=True):
        together = np.vstack([batched.tokens, batched.sentence])
        np.testing.assert_allclose(together, rows(encoder, text), atol=1e-5)


def test_a_text_that_comes_twice_keeps_each_ones_spans(encoder):
    found = dict(encoder.encode(["to Oslo"] * 2, [[(0, 2), (3, 7)], [(3, 7)]]))
    np.testing.assert_array_equal(found[0].tokens[1:], found[1].tokens)


def test_no_texts_give_no_vectors(encoder):
    assert encode(encoder) == []


def test_text_beyond_the_window_is_read_to_its_end(encoder):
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
def test_awkward_text_has_a_finite_vector_for_each_span(encoder, text):
    vectors = rows(encoder, text)
    assert vectors.shape == (len(text.split()) + 1, 384)
    assert np.isfinite(vectors).all()


def test_a_saved_encoder_needs_no_cache_and_no_network(encoder, tmp_path, empty_cache, lookups):
    encoder.save(tmp_path / "model")
    np.testing.assert_array_equal(rows(SentenceEncoder.load(tmp_path / "model")), rows(encoder))
    assert sum(file.stat().st_size for file in (tmp_path / "model").iterdir()) < 25e6
    assert (lookups, empty_cache.exists()) == ([], False)


def test_a_damaged_copy_is_an_error_that_names_the_fix(encoder, tmp_path):
    encoder.save(tmp_path)
    (file,) = tmp_path.iterdir()
    content = bytearray(file.read_bytes())
    content[len(content) // 2] ^= 1
    file.write_bytes(content)
    with pytest.raises(JointSluError, match=r"cannot be read .* `rasa train --force`"):
        SentenceEncoder.load(tmp_path)


def test_a_cached_encoder_needs_no_network(encoder, lookups):
    assert fingerprint(True, "en") == fingerprint("sentence-transformers/all-MiniLM-L6-v2", "de")
    np.testing.assert_array_equal(rows(fetch_encoder(True, "en")), rows(encoder))
    assert lookups == []
