"""`SentenceEncoderFeaturizer` in a bot, with the real encoder."""

import sys
from pathlib import Path

import pytest
from rasa.engine.exceptions import GraphSchemaValidationException
from rasa.shared.exceptions import RasaException

from tests.components.project import (
    DOMAIN,
    TOKENIZER,
    Json,
    Project,
    Served,
    classifier,
    stored,
    tagger,
)
from tests.pretrained import tiny


def encoder(**options: object) -> Json:
    return {"name": "rasa_joint_slu.SentenceEncoderFeaturizer", **options}


@pytest.fixture(scope="module")
def model(tmp_path_factory: pytest.TempPathFactory) -> Path:
    pipeline = TOKENIZER, encoder(alias="minilm"), tagger(epochs=2, featurizers=["minilm"])
    return Project(tmp_path_factory.mktemp("bot")).train(*pipeline, classifier(epochs=2))


@pytest.fixture(scope="module")
def bot(model: Path) -> Served:
    return Served(model)


@pytest.mark.parametrize(
    ("text", "intent"), [("snowy, cloudy?", "ask_weather"), ("airline reservation", "book_trip")]
)
def test_words_that_no_example_has_are_understood(bot: Served, text: str, intent: str) -> None:
    assert bot.parse(text)["intent"]["name"] == intent


def test_both_networks_read_both_kinds_of_vectors(model: Path) -> None:
    widths = b'"token_width": 384, "sentence_width": 384'
    assert sum(widths in content for content in stored(model).values()) == 2


def test_text_longer_than_the_encoders_window_is_parsed(bot: Served) -> None:
    assert bot.parse("is the weather sunny " * 200)["intent"]["name"] == "ask_weather"


@pytest.mark.parametrize("text", ["", "weather " * 2000], ids=["empty", "too long"])
def test_an_unreadable_message_gets_no_intent(bot: Served, text: str) -> None:
    assert bot.parse(text)["intent"]["name"] is None


def test_a_model_answers_with_an_empty_cache_and_no_network(model, empty_cache, lookups) -> None:
    assert Served(model).parse("hello")["intent"]["name"] == "greet"
    assert (lookups, empty_cache.exists()) == ([], False)


def test_the_tagger_reads_only_the_featurizers_that_it_names(tmp_path: Path, folder: Path) -> None:
    project, named = Project(tmp_path), tagger(featurizers=["counts"])
    counts = {"name": "CountVectorsFeaturizer", "alias": "counts"}
    beside, alone = (
        stored(project.train_nlu(TOKENIZER, counts, *more, named))
        for more in ([encoder(model=str(folder))], [])
    )
    assert set(alone.values()) < set(beside.values())


def test_a_bot_trains_again_from_the_cache_after_a_response_is_edited(
    tmp_path: Path, folder: Path, lookups: list[object]
) -> None:
    project, pipeline = Project(tmp_path), (TOKENIZER, encoder(model=str(folder)), tagger())
    first = project.train(*pipeline)
    project.write(domain=DOMAIN.replace("Where to?", "Whither?"))
    assert stored(project.train(*pipeline)) == stored(first)
    assert lookups == []


def test_new_weights_in_the_folder_reach_only_the_next_training(
    tmp_path: Path, folder: Path, lookups: list[object]
) -> None:
    project, pipeline = Project(tmp_path), (TOKENIZER, encoder(model=str(folder)), tagger())
    model = project.train_nlu(*pipeline)
    before = Served(model).parse("hello")
    tiny.write(folder, tiny.weights(seed=1))
    assert Served(model).parse("hello") == before
    assert Served(project.train_nlu(*pipeline)).parse("hello") != before
    assert lookups == []


@pytest.mark.parametrize(
    ("pipeline", "message"),
    [
        ([TOKENIZER, encoder(model="not a name")], "'not a name' is not a folder here"),
        ([TOKENIZER, encoder(model_name="minilm")], "Did you mean `model`"),
    ],
    ids=["bad name", "bad option"],
)
def test_a_bad_configuration_is_an_error_that_names_the_fix(
    tmp_path: Path, pipeline: list[Json], message: str
) -> None:
    with pytest.raises(RasaException, match=message):
        Project(tmp_path).train_nlu(*pipeline, tagger())


def test_rasa_asks_for_the_tokenizer_that_it_needs(tmp_path: Path) -> None:
    with pytest.raises(GraphSchemaValidationException, match="require a Tokenizer"):
        Project(tmp_path).train_nlu(encoder(), tagger())


def test_a_missing_extra_is_an_error_that_names_it(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    for name in ("components.sentence_encoder", "features.encoder", "features.encoder_runtime"):
        monkeypatch.delitem(sys.modules, f"rasa_joint_slu.{name}", raising=False)
    monkeypatch.delattr("rasa_joint_slu.features.encoder", raising=False)
    with pytest.raises(RasaException, match=r"needs the package 'onnxruntime'.*\[pretrained\]"):
        Project(tmp_path).train_nlu(TOKENIZER, encoder(), tagger())
