"""`pretrained` on the tagger of a bot with both components."""

import onnx
import pytest

from rasa_joint_slu.features.encoder import SentenceEncoder
from tests.components.project import DOMAIN, Project, Served, classifier, stored, tagger
from tests.pretrained import tiny


@pytest.fixture
def encoders(monkeypatch):
    """The vectors that each encoder that is used gives to one text, in the order of use."""
    seen, encode = [], SentenceEncoder.encode

    def noted(encoder, texts, spans):
        seen.append(next(encode(encoder, ["hello"], [()]))[1].sentence.tolist())
        return encode(encoder, texts, spans)

    monkeypatch.setattr(SentenceEncoder, "encode", noted)
    return seen


def test_the_classifier_learns_from_the_fine_tuned_vectors_that_it_is_served(
    tmp_path, folder, encoders
):
    project, first = Project(tmp_path), tagger(pretrained=str(folder))
    project.train(first, classifier())
    frozen, learnt = encoders[0], encoders[-1]
    model = project.train(first, classifier(epochs=2))  # The tagger comes from Rasa's cache.
    assert encoders[-1] == learnt != frozen
    bot = Served(model)
    encoders.clear()
    bot.parse("hello")
    assert encoders == [learnt]


def test_a_model_needs_neither_its_folder_nor_a_new_training_for_a_response(
    tmp_path, folder, lookups
):
    project, pipeline = Project(tmp_path), (tagger(pretrained=str(folder)), classifier())
    first = project.train(*pipeline)
    project.write(domain=DOMAIN.replace("Where to?", "Whither?"))
    assert stored(project.train(*pipeline)) == stored(first)
    folder.rename(folder.with_name("gone"))
    assert Served(first).parse("hello")["intent"]["name"] == "greet"
    assert lookups == []


def test_an_exported_graph_is_used_as_it_is(tmp_path, folder, encoders):
    (folder / "model.safetensors").unlink()
    onnx.save(tiny.graph(), folder / "model.onnx")
    model = Project(tmp_path).train_nlu(tagger(pretrained=str(folder)))
    assert Served(model).parse("hello")["intent"]["name"] == "greet"
    assert encoders[-1] == encoders[0]
