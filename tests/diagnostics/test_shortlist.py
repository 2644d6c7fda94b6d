from rasa.shared.core import events

from rasa_joint_slu.diagnostics import trouble
from rasa_joint_slu.diagnostics.shortlist import Shortlist, digest


def user(text, **intents):
    ranking = [{"name": n, "confidence": c} for n, c in (intents or {"inform": 0.9}).items()]
    parse = {"intent": ranking[0], "intent_ranking": ranking}
    return events.UserUttered(text, ranking[0], parse_data=parse)


def asks(slot):
    return [events.ActionExecuted("form"), events.SlotSet("requested_slot", slot)]


def signs(*conversation):
    return [turn.signs for turn in trouble.stored_turns(conversation)]


def shortlisted(size, conversations):
    shortlist = Shortlist(size, ())
    for sender, conversation in enumerate(conversations):
        for turn in trouble.stored_turns(conversation):
            shortlist.add(str(sender), turn)
            assert len(shortlist) < 2 * size
    return {message for found in shortlist.by_sender().values() for _, message in found}


def test_a_rephrasing_and_a_fallback_point_at_the_message_before():
    found = signs(user("cancel my order"), user("cancel the order"), user("eh", nlu_fallback=0.5))
    assert found == [{trouble.REPHRASED}, {trouble.FALLBACK}, set()]


def test_a_form_that_asks_again_or_is_left_is_trouble():
    found = signs(user("taxi"), *asks("to"), user("dunno"), *asks("to"), user("zoo"), *asks("at"))
    assert found == [set(), {trouble.ASKED_AGAIN}, {trouble.ABANDONED}]


def test_like_answers_to_two_questions_are_no_trouble():
    form = [*asks("in"), user("on May 3"), *asks("out"), user("on May 5"), *asks(None)]
    assert signs(*form) == [set(), set()]


def test_buttons_are_not_offered_and_a_new_session_rephrases_nothing():
    again = [user("book a table"), events.SessionStarted(), user("book a table"), user("/affirm")]
    assert signs(*again, user("EXTERNAL: remind"), user(None)) == [set(), set()]


def test_a_large_store_leaves_its_doubtful_and_frequent_messages_in_a_small_shortlist():
    spelt = str.maketrans("0123456789", "abcdefghij")
    sure = [[user(str(number).translate(spelt))] for number in range(2000)]
    sure[::100] = [[user(f"Order {number}!")] for number in range(20)]
    sure[1] = [user("hmm", inform=0.4)]
    assert shortlisted(2, sure) == {digest("hmm"), digest("order 1")}


def test_a_reading_that_is_rare_after_the_bots_action_is_more_doubtful():
    offer = events.ActionExecuted("utter_offer")
    usual = [[offer, user(word, affirm=0.99)] for word in ("yes", "sure", "ok", "fine")]
    rare, common = user("gladly", thank=0.7, affirm=0.3), user("go on", affirm=0.6, thank=0.4)
    assert shortlisted(1, [*usual, [offer, common], [offer, rare]]) == {digest("gladly")}
