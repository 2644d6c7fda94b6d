"""Finding, reading and caching an encoder's files."""

import importlib
import json
import shutil
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import onnx
import pytest
from huggingface_hub import HfApi

from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.features import encoder_files
from rasa_joint_slu.features.encoder import ENGLISH, MULTILINGUAL, fetch_encoder, fingerprint
from tests.pretrained import tiny
from tests.pretrained.tiny import encode, rows


def read(folder):
    return rows(fetch_encoder(str(folder)))


@pytest.mark.parametrize(
    ("language", "name"),
    [(one, ENGLISH) for one in ("en", "en-US", "en_GB", "EN")]
    + [(one, MULTILINGUAL) for one in ("de", "enq", "xx")],
)
def test_the_language_picks_the_default(empty_cache, lookups, language, name):
    with pytest.raises(JointSluError, match=f"'{name}' is not in the cache.* Check the network"):
        fetch_encoder(True, language)


@pytest.mark.parametrize("name", ["onnx/model.onnx", "model.onnx"])
@pytest.mark.parametrize("opset", [17, 18])
def test_an_exported_graph_gives_the_same_vectors_as_its_weights(folder, name, opset):
    expected, graph = read(folder), tiny.graph()
    graph.opset_import[0].version = opset
    (folder / "model.safetensors").unlink()
    (folder / "onnx").mkdir()
    onnx.save(graph, folder / name)
    np.testing.assert_allclose(read(folder), expected, atol=1e-5)


def test_roberta_counts_positions_from_after_its_padding(folder):
    expected, weights = read(folder), tiny.weights()
    table = "embeddings.position_embeddings.weight"
    weights[table] = np.pad(weights[table], [(2, 0), (0, 0)])
    named = {f"roberta.{name}": array for name, array in weights.items()}
    tiny.write(folder, named, model_type="xlm-roberta", pad_token_id=1)
    np.testing.assert_array_equal(read(folder), expected)


def without_markers(folder):
    path = folder / "tokenizer.json"
    tiny.write_json(path, json.loads(path.read_text()) | {"post_processor": None})
    return fetch_encoder(str(folder))


def test_the_sentence_is_the_mean_of_all_states_or_the_first_as_stated(folder):
    (mean,) = encode(fetch_encoder(str(folder)), "a b c")
    tiny.write_json(folder / "1_Pooling/config.json", {"pooling_mode_cls_token": True})
    (first,) = encode(fetch_encoder(str(folder)), "a b c")
    (states,) = encode(without_markers(folder), "[CLS] a b c [SEP]")
    np.testing.assert_allclose(mean.sentence, states.tokens.mean(axis=0), atol=1e-5)
    np.testing.assert_allclose(first.sentence, states.tokens[0], atol=1e-5)


def test_empty_text_has_a_vector_even_without_markers(folder):
    assert np.isfinite(rows(without_markers(folder), "")).all()


@pytest.mark.parametrize(
    "stated",
    [
        {"prompts": {"query": "q: ", "passage": "p: "}},
        {"prompts": {"query": "x: ", "own": "q: "}, "default_prompt_name": "own"},
    ],
)
def test_a_stated_prefix_is_read_before_the_text_and_kept(folder, stated):
    expected = rows(fetch_encoder(str(folder)), "q: fly to oslo")[1:]
    tiny.write_json(folder / "config_sentence_transformers.json", stated)
    for _ in ("converted", "cached"):
        np.testing.assert_allclose(read(folder), expected, atol=1e-5)


def test_the_fingerprint_follows_the_weights_and_not_the_path(folder, tmp_path):
    before, vectors = fingerprint(str(folder)), read(folder)
    assert fingerprint(str(shutil.copytree(folder, tmp_path / "copy"))) == before
    tiny.write(folder, tiny.weights(seed=1))
    assert fingerprint(str(folder)) != before
    assert not np.allclose(read(folder), vectors)


