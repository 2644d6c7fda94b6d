from dataclasses import replace

import pytest

from rasa_joint_slu.settings import DEFAULT_TAGGER, PAPER_TAGGER, Schedule, TaggerSettings


def test_small_data_gets_a_minimum_of_steps_and_large_data_its_passes():
    assert Schedule().steps(100) == Schedule().min_steps
    assert Schedule().steps(12_800) == 1200


def test_very_large_data_gets_fewer_passes():
    assert Schedule().steps(128_000) == 6000


def test_fewer_epochs_shorten_small_data_too():
    assert Schedule(epochs=3).steps(100) == Schedule().min_steps / 4


def test_diets_hundred_epochs_are_passes_and_not_a_multiple_of_the_minimum():
    assert Schedule(epochs=100).steps(320) == 1000


def test_large_data_is_varied_less_than_small():
    assert DEFAULT_TAGGER.for_size(200).variation == DEFAULT_TAGGER.variation
    assert DEFAULT_TAGGER.for_size(20_000).dropout < DEFAULT_TAGGER.dropout


@pytest.mark.parametrize("settings", [DEFAULT_TAGGER, replace(PAPER_TAGGER, encoder="rnn")])
def test_the_stored_state_rebuilds_the_same_network(settings):
    assert TaggerSettings.from_state(settings.state()).state() == settings.state()
