"""Components in the wrong order."""

import pytest
from rasa.shared.exceptions import RasaException

from tests.components.project import COUNTS, TOKENIZER, Json, Project, Served, classifier, tagger

MOVE = "stands after ContextualDomainClassifier.* Move ContextualDomainClassifier after it"


@pytest.mark.parametrize("later", [tagger(), {"name": "LogisticRegressionClassifier"}])
def test_an_intent_classifier_may_not_follow_the_domain_classifier(
    project: Project, later: Json
) -> None:
    with pytest.raises(RasaException, match=MOVE):
        project.train_nlu(TOKENIZER, COUNTS, classifier(), later)


def test_the_cache_does_not_hide_a_wrong_order(project: Project) -> None:
    project.train(tagger(), classifier())
    with pytest.raises(RasaException, match=MOVE):
        project.train(classifier(), tagger())
    project.train_nlu(tagger(), classifier())
    with pytest.raises(RasaException, match=MOVE):
        Served(project.train_nlu(classifier(), tagger()))


def test_an_entity_only_tagger_may_follow_the_domain_classifier(project: Project) -> None:
    model = project.train_nlu(classifier(epochs=2), tagger(intent_classification=False))
    assert Served(model).parse("what is the weather")["domain"]["name"] == "weather"


def test_a_later_regex_extractor_gets_a_warning(
    project: Project, caplog: pytest.LogCaptureFixture
) -> None:
    project.train_nlu(tagger(), {"name": "RegexEntityExtractor"})
    assert "second copy of each city. Move it before JointTagger" in caplog.text
