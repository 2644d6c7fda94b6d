import pytest

from rasa_joint_slu.data.frames import Context, Vectors


def after(domain):
    return Context(domains={domain: 1.0})


def domain_of(model, text, context):
    return next(iter(model.predict(text, context, Vectors(), {}).domains), None)


@pytest.mark.parametrize("domain", ["rail", "shop"])
def test_alone_it_carries_the_domain_through_a_follow_up(domain_model, domain):
    assert domain_of(domain_model, "what about Sunday", after(domain)) == domain


def test_a_ranking_of_one_intent_does_not_make_its_domain_certain(bot, domain_model):
    intent = next(name for name, domain in bot.domains.items() if domain)
    frame = domain_model.predict("cancel", Context(), Vectors(), {intent: 0.4})
    assert len(frame.intents) == 1
    assert max(frame.domains.values()) < 0.9


def test_clear_words_change_the_subject(domain_model):
    assert domain_of(domain_model, "add honey to the basket", after("rail")) == "shop"


def test_without_history_a_shared_intent_has_no_domain(domain_model):
    assert domain_of(domain_model, "never mind", Context()) is None


@pytest.mark.parametrize(
    ("domain", "intent"), [("rail", "cancel_ticket"), ("shop", "cancel_order")]
)
def test_the_conversation_settles_a_tie_between_intents(domain_model, domain, intent):
    tie = {"cancel_order": 0.45, "cancel_ticket": 0.45, "stop": 0.1}
    frame = domain_model.predict("cancel that", after(domain), Vectors(), tie)
    assert (next(iter(frame.intents)), next(iter(frame.domains))) == (intent, domain)
    assert frame.intents[intent] > tie[intent]


def test_the_conversation_overrules_a_sure_classifier_that_has_not_read_it(domain_model):
    sure = {"cancel_order": 0.85, "cancel_ticket": 0.15}
    frame = domain_model.predict("cancel that", after("rail"), Vectors(), sure, blind=True)
    informed = domain_model.predict("cancel that", after("rail"), Vectors(), sure)
    assert next(iter(frame.intents)) == "cancel_ticket"
    assert frame.intents["cancel_order"] < informed.intents["cancel_order"]


def test_off_topic_text_gains_no_confidence(domain_model):
    unsure = {"order": 0.25, "book": 0.25, "cancel_ticket": 0.25, "cancel_order": 0.01}
    frame = domain_model.predict("who painted chapels", after("shop"), Vectors(), unsure)
    assert max(frame.intents.values()) <= 0.25 + 1e-9
