"""Version 0.1 stored the featurizer as a commit and a checksum, with no weights."""

import hashlib
import json

import numpy as np
import onnx
import pytest
import safetensors.numpy
from rasa.engine.graph import ExecutionContext, GraphSchema
from rasa.engine.storage.local_model_storage import LocalModelStorage
from rasa.engine.storage.resource import Resource
from rasa.nlu.tokenizers.tokenizer import Token
from rasa.shared.exceptions import RasaException
from rasa.shared.nlu.training_data.message import Message

from rasa_joint_slu import SentenceEncoderFeaturizer
from tests.pretrained import tiny

RECORD = {
    "revision": "751bff37182d3f1213fa05d7196b954e230abad9",
    "weights": "0e77ebe9de4c7b21539057b742e38a210f3a01795286e08d7380e899359e2880",
}


def loaded(path, record, **options):
    storage, resource = LocalModelStorage(path), Resource("featurizer")
    arrays = safetensors.numpy.save({})
    checksum = hashlib.sha256(json.dumps(record, sort_keys=True).encode() + arrays).hexdigest()
    with storage.write_to(resource) as folder:
        (folder / "weights.safetensors").write_bytes(arrays)
        tiny.write_json(folder / "model.json", {"format": 1, "checksum": checksum, **record})
    config = SentenceEncoderFeaturizer.get_default_config() | options
    context = ExecutionContext(GraphSchema({}), node_name="featurizer")
    return SentenceEncoderFeaturizer.load(config, storage, resource, context)


def last_word(featurizer, text):
    """The first numbers of its vector, and of the sentence's."""
    word = text.split()[-1]
    message = Message({"text": text, "text_tokens": [Token(word, len(text) - len(word))]})
    featurizer.process([message])
    return [one.features[0, :3] for one in message.get_dense_features("text")]


def test_the_vectors_are_those_that_the_release_gave(tmp_path):
    featurizer = loaded(tmp_path, RECORD)
    for start, expected in {
        "fly to ": [[0.84191, 0.45123, -0.82903], [0.86465, 0.35457, -0.51435]],
        "please tell me " * 60: [[0.20569, 0.79468, -0.62300], [-0.11546, 0.10426, 0.15426]],
    }.items():
        np.testing.assert_allclose(last_word(featurizer, start + "Ljubljana"), expected, atol=1e-4)


def test_a_folder_serves_until_its_weights_change(tmp_path, folder, lookups):
    graph = folder / "onnx/model.onnx"
    graph.parent.mkdir()
    onnx.save(tiny.graph(), graph)
    checksum = hashlib.sha256(graph.read_bytes() + (folder / "tokenizer.json").read_bytes())
    record = {"revision": None, "weights": checksum.hexdigest()}
    assert np.all(last_word(loaded(tmp_path, record, model=str(folder)), "to oslo"))
    onnx.save(tiny.graph(seed=1), graph)
    with pytest.raises(RasaException, match=r"other weights .* run `rasa train` again"):
        loaded(tmp_path, record, model=str(folder))
    assert lookups == []
