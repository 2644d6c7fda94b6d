import pytest

from rasa_joint_slu.data.domains import domains_of, is_settled, reweighed

DOMAINS = {"rain": "sky", "snow": "sky", "book": "travel", "inform": None}


def test_the_best_intents_domain_leads_even_when_another_has_more_in_all():
    ranking = domains_of({"book": 0.4, "rain": 0.3, "snow": 0.3}, DOMAINS, {})
    assert list(ranking) == ["travel", "sky"]
    assert ranking["travel"] >= ranking["sky"]


def test_a_shared_intent_takes_the_conversations_domain_or_none():
    intents = {"inform": 0.9, "book": 0.1}
    assert domains_of(intents, DOMAINS, {"sky": 1.0}) == pytest.approx({"sky": 0.9, "travel": 0.1})
    assert domains_of(intents, DOMAINS, {}) == {}


def test_the_belief_in_a_domain_reorders_its_intents():
    ranking = reweighed({"book": 0.6, "rain": 0.4}, {"rain": 0.9, "book": 0.1}, 1)
    assert ranking == pytest.approx({"rain": 6 / 7, "book": 1 / 7})
    assert next(iter(ranking)) == "rain"


def test_an_intent_without_a_factor_loses_nothing_to_the_likeliest():
    intents = {"inform": 0.7, "book": 0.3}
    assert reweighed(intents, {"book": 0.5}, 1) == pytest.approx(intents)


def test_no_confidence_rises_above_the_ceiling():
    ranking = reweighed({"book": 0.3, "rain": 0.3}, {"rain": 1.0, "book": 0.0}, 0.3)
    assert max(ranking.values()) == pytest.approx(0.3)


def test_an_intent_that_was_cut_from_the_ranking_can_come_back():
    ranking = reweighed({"rain": 0.4}, {"rain": 0.01, "snow": 0.01, "book": 0.99}, 1)
    assert list(ranking) == ["book", "rain", "snow"]


@pytest.mark.parametrize(
    ("intents", "settled"),
    [
        ({"rain": 0.5, "snow": 0.45, "book": 0.01}, True),
        ({"rain": 0.7, "book": 0.3}, False),
        ({"rain": 0.7, "inform": 0.3}, False),
        ({"rain": 0.95}, True),
        ({"rain": 0.4}, False),
    ],
)
def test_the_domain_is_settled_where_no_other_comes_near(intents, settled):
    assert is_settled(intents, DOMAINS) == settled


def test_a_name_for_two_requests_has_the_domain_of_its_first_part_that_has_one():
    assert domains_of({"inform+book+rain": 0.9}, DOMAINS, {"sky": 1.0}) == {"travel": 1.0}
