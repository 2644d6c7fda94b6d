"""Each network fits a tiny set, and is the same after saving and loading."""

import gc
from dataclasses import replace
from typing import get_args

import numpy as np
import pytest
import tensorflow as tf

from rasa_joint_slu.data.frames import Context, Example, Vectors
from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.models.domain_model import DomainModel
from rasa_joint_slu.models.tagger import Tagger
from rasa_joint_slu.settings import (
    DEFAULT_CLASSIFIER,
    DEFAULT_TAGGER,
    PAPER_CLASSIFIER,
    PAPER_TAGGER,
    Encoder,
)
from rasa_joint_slu.training.domain_model import train_domain_model
from rasa_joint_slu.training.tagger import train_tagger

TINY = {
    "fly": "fly to [Rome](city:to) | fly from [New York](city:from) | flights to [Oslo](city:to)",
    "rain": "will it rain in [Oslo](city) | is it raining | rain [today](day)",
}
DOMAINS = {"fly": "travel", "rain": "weather"}


def brief(settings, **schedule):
    return replace(settings, schedule=replace(settings.schedule, **{"epochs": 3, **schedule}))


def frames(model, bot):
    more = [{}] if isinstance(model, DomainModel) else []
    return [model.predict(one.text, Context(), one.vectors, *more) for one in bot.examples]


@pytest.mark.parametrize("encoder", get_args(Encoder))
@pytest.mark.parametrize("preset", [DEFAULT_TAGGER, PAPER_TAGGER], ids=["default", "paper"])
def test_the_tagger_fits_and_reloads(bot_with, tmp_path, preset, encoder):
    bot = bot_with(TINY | {"rain": TINY["rain"] + " | will it rain [today](day)"}, DOMAINS)
    tagger = train_tagger(bot, brief(preset.with_encoder(encoder), epochs=4))
    tagger.save(tmp_path)
    found = frames(tagger, bot)
    assert [(next(iter(one.intents)), one.entities) for one in found] == [
        (one.intent, one.entities) for one in bot.examples
    ]
    assert frames(Tagger.load(tmp_path), bot) == found


@pytest.mark.parametrize("preset", [DEFAULT_CLASSIFIER, PAPER_CLASSIFIER], ids=["default", "paper"])
def test_the_domain_model_fits_and_reloads(bot_with, tmp_path, preset):
    bot = bot_with(TINY, DOMAINS)
    model = train_domain_model(bot, brief(preset))
    model.save(tmp_path)
    found = frames(model, bot)
    assert [next(iter(one.domains)) for one in found] == [DOMAINS[e.intent] for e in bot.examples]
    assert frames(DomainModel.load(tmp_path), bot) == found


@pytest.mark.parametrize(
    ("train", "preset"), [(train_tagger, DEFAULT_TAGGER), (train_domain_model, DEFAULT_CLASSIFIER)]
)
def test_a_model_that_is_dropped_leaves_no_graph_behind(bot, train, preset):
    def graphs():
        gc.collect()
        return sum(type(item) is tf.Graph for item in gc.get_objects())

    counts = []
    for _ in range(2):
        train(bot, brief(preset, epochs=1))
        counts.append(graphs())
    assert counts[1] == counts[0]


def test_a_swapped_out_model_is_freed_before_any_collection(tagger, tmp_path):
    tagger.save(tmp_path)
    gc.disable()
    try:
        counts = []
        for _ in range(3):
            Tagger.load(tmp_path).predict("stop", Context(), Vectors())
            counts.append(sum(type(item) is tf.Operation for item in gc.get_objects()))
    finally:
        gc.enable()
    assert counts[2] == counts[0]


def test_the_seed_decides_the_weights(bot):
    one, again, other = (
        train_tagger(bot, brief(DEFAULT_TAGGER, epochs=1, seed=seed)).ensemble.arrays["table"]
        for seed in (1, 1, 2)
    )
    assert np.array_equal(one, again)
    assert not np.array_equal(one, other)


def test_dense_features_alone_can_tell_two_intents_apart(bot_with):
    def vectors(index):
        return Vectors([(0, 4)], np.eye(2, dtype=np.float32)[[index]], np.eye(2)[index])

    examples = [Example("same", name, vectors=vectors(n)) for n, name in enumerate("ab")]
    bot = replace(bot_with({"a": "", "b": ""}), examples=examples)
    tagger = train_tagger(bot, brief(DEFAULT_TAGGER))
    assert [next(iter(frame.intents)) for frame in frames(tagger, bot)] == ["a", "b"]
    with pytest.raises(JointSluError, match="3 wide"):
        tagger.predict("same", Context(), Vectors(sentence=np.ones(3)))


def test_of_a_very_long_example_the_start_is_learnt(bot_with, caplog):
    bot = bot_with({**TINY, "essay": "blah [Rome](city) " * 50_000})
    tagger = train_tagger(bot, brief(DEFAULT_TAGGER, epochs=1))
    assert next(iter(tagger.predict("blah blah", Context(), Vectors()).intents)) == "essay"
    assert "first 256" in caplog.text
    assert "blah" not in caplog.text


def test_more_intents_than_the_linear_model_fits_at_once_are_all_learnt(bot_with):
    words = [f"{a}{b}o{b}{a}" for a in "bcdfghjklm" for b in "npqrstvwxz"]
    bot = bot_with({f"i{n}": f"{word} | say {word}" for n, word in enumerate(words)})
    tagger = train_tagger(bot, brief(DEFAULT_TAGGER, epochs=2))
    assert [next(iter(one.intents)) for one in frames(tagger, bot)] == [
        e.intent for e in bot.examples
    ]


def test_an_intent_whose_examples_are_all_blank_does_not_stop_training(bot_with):
    bot = bot_with({**TINY, "blank": ""}, {**DOMAINS, "blank": "void"})
    frame = frames(train_tagger(bot, brief(DEFAULT_TAGGER, epochs=1)), bot)[0]
    assert next(iter(frame.intents)) == "fly"
