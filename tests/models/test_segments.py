"""Which reading of a message in parts is the main one."""

import numpy as np
import pytest

from rasa_joint_slu.data.frames import Vectors
from rasa_joint_slu.features.featurizer import Text
from rasa_joint_slu.features.gazetteer import NEGATOR, Gazetteer
from rasa_joint_slu.features.tokens import split
from rasa_joint_slu.models.intents import IntentLabels
from rasa_joint_slu.models.segments import Segment, choose, spans

NAMES = ["pay", "transfer", "deny"]
LABELS = IntentLabels(NAMES, NAMES, minor=["deny"])


def read_as(intent, confidence):
    shares = np.eye(len(NAMES) + 1)[NAMES.index(intent)] * confidence
    return Segment(Text("words", split("words"), [], Vectors()), 0, shares, None, 0)


@pytest.mark.parametrize(
    ("whole", "parts", "expressed"),
    [
        (("pay", 0.9), [("pay", 0.3), ("transfer", 0.7)], ["pay"]),
        (("pay", 0.5), [("deny", 0.9), ("transfer", 0.7)], ["transfer", "deny"]),
        (("deny", 0.9), [("deny", 0.9), ("transfer", 0.7)], ["transfer", "deny"]),
        (("pay", 0.9), [("transfer", 0.95), ("pay", 0.8)], ["pay", "transfer"]),
    ],
)
def test_a_part_leads_only_over_courtesy_or_a_less_sure_whole(whole, parts, expressed):
    _, found = choose(read_as(*whole), [read_as(*part) for part in parts], LABELS)
    assert [span.name for span in found] == expressed


@pytest.mark.parametrize(
    ("string", "share", "parts"),
    [
        ("never cancel it", 0.4, []),
        ("no cancel it", 0.9, ["no", "cancel it"]),
        ("no, cancel it", 0.2, ["no,", "cancel it"]),
        ("yes cancel it", 0.2, ["yes", "cancel it"]),
    ],
)
def test_only_a_sure_cut_parts_a_negator_from_its_clause(string, share, parts):
    text = Text.read(string, Gazetteer({NEGATOR: ["no", "never"]}, {}), Vectors())
    shares = [share if token.word == "cancel" else 0.01 for token in text.tokens]
    scores = np.log([[0.99 - one, one, 0.01] for one in shares])
    assert [string[start:end] for start, end in spans(text, scores, [])] == parts
