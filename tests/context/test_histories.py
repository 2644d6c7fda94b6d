from collections import Counter

from rasa_joint_slu.context.histories import Histories
from rasa_joint_slu.context.script import Did, Passage, Question, Said, Wanted
from rasa_joint_slu.context.stories import Situation, walk
from rasa_joint_slu.frames import Entity, Example
from rasa_joint_slu.settings import HistoryMix

DOMAINS = {f"intent{n}": f"domain{n}" for n in range(10)} | {"inform": None}
EXAMPLE = Example("some words", "intent0")


def histories(passages=(), questions=(), domains=DOMAINS):
    return Histories(walk(passages, domains), questions, domains, ["inform"], HistoryMix(), 1)


def shares(found, doubt, part):
    counts = Counter(getattr(found.draw(EXAMPLE, doubt), part) for _ in range(2000))
    return Counter({name: count / 2000 for name, count in counts.items()})


def test_vague_words_are_shown_in_their_domain_and_clear_ones_in_any():
    assert shares(histories(), 1, "domain")["domain0"] > 0.85
    clear = shares(histories(), 0, "domain")
    assert clear["domain0"] < 0.45
    assert len(clear) == 11


def test_every_example_is_sometimes_shown_without_history():
    assert Situation() in {histories().draw(EXAMPLE, 1)} | set(
        map(histories().draw, [EXAMPLE] * 50, [1] * 50)
    )


def test_one_story_counts_for_little_and_many_for_much():
    story = Passage((Said("intent1"), Did("ask"), Said("intent0", "some words")))
    assert shares(histories([story]), 0, "intent")["intent1"] < 0.25
    assert shares(histories([story] * 200), 0, "intent")["intent1"] > 0.8


def test_requests_interrupt_forms_and_answers_follow_their_question():
    found = histories(questions=[Question("form", "origin", (Wanted("city"),))])
    assert shares(found, 0, "slot")["origin"] > 0.1
    asked = found.asking_for(Example("Rome", "inform", (Entity(0, 4, "city"),)))
    assert (asked.action, asked.slot) == ("form", "origin")


def test_a_bot_without_stories_forms_or_domains_has_no_context():
    assert histories(domains={"greet": None}).names() == {}
