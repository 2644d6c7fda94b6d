from collections import Counter

from rasa_joint_slu.data.dialogues import BotStep, EntityMapping, Passage, Question, UserStep
from rasa_joint_slu.data.frames import Entity, Example
from rasa_joint_slu.data.stories import Situation, walk
from rasa_joint_slu.settings import HistoryMix
from rasa_joint_slu.training.histories import Histories

DOMAINS = {f"intent{n}": f"domain{n}" for n in range(10)} | {"inform": None}
EXAMPLE = Example("some words", "intent0")


def histories(passages=(), questions=(), domains=DOMAINS, homes=None):
    stories = walk(passages, domains)
    return Histories(stories, questions, domains, ["inform"], homes or {}, HistoryMix(), 1)


def shares(found, part, example=EXAMPLE):
    counts = Counter(getattr(found.draw(example), part) for _ in range(2000))
    return Counter({name: count / 2000 for name, count in counts.items()})


def test_a_request_is_shown_in_its_domain_in_every_other_and_without_history():
    found = shares(histories(), "domain")
    assert len(found) == 11
    assert 0.3 < found["domain0"] < 0.5
    assert Situation() in set(map(histories().draw, [EXAMPLE] * 50))


def test_a_shared_intents_value_is_shown_in_the_domains_of_its_type():
    answer = Example("Rome", "inform", (Entity(0, 4, "city"),))
    assert set(shares(histories(homes={"city": {"domain3"}}), "domain", answer)) == {
        "domain3",
        None,
    }


def test_one_story_counts_for_little_and_many_for_much():
    story = Passage((UserStep("intent1"), BotStep("ask"), UserStep("intent0", "some words")))
    assert shares(histories([story]), "intent")["intent1"] < 0.25
    assert shares(histories([story] * 200), "intent")["intent1"] > 0.6


def test_requests_interrupt_forms_and_answers_follow_their_question():
    found = histories(questions=[Question("form", "origin", (EntityMapping("city"),))])
    assert shares(found, "slot")["origin"] > 0.05
    asked = found.asking_for(Example("Rome", "inform", (Entity(0, 4, "city"),)))
    assert (asked.action, asked.slot) == ("form", "origin")


def test_a_bot_without_stories_forms_or_domains_has_no_context():
    assert histories(domains={"greet": None}).names() == {}
