from random import Random

import pytest

from rasa_joint_slu.evaluation.baseline import FEWEST_BREAKS, Pair, compare
from rasa_joint_slu.evaluation.outcomes import Outcome
from rasa_joint_slu.evaluation.turns import Prediction, Span, Turn

RIGHT = Outcome(Turn("hi", "a"), Prediction("a", 0.9))
REFUSED = Outcome(Turn("hi", "a"), Prediction("a", 0.9, fell_back=True))
PAIRS = {
    "-": Pair(None, RIGHT, REFUSED),
    "+": Pair(None, REFUSED, RIGHT),
    ".": Pair(None, RIGHT, RIGHT),
}


def worse(conversations):
    """Each word is a conversation, whose messages broke (-), were mended (+) or stayed (.)."""
    [delivered] = compare([[PAIRS[sign] for sign in word] for word in conversations.split()])
    return delivered.worse


@pytest.mark.parametrize(
    "conversations",
    ["--- --- --.", "-" * FEWEST_BREAKS, "- " * 10 + ". " * 5000, "- " * 70 + "+ " * 30],
    ids=["three stories", "one story", "one intent of many", "a net loss"],
)
def test_a_loss_beyond_noise_is_worse(conversations):
    assert worse(conversations)


@pytest.mark.parametrize(
    "conversations",
    ["... ...", "+++ +++ +++", "-" * (FEWEST_BREAKS - 1), "-" * 12 + " ..." * 30, "- + " * 50],
    ids=["the same", "better", "too few", "one story derailed", "even"],
)
def test_noise_is_not_worse(conversations):
    assert not worse(conversations)


def test_equally_good_models_seldom_fail_though_their_mistakes_come_in_runs():
    random = Random(0)

    def conversation():
        return random.choice("-+..") * random.randint(1, 4) + "..."

    assert sum(worse(" ".join(conversation() for _ in range(60))) for _ in range(100)) <= 5


def test_lost_entities_are_worse_though_every_intent_is_right():
    turn = Turn("Oslo", "go", (Span(0, 4, "city", "to"),))
    swapped = Prediction("go", 0.9, (Span(0, 4, "city", "from"),))
    pair = Pair("trip", Outcome(turn, Prediction("go", 0.9, turn.entities)), Outcome(turn, swapped))
    delivered, entities = compare([[pair]] * 8)
    assert (delivered.worse, entities.worse) == (False, True)
    assert entities.measure.describe(entities.broke[0]) == {
        "story": "trip",
        "text": "Oslo",
        "expected": "[Oslo](city, role to)",
        "baseline": "[Oslo](city, role to)",
        "model": "[Oslo](city, role from)",
    }
