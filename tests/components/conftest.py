from pathlib import Path

import pytest

from tests.components.project import Project, Served, classifier, tagger


@pytest.fixture
def project(tmp_path: Path) -> Project:
    return Project(tmp_path)


@pytest.fixture(scope="session")
def model(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """The tiny bot with both networks, trained well enough for its own examples."""
    return Project(tmp_path_factory.mktemp("bot")).train(
        tagger(epochs=4), classifier(epochs=4, domain_slot="topic")
    )


@pytest.fixture(scope="session")
def bot(model: Path) -> Served:
    return Served(model)
