"""Options in config.yml: ours, DIET's and mistaken ones."""

import pytest
from rasa.shared.exceptions import RasaException

from rasa_joint_slu import JointTagger
from rasa_joint_slu.adapters.diet import warn_of_ignored
from tests.components.project import COUNTS, TOKENIZER, Json, Project, Served, classifier, tagger


@pytest.mark.parametrize(
    ("component", "message"),
    [
        (tagger(epoch=3), "JointTagger has no option `epoch`. Did you mean `epochs`?"),
        (tagger(domain_slot="topic"), "no option `domain_slot`.* options are epochs, "),
        (tagger(epochs="many"), "`epochs` of JointTagger is 'many'. It must be a whole number"),
        (tagger(epochs=0), "from 1 up"),
        (tagger(random_seed=True), "`random_seed`.* whole number"),
        (tagger(ranking_length=2.5), "`ranking_length`.* whole number"),
        (tagger(entity_recognition="no"), "true or false"),
        (tagger(featurizers="counts"), r"a list of names, as in \[a, b\]"),
        (tagger(exclude_entities="city"), "a list of names"),
        (tagger(split_entities_by_comma=["city"]), "true or false, or one of them for each"),
        (tagger(encoder="bilstm"), "one of blstm, lstm_la, lstm, rnn"),
        (tagger(intent_classification=False, entity_recognition=False), "Turn one on"),
        (classifier(preset="best"), "one of default, paper"),
        (classifier(domainslot="topic"), "Did you mean `domain_slot`?"),
        (classifier(constrain_similarities=True), "no option `constrain_similarities`"),
    ],
)
def test_a_mistaken_option_is_an_error_that_suggests_the_right_one(
    project: Project, component: Json, message: str
) -> None:
    with pytest.raises(RasaException, match=message):
        project.train_nlu(component)


def test_a_mistyped_featurizer_is_an_error(project: Project) -> None:
    with pytest.raises(RasaException, match=r"names 'count'.* Did you mean `counts`"):
        project.train_nlu(TOKENIZER, COUNTS | {"alias": "counts"}, tagger(featurizers=["count"]))


def test_diets_options_get_one_warning(project: Project, caplog: pytest.LogCaptureFixture) -> None:
    diet = tagger(constrain_similarities=True, batch_size=[64, 256], featurizers=["counts"])
    model = project.train(TOKENIZER, COUNTS | {"alias": "counts"}, diet | {"random_seed": None})
    Served(model).parse("hello")
    (warning,) = [line for line in caplog.messages if "DIETClassifier" in line]
    assert warning.endswith(": batch_size, constrain_similarities.")


def test_an_option_that_changes_diets_answers_is_not_called_safe_to_delete(
    caplog: pytest.LogCaptureFixture,
) -> None:
    options = {"loss_type": "margin", "BILOU_flag": False, "model_confidence": "softmax"}
    options |= {"split_entities_by_comma": False, "renormalize_confidences": True}
    warn_of_ignored(options, JointTagger.get_default_config())
    boundaries, confidence, deletable = caplog.messages
    assert "`BILOU_flag: False`, and may answer differently" in boundaries
    assert "thresholds of FallbackClassifier" in confidence
    assert deletable.endswith("delete from config.yml: model_confidence.")
