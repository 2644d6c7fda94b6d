"""The domain classifier alone, behind other classifiers, and with `domain_slot`."""

import logging

import pytest
from rasa.shared.exceptions import RasaException

from tests.components.project import DOMAIN, LINEAR, NLU, Project, Served, classifier, tagger

WEATHER, TRIP = "what is the weather in Paris", "book a trip to Paris"
QUESTIONS = [(WEATHER, "weather"), (TRIP, "travel")]
# Only the conversation can tell these two intents apart.
TWINS = """
- intent: more_weather
  metadata: {domain: weather}
  examples: |
    - tell me more
    - more please
- intent: more_trips
  metadata: {domain: travel}
  examples: |
    - tell me more
    - more please
"""


@pytest.fixture(scope="module")
def alone(tmp_path_factory: pytest.TempPathFactory) -> Served:
    return Served(Project(tmp_path_factory.mktemp("alone")).train(classifier(epochs=4)))


@pytest.fixture(scope="module")
def behind(tmp_path_factory: pytest.TempPathFactory) -> Served:
    project = Project(tmp_path_factory.mktemp("behind")).write(nlu=NLU + TWINS)
    return Served(project.train(*LINEAR, classifier(epochs=6)))


@pytest.mark.parametrize(("question", "domain"), QUESTIONS)
def test_alone_it_follows_the_conversation(alone: Served, question: str, domain: str) -> None:
    parse = alone.talk(question, "how about Oslo").latest_message.parse_data
    assert (parse["domain"]["name"], parse["intent"]["name"]) == (domain, None)


@pytest.mark.parametrize(("question", "intent"), [(WEATHER, "more_weather"), (TRIP, "more_trips")])
def test_it_reranks_another_classifiers_intents(behind: Served, question: str, intent: str) -> None:
    assert behind.talk(question, "tell me more").latest_message.intent_name == intent


def test_behind_a_tagger_without_context_the_history_counts_in_full(project: Project) -> None:
    project.write(nlu=NLU + TWINS)
    bot = Served(project.train(tagger(epochs=4, use_context=False), classifier(epochs=6)))
    parse = bot.talk(WEATHER, "tell me more").latest_message.parse_data
    best, second = parse["intent_ranking"][:2]
    assert best["name"] == "more_weather"
    assert best["confidence"] > 3 * second["confidence"]
    assert [one["name"] for one in parse["intents"]] == ["more_weather"]
    assert parse["intents"][0]["confidence"] == best["confidence"]
    assert not any(key.startswith("joint_slu") for key in parse)


def test_a_shared_intent_without_history_has_no_domain(bot: Served) -> None:
    parse = bot.parse("hello")
    assert (parse["domain"]["name"], parse["domain_ranking"]) == (None, [])


def test_without_context_a_conversation_changes_no_parse(project: Project) -> None:
    bot = Served(project.train(*LINEAR, classifier(use_context=False)))
    later = bot.talk(WEATHER, "Oslo").latest_message.parse_data
    assert later["intent_ranking"] == bot.parse("Oslo")["intent_ranking"]


def test_an_earlier_fallback_stays_on_top(project: Project) -> None:
    model = project.train_nlu(*LINEAR, {"name": "FallbackClassifier", "threshold": 1}, classifier())
    assert Served(model).parse(WEATHER)["intent"]["name"] == "nlu_fallback"


def test_it_needs_domain_labels(project: Project) -> None:
    project.write(nlu=NLU.replace("domain:", "note:"))
    with pytest.raises(RasaException, match=r"needs domain labels.*`metadata: \{domain: NAME\}`"):
        project.train_nlu(classifier())


def test_the_domain_slot_must_exist(project: Project) -> None:
    with pytest.raises(RasaException, match=r"no such slot. Did you mean `topic`.* domain\.yml"):
        project.train(classifier(domain_slot="topics"))


def test_a_domain_that_the_slot_lacks_is_warned_of(
    project: Project, caplog: pytest.LogCaptureFixture
) -> None:
    slot = "type: categorical, values: [Weather, trips], mappings: [{type: custom}]"
    project.write(domain=DOMAIN.replace("slots:\n", f"slots:\n  skill: {{{slot}}}\n"))
    project.train(classifier(domain_slot="skill"))
    assert "can depend on them: travel. Add" in caplog.text


@pytest.mark.parametrize(
    ("text", "domain"),
    [
        (TRIP, "travel"),
        ('/book_trip{"city": "Oslo"}', "travel"),
        ("/book_trip@0.8", "travel"),
        ("/pressed", "weather"),
        ("/ book a trip to Paris", "travel"),
        ("\u200b", "weather"),
        ("book a trip " * 1000, "weather"),
    ],
    ids=["text", "payload", "confidence", "no examples", "no button", "invisible", "too long"],
)
def test_the_slot_follows_what_rasa_makes_of_a_message(bot: Served, text: str, domain: str) -> None:
    assert bot.talk(WEATHER, text).get_slot("topic") == domain


def test_going_back_takes_the_slot_back(bot: Served) -> None:
    assert bot.talk(WEATHER, TRIP, "/back", "hello").get_slot("topic") == "weather"


def test_one_line_says_what_context_was_learnt_from(
    project: Project, caplog: pytest.LogCaptureFixture
) -> None:
    caplog.set_level(logging.INFO)
    project.train(classifier())
    project.train_nlu(classifier())
    full, nlu_only = [line for line in caplog.messages if "learns context from" in line]
    assert "1 form question, 2 domain labels" in full
    assert "stories reach it only in `rasa train`" in nlu_only
