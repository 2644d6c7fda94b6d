"""The pipelines under comparison."""

from typing import Any

Pipeline = list[dict[str, Any]]

SYNONYMS = {"name": "EntitySynonymMapper"}
WORDS = {"name": "WhitespaceTokenizer"}
COUNTS: Pipeline = [
    {"name": "CountVectorsFeaturizer"},
    {"name": "CountVectorsFeaturizer", "analyzer": "char_wb", "min_ngram": 1, "max_ngram": 4},
]
SENTENCE_ENCODER: Pipeline = [WORDS, {"name": "rasa_joint_slu.SentenceEncoderFeaturizer"}]
LOGISTIC: Pipeline = [WORDS, *COUNTS, {"name": "LogisticRegressionClassifier"}]

FLOOR: Pipeline = [SYNONYMS]
LINEAR_CRF: Pipeline = [*LOGISTIC, {"name": "CRFEntityExtractor"}, SYNONYMS]


def diet(epochs: int = 100, **more: Any) -> Pipeline:
    """Rasa's default pipeline, less the response selector and the fallback."""
    features: Pipeline = [{"name": "RegexFeaturizer"}, {"name": "LexicalSyntacticFeaturizer"}]
    options = {"epochs": epochs, "constrain_similarities": True, "random_seed": 1, **more}
    return [WORDS, *features, *COUNTS, {"name": "DIETClassifier", **options}, SYNONYMS]


def tagger(**options: Any) -> Pipeline:
    return [{"name": "rasa_joint_slu.JointTagger", **options}, SYNONYMS]


def classifier(**options: Any) -> Pipeline:
    return [{"name": "rasa_joint_slu.ContextualDomainClassifier", **options}]


def both(**options: Any) -> Pipeline:
    return [*tagger(**options), *classifier(**options)]
