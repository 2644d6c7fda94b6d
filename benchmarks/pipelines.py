"""The pipelines under comparison."""

import json
from pathlib import Path
from typing import Any

Pipeline = list[dict[str, Any]]

SYNONYMS = {"name": "EntitySynonymMapper"}
WORDS = {"name": "WhitespaceTokenizer"}
COUNTS: Pipeline = [
    {"name": "CountVectorsFeaturizer"},
    {"name": "CountVectorsFeaturizer", "analyzer": "char_wb", "min_ngram": 1, "max_ngram": 4},
]
_TRANSFORMER = {"epochs": 100, "constrain_similarities": True, "random_seed": 1}

FLOOR: Pipeline = [SYNONYMS]
LINEAR_CRF: Pipeline = [
    WORDS,
    *COUNTS,
    {"name": "LogisticRegressionClassifier"},
    {"name": "CRFEntityExtractor"},
    SYNONYMS,
]
DIET: Pipeline = [
    WORDS,
    {"name": "RegexFeaturizer"},
    {"name": "LexicalSyntacticFeaturizer"},
    *COUNTS,
    {"name": "DIETClassifier", **_TRANSFORMER},
    SYNONYMS,
]


def tagger(**options: Any) -> Pipeline:
    return [{"name": "rasa_joint_slu.JointTagger", **options}, SYNONYMS]


def both(**options: Any) -> Pipeline:
    """The options are the tagger's."""
    return [*tagger(**options), {"name": "rasa_joint_slu.ContextualDomainClassifier"}]


def config_of(pipeline: Pipeline, language: str = "en") -> dict[str, Any]:
    return {
        "recipe": "default.v1",
        "assistant_id": "benchmark",
        "language": language,
        "pipeline": pipeline,
        "policies": [{"name": "RulePolicy"}],
    }


def write_config(folder: Path, pipeline: Pipeline) -> Path:
    path = folder / "config.yml"
    path.write_text(json.dumps(config_of(pipeline)))
    return path
