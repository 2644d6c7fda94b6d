import pytest

from rasa_joint_slu.context.domains import domains_of, reweighed

DOMAINS = {"rain": "sky", "snow": "sky", "book": "travel", "inform": None}


def test_the_best_intents_domain_leads_even_when_another_has_more_in_all():
    ranking = domains_of({"book": 0.4, "rain": 0.3, "snow": 0.3}, DOMAINS, {})
    assert list(ranking) == ["travel", "sky"]
    assert ranking["travel"] >= ranking["sky"]


def test_a_shared_intent_takes_the_conversations_domain_or_none():
    intents = {"inform": 0.9, "book": 0.1}
    assert domains_of(intents, DOMAINS, {"sky": 1.0}) == pytest.approx({"sky": 0.9, "travel": 0.1})
    assert domains_of(intents, DOMAINS, {}) == {}


def reranked(intents, belief, ceiling):
    ranking = reweighed(intents, DOMAINS, belief, ceiling)
    return {name: share for name, share in ranking.items() if share}


def test_the_belief_in_a_domain_reorders_its_intents():
    ranking = reranked({"book": 0.6, "rain": 0.4}, {"sky": 0.9, "travel": 0.1}, 1)
    assert ranking == pytest.approx({"rain": 6 / 7, "book": 1 / 7})
    assert next(iter(ranking)) == "rain"


def test_a_shared_intent_loses_nothing_to_the_likeliest_domain():
    intents = {"inform": 0.7, "book": 0.3}
    belief = {"sky": 0.0, "travel": 1.0, "": 0.0}
    assert reranked(intents, belief, 1) == pytest.approx(intents)


def test_no_confidence_rises_above_the_ceiling():
    ranking = reweighed({"book": 0.3, "rain": 0.3}, DOMAINS, {"sky": 1.0, "travel": 0.0}, 0.3)
    assert max(ranking.values()) == pytest.approx(0.3)


def test_an_intent_that_was_cut_from_the_ranking_can_come_back():
    ranking = reweighed({"rain": 0.4}, DOMAINS, {"sky": 0.01, "travel": 0.99}, 1)
    assert list(ranking) == ["book", "inform", "rain", "snow"]
