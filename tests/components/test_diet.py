"""Rasa's advice to add DIET is silenced where it is false, and only there."""

import warnings

from tests.components.project import LINEAR, NLU, Json, Project, tagger

GLOSSARY = """
- regex: code
  examples: |
    - [0-9]{5}
- synonym: Paris
  examples: |
    - city of light
"""


def advice(project: Project, *pipelines: list[Json]) -> list[str]:
    """For the last of these pipelines, which are trained in turn."""
    project.write(nlu=NLU + GLOSSARY)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for pipeline in pipelines:
            caught.clear()
            project.train(*pipeline)
    return [str(one.message) for one in caught if "You have defined" in str(one.message)]


def test_only_true_advice_is_left_beside_the_tagger(project: Project) -> None:
    (left,) = advice(project, [tagger()])
    assert "EntitySynonymMapper" in left


def test_a_later_pipeline_without_the_tagger_gets_all_advice(project: Project) -> None:
    assert len(advice(project, [tagger()], [*LINEAR, {"name": "EntitySynonymMapper"}])) == 5
