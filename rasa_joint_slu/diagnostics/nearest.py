"""The training examples that are most like a message."""

from collections.abc import Sequence

import numpy as np
from rapidfuzz import fuzz, process, utils

from rasa_joint_slu.data.frames import MAX_CHARACTERS, Array, Vectors
from rasa_joint_slu.diagnostics.sources import Source
from rasa_joint_slu.features.featurizer import Text
from rasa_joint_slu.models.linear import LinearModel, terms_of
from rasa_joint_slu.models.tagger import Tagger
from rasa_joint_slu.training.passes import encoded

# Of more examples, only those that share the most words are read by the model.
_SHORTLIST = 2000


def nearest(tagger: Tagger, text: Text, sources: Sequence[Source]) -> list[tuple[float, Source]]:
    """By cosine over the linear model's features and the encoder's vectors, the nearest first."""
    strings = [one.example.text[:MAX_CHARACTERS] for one in sources]
    alike = process.extract(
        text.string,
        strings,
        scorer=fuzz.token_sort_ratio,
        processor=utils.default_process,
        limit=_SHORTLIST,
    )
    read = (
        (tagger.ensemble.featurizer.read(one, Vectors()), score, at) for one, score, at in alike
    )
    shortlist = [one for one in read if one[0].tokens]
    if not shortlist:
        return []
    texts, shared_words, places = zip(*shortlist, strict=True)
    linear = tagger.ensemble.linear
    measures = [_by_features(linear, text, texts) if linear else np.array(shared_words) / 100]
    if tagger.encoder:
        vectors = np.array([one.sentence for one in encoded(tagger.encoder, [text, *texts], False)])
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        measures.append(vectors[1:] @ vectors[0])
    found = zip(np.mean(measures, axis=0).tolist(), (sources[at] for at in places), strict=True)
    return sorted(found, key=lambda pair: (-pair[0], pair[1].place))


def _by_features(linear: LinearModel, text: Text, others: Sequence[Text]) -> Array:
    own, query = linear.row(terms_of(text)), np.zeros(len(linear.idf))
    query[own.ids[:-1]] = own.values[:-1]  # The last is the bias. The rest have a length of 1.
    rows = (linear.row(terms_of(one)) for one in others)
    return np.array([min(1.0, query[row.ids] @ row.values) for row in rows])
