"""Fine-tuning, on a tiny encoder of random weights: all that it knows, it has from the bot."""

from dataclasses import replace

import numpy as np
import pytest

from rasa_joint_slu.data.dataset import Dataset
from rasa_joint_slu.data.frames import Entity, Example
from rasa_joint_slu.features.encoder import fetch_pretrained
from rasa_joint_slu.models.tagger import Tagger
from rasa_joint_slu.networks.runtime import serve
from rasa_joint_slu.networks.transformer import TransformerNetwork
from rasa_joint_slu.settings import DEFAULT_TAGGER, PAPER_TAGGER, FineTuning, Schedule
from rasa_joint_slu.training.tagger import train_tagger
from tests.pretrained import tiny

TRIPS = [f"{verb} to {city}" for verb in ("fly", "go", "ride") for city in ("oslo", "rome", "bern")]
BILLS = [f"{verb} {whose} bill" for verb in ("pay", "show", "send") for whose in ("my", "our")]
BOT = Dataset(
    [Example(one, "travel", (Entity(len(one) - 4, len(one), "city"),)) for one in TRIPS]
    + [Example(one, "billing") for one in BILLS],
    {"travel": None, "billing": None},
)
QUICK = replace(
    DEFAULT_TAGGER,
    schedule=Schedule(min_steps=20),
    fine_tuning=FineTuning(learning_rate=1e-2, fewest=1000),
)


@pytest.fixture
def pretrained(folder):
    """As BERT's weights are before it is trained. Wilder ones give all texts much one vector."""
    weights = {
        name: one / 5 + name.endswith("LayerNorm.weight") for name, one in tiny.weights().items()
    }
    return fetch_pretrained(str(tiny.write(folder, weights)))


def gap(encoder):
    """How far apart the two intents' mean vectors lie, at length 1."""
    means = []
    for texts in (TRIPS, BILLS):
        rows = np.array([one.sentence for one in tiny.encode(encoder, *texts)])
        means.append((rows / np.linalg.norm(rows, axis=1, keepdims=True)).mean(axis=0))
    return np.linalg.norm(means[0] - means[1])


def test_the_layers_that_are_trained_are_those_that_are_served(pretrained):
    base, text, spans = pretrained.base, "fly to oslo", [(0, 3), (4, 6), (7, 11)]
    pieces, same = base.pieces(text), np.eye(tiny.WIDTH, dtype=np.float32)
    batch = {"states": base.states([pieces.ids]), "pooling": base.pooling(pieces, spans)[None]}
    heads = {"intent": same, "tag": same, "tag_bias": 0 * same[0]}
    network = TransformerNetwork(pretrained.top, *[tiny.WIDTH] * 3)
    found = serve(network, {**pretrained.top.weights, **heads}, batch)(batch)
    (served,) = tiny.encode(pretrained.encoder(), text)
    np.testing.assert_allclose(found["tag"][:, 0], served.tokens, atol=0.05)
    assert np.corrcoef(found["label"][0], served.sentence)[0, 1] > 0.999


def test_the_intents_move_apart_and_stay_so_in_the_stored_model(pretrained, tmp_path):
    tagger = train_tagger(BOT, QUICK, None, pretrained)
    assert gap(tagger.encoder) > 1.3 * gap(pretrained.encoder())
    tagger.save(tmp_path)
    np.testing.assert_array_equal(
        tiny.rows(Tagger.load(tmp_path).encoder), tiny.rows(tagger.encoder)
    )


def test_one_bot_leaves_the_cached_encoder_as_it_was(pretrained, folder):
    before = tiny.rows(pretrained.encoder())
    train_tagger(BOT, QUICK, None, pretrained)
    for found in (pretrained, fetch_pretrained(str(folder))):
        np.testing.assert_array_equal(tiny.rows(found.encoder()), before)


@pytest.mark.parametrize("without", ["intents", "entities"])
def test_either_task_is_enough_to_learn_from(pretrained, without):
    tuned = tiny.rows(
        train_tagger(BOT, replace(QUICK, **{without: False}), None, pretrained).encoder
    )
    assert np.isfinite(tuned).all()
    assert not np.allclose(tuned, tiny.rows(pretrained.encoder()), atol=0.01)


def test_an_example_longer_than_the_window_is_learnt_from(pretrained):
    text = "please " * 40 + "fly to oslo"
    long = Example(text, "travel", (Entity(len(text) - 4, len(text), "city"),))
    bot = replace(BOT, examples=[long, *BOT.examples])
    assert np.isfinite(tiny.rows(train_tagger(bot, QUICK, None, pretrained).encoder)).all()


def test_the_papers_preset_leaves_it_frozen(pretrained):
    tagger = train_tagger(BOT, replace(PAPER_TAGGER, schedule=QUICK.schedule), None, pretrained)
    np.testing.assert_array_equal(tiny.rows(tagger.encoder), tiny.rows(pretrained.encoder()))