@pytest.mark.parametrize("name", ["*.zip", "*.npz"])
def test_an_encoder_is_converted_once_and_again_if_the_cache_is_damaged(folder, empty_cache, name):
    expected = read(folder)
    (cached,) = empty_cache.rglob(name)
    content, inode = cached.read_bytes(), cached.stat().st_ino
    read(folder)
    assert cached.stat().st_ino == inode
    cached.write_bytes(content[:100])
    np.testing.assert_array_equal(read(folder), expected)
    assert cached.read_bytes() == content


def test_a_cache_that_cannot_be_written_costs_only_time(folder, empty_cache, caplog):
    empty_cache.touch()
    assert read(folder).shape == (4, tiny.WIDTH)
    assert "Set HF_HOME" in caplog.text


def cached_as(name, folder, cache):
    repository, commit = cache / f"hub/models--{name.replace('/', '--')}", "a" * 40
    shutil.copytree(folder, repository / "snapshots" / commit)
    (repository / "refs").mkdir()
    (repository / "refs/main").write_text(commit)
    return name


def test_files_that_another_program_cached_serve_without_a_network(folder, empty_cache, lookups):
    name = cached_as("some/encoder", folder, empty_cache)
    np.testing.assert_array_equal(read(name), read(folder))


def test_e5_gets_the_prefix_that_its_files_leave_out(folder, empty_cache, lookups):
    expected = rows(fetch_encoder(str(folder)), "query: fly to oslo")[1:]
    name = cached_as("intfloat/e5-small-v2", folder, empty_cache)
    np.testing.assert_allclose(read(name), expected, atol=1e-5)


@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json", "config.json"])
def test_an_incomplete_folder_is_told_what_it_lacks(folder, name):
    (folder / name).unlink()
    with pytest.raises(JointSluError, match=rf"has no {name}.*\. Name a"):
        read(folder)


@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer.json", "config.json"])
def test_a_broken_file_is_an_error_that_names_the_fix(folder, name):
    (folder / name).write_text("broken")
    with pytest.raises(JointSluError, match=r"(?s)cannot be read .* download or copy it again"):
        read(folder)


@pytest.mark.parametrize("config", [{"model_type": "mpnet"}, {"hidden_act": "relu"}])
def test_another_architecture_is_told_how_to_export_it(folder, config):
    with pytest.raises(JointSluError, match=r"not a plain BERT .*optimum-cli export onnx"):
        read(tiny.write(folder, **config))


@pytest.mark.parametrize("name", ["not a name", "./no/such/folder", ""])
def test_a_bad_name_is_an_error_that_names_the_fix(lookups, name):
    with pytest.raises(JointSluError, match=f"'{name}' is not a folder here.* Check the name"):
        fetch_encoder(name)
    assert lookups == []


def test_a_file_in_place_of_its_folder_is_an_error_that_names_the_fix(folder):
    with pytest.raises(JointSluError, match=r"is a file\. Name the folder"):
        read(folder / "model.safetensors")


@pytest.mark.parametrize(
    ("status", "message"),
    [(401, "no such model"), (404, "no such model"), (503, "could not be downloaded")],
)
def test_a_wrong_name_is_told_from_an_outage(empty_cache, monkeypatch, caplog, status, message):
    caplog.set_level("INFO")

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_error(status)

    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        hub = HfApi(f"http://127.0.0.1:{server.server_port}", token=False)
        monkeypatch.setattr(encoder_files, "model_info", hub.model_info)
        with pytest.raises(JointSluError, match=message):
            fetch_encoder("some/encoder")
    assert "HTTP Request" not in caplog.text


@pytest.mark.parametrize("package", ["huggingface_hub", "onnx", "onnxruntime", "tokenizers"])
def test_a_missing_extra_is_an_error_that_names_it(monkeypatch, package):
    monkeypatch.setitem(sys.modules, package, None)
    for name in ("encoder", "encoder_runtime"):
        monkeypatch.delitem(sys.modules, f"rasa_joint_slu.features.{name}")
    with pytest.raises(JointSluError, match=rf"'{package}'.*pip install \"\.\[pretrained\]\""):
        importlib.import_module("rasa_joint_slu.features.encoder")
