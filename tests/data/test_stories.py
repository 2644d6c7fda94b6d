from rasa_joint_slu.data.dialogues import BotStep, Dialogues, LoopStep, Passage, UserStep
from rasa_joint_slu.data.stories import Situation, walk

DOMAINS = {"weather": "sky", "book": "travel", "inform": None}


def situations(passages, intent):
    return {turn.situation for turn in walk(passages, DOMAINS).turns if turn.said.intent == intent}


def test_a_shared_intent_carries_the_domain_on():
    story = Passage(
        (
            UserStep("weather"),
            BotStep("tell"),
            UserStep("inform"),
            BotStep("again"),
            UserStep("book"),
        )
    )
    assert situations([story], "book") == {Situation("inform", "sky", "again")}


def test_a_storys_first_turn_teaches_nothing():
    assert (
        walk([Passage((BotStep(None), UserStep("weather"), BotStep("tell")))], DOMAINS).turns == []
    )


def test_a_checkpoint_joins_every_way_into_it():
    passages = [
        Passage((UserStep("weather"),), ends=(0,)),
        Passage((UserStep("book"),), ends=(0,)),
        Passage((BotStep("ask"), UserStep("inform")), starts=(0,)),
    ]
    assert {now.domain for now in situations(passages, "inform")} == {"sky", "travel"}


def test_many_alternatives_and_a_loop_do_not_multiply():
    passages = [Passage((UserStep("book"),), ends=(0,))] + [
        Passage((UserStep(intent), BotStep("ok")), starts=(step,), ends=((step + 1) % 40,))
        for step in range(40)
        for intent in ("weather", "book")
    ]
    assert len(walk(passages, DOMAINS).turns) == 40 * 2 * 2 + 2


def test_a_form_keeps_its_domain_through_an_interruption():
    steps = (
        UserStep("book"),
        BotStep("form"),
        LoopStep("form"),
        UserStep("weather"),
        BotStep("form"),
        UserStep("inform"),
    )
    assert walk([Passage(steps)], DOMAINS).form_domains == {"form": "travel"}
    assert situations([Passage(steps)], "inform") == {
        Situation("weather", "travel", "form", form="form")
    }


def test_a_form_that_two_domains_start_has_neither():
    passages = [
        Passage((UserStep(intent), BotStep("form"), LoopStep("form")))
        for intent in ("book", "weather")
    ]
    assert walk(passages, DOMAINS).form_domains == {}


def test_the_fingerprint_follows_the_steps():
    one, other = (Dialogues((Passage((UserStep(intent),)),)) for intent in ("book", "weather"))
    assert one.fingerprint() != other.fingerprint()
