"""Retrieval intents without `ResponseSelector`, and beside one."""

import asyncio
import json
import logging
import warnings

import pytest
from rasa.nlu.test import get_eval_data
from rasa.shared.core.events import BotUttered
from rasa.shared.nlu.training_data.loading import load_data

from tests.components.project import (
    COUNTS,
    DOMAIN,
    NLU,
    RULES,
    TOKENIZER,
    Project,
    Served,
    stored,
    tagger,
)
from tests.components.test_turn_completer import TWO_STAGES

FAQS = """
- intent: faq/bags
  examples: |
    - how heavy may my luggage be
    - is luggage included
    - what are the rules
- intent: faq/pets
  examples: |
    - may my dog come along
    - are pets allowed
    - what are the rules
- intent: chat/name
  examples: |
    - who are you
    - what is your name
"""
ANSWERS = """
  utter_faq/bags: [{text: 20 kg.}]
  utter_faq/pets: [{text: Small ones.}]
  utter_chat/name: [{text: A bot.}]
"""
ANSWERING = """
- rule: faq
  steps: [{intent: faq}, {action: utter_faq}]
- rule: chat
  steps: [{intent: chat}, {action: utter_chat}]
"""
PIPELINE = tagger(epochs=4), {"name": "FallbackClassifier", "threshold": 0.7}


def with_faqs(project: Project) -> Project:
    return project.write(
        nlu=NLU + FAQS, domain=DOMAIN + ANSWERS, rules=RULES + ANSWERING + TWO_STAGES
    )


def replies(bot: Served, *texts: str) -> list[str]:
    return [event.text for event in bot.talk(*texts).events if isinstance(event, BotUttered)]


@pytest.fixture(scope="module")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Project:
    return with_faqs(Project(tmp_path_factory.mktemp("faqs")))


@pytest.fixture(scope="module")
def faqs(folder: Project) -> Served:
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        model = folder.train(*PIPELINE)
    assert not [one for one in caught if "ResponseSelector" in str(one.message)]
    return Served(model)


def test_each_retrieval_intent_is_answered(faqs: Served) -> None:
    texts = "are pets allowed", "who are you", "is luggage included"
    assert replies(faqs, *texts) == ["Small ones.", "A bot.", "20 kg."]


def test_the_parse_has_the_keys_that_response_selector_gives_it(faqs: Served) -> None:
    parse = faqs.parse("are pets allowed")
    assert parse["intent"]["name"] == "faq"
    assert parse["intent"]["full_retrieval_intent_name"] == "faq/pets"
    selected = parse["response_selector"]
    assert selected["all_retrieval_intents"] == ["chat", "faq"]
    assert selected["default"] == selected["faq"]
    best, second = selected["faq"]["ranking"]
    assert (best["intent_response_key"], second["intent_response_key"]) == ("faq/pets", "faq/bags")
    assert selected["faq"]["response"] == best | {
        "responses": [{"text": "Small ones."}],
        "utter_action": "utter_faq/pets",
    }


def test_a_doubtful_choice_falls_back_and_is_answered_once_confirmed(faqs: Served) -> None:
    question, answer = replies(faqs, "what are the rules", "/faq")
    assert question == "Did you mean 'faq'?"
    assert answer in ("20 kg.", "Small ones.")


def test_rasa_test_scores_the_answers(faqs: Served, folder: Project) -> None:
    data = load_data(str(folder.folder / "data/nlu.yml"))
    _, results, _ = asyncio.run(get_eval_data(faqs.agent.processor, data))
    chosen = {one.message: one.intent_response_key_prediction for one in results}
    assert (chosen["who are you"], chosen["is luggage included"]) == ("chat/name", "faq/bags")


def test_an_edited_response_is_served_without_retraining(
    faqs: Served, folder: Project, caplog: pytest.LogCaptureFixture
) -> None:
    caplog.set_level(logging.INFO)
    folder.write(domain=DOMAIN + ANSWERS.replace("Small ones.", "Only cats."))
    bot = Served(folder.train(*PIPELINE))
    assert "Restored component 'JointTagger' from cache" in caplog.text
    assert replies(bot, "are pets allowed") == ["Only cats."]
    chosen = bot.parse("are pets allowed")["response_selector"]["default"]["response"]
    assert chosen["responses"] == [{"text": "Only cats."}]


def test_a_response_selector_keeps_its_retrieval_intent(project: Project) -> None:
    selector = {"name": "ResponseSelector", "epochs": 1, "retrieval_intent": "faq"}
    model = with_faqs(project).train_nlu(TOKENIZER, COUNTS, selector, tagger())
    selected = Served(model).parse("who are you")["response_selector"]
    assert selected["chat"]["response"]["responses"] == [{"text": "A bot."}]
    assert selected["faq"]["response"]["intent_response_key"] in ("faq/bags", "faq/pets")
    labels = json.loads(next(v for k, v in stored(model).items() if k.endswith("model.json")))
    assert {"faq", "chat/name"} <= set(labels["intents"]["names"])
