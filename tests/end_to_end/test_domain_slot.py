"""`domain_slot` with each of Rasa's ways to choose a reply, on the bot in docs/domain-slot.md."""

import uuid
from collections.abc import Callable, Iterator
from pathlib import Path
from subprocess import CompletedProcess

import pytest

from tests.end_to_end.server import Server

BILLING = "what is my balance"
DELIVERY = "where is my order"


class Conversation:
    def __init__(self, server: Server) -> None:
        self.server = server
        self.sender = uuid.uuid4().hex

    def say(self, *texts: str) -> list[str]:
        """The replies to the last of the messages."""
        return [self.server.say(self.sender, text) for text in texts][-1]

    def domains(self) -> list[str | None]:
        """Each value that the slot was set to."""
        events = self.server.events(self.sender)
        return [e["value"] for e in events if e["event"] == "slot" and e["name"] == "domain"]

    def policy_behind(self, action: str) -> str:
        events = self.server.events(self.sender)
        return [e["policy"] for e in events if e["event"] == "action" and e["name"] == action][-1]


@pytest.fixture(scope="module")
def server(
    rasa: Callable[..., CompletedProcess[str]], documented_files: Callable[[str], Path]
) -> Iterator[Server]:
    bot = documented_files("domain-slot.md")
    run = rasa("train", "--fixed-model-name", "model", cwd=bot)
    assert run.returncode == 0, run.stdout + run.stderr
    with Server(bot / "models/model.tar.gz", bot) as server:
        yield server.ready()


@pytest.fixture
def user(server: Server) -> Conversation:
    return Conversation(server)


def test_a_rule_branches_on_the_slot(user: Conversation) -> None:
    assert user.say(BILLING, "tell me more") == ["Looking up your invoices."]
    assert user.say(DELIVERY, "tell me more") == ["Looking up your parcel's route."]
    assert user.policy_behind("utter_route") == "RulePolicy"


def test_rules_answer_where_there_is_no_domain(user: Conversation) -> None:
    assert user.say("help", "tell me more") == ["More about billing, or about delivery?"]
    assert user.say(BILLING, "zzkq blorp") == ["Could you put that another way?"]


def test_a_conditional_response_reads_the_slot(user: Conversation) -> None:
    assert user.say("help") == ["You can ask about billing or delivery."]
    assert user.say(BILLING, "help") == ["You can ask for your balance."]
    assert user.say(DELIVERY, "help") == ["You can track an order or change its address."]


def test_the_slot_is_set_only_when_it_changes(user: Conversation) -> None:
    user.say("help", BILLING, "tell me more", BILLING, DELIVERY)
    assert user.domains() == ["billing", "delivery"]


def test_the_slot_event_stands_just_before_the_message(user: Conversation) -> None:
    user.say(BILLING)
    events = user.server.events(user.sender)
    before = events[[event["event"] for event in events].index("user") - 1]
    assert (before["event"], before["name"], before["value"]) == ("slot", "domain", "billing")


def test_a_button_sets_the_slot(user: Conversation) -> None:
    assert user.say(BILLING, "/track_order", "tell me more") == ["Looking up your parcel's route."]


def test_a_button_with_a_shared_intent_keeps_the_slot(user: Conversation) -> None:
    assert user.say(BILLING, "/ask_more") == ["Looking up your invoices."]


@pytest.mark.parametrize("button", ["/restart", "/session_start"])
def test_a_fresh_start_leaves_no_stale_domain(user: Conversation, button: str) -> None:
    assert user.say(BILLING, button, "help") == ["You can ask about billing or delivery."]


@pytest.mark.parametrize(
    ("question", "action"), [(BILLING, "utter_accounts"), (DELIVERY, "utter_courier")]
)
def test_memoization_recalls_a_story_that_sets_the_slot(
    user: Conversation, question: str, action: str
) -> None:
    user.say(question, "get me a human")
    assert user.policy_behind(action) == "MemoizationPolicy"


@pytest.mark.parametrize(
    ("question", "action"), [(BILLING, "utter_accounts"), (DELIVERY, "utter_courier")]
)
def test_ted_follows_the_slot_where_no_story_matches(
    user: Conversation, question: str, action: str
) -> None:
    user.say(BILLING, DELIVERY, question, "get me a human")
    assert user.policy_behind(action) == "TEDPolicy"


def test_a_resumed_form_takes_the_slot_back(user: Conversation) -> None:
    ask = "What is the new address?"
    assert user.say("change the address") == [ask]
    assert user.say(BILLING) == ["Looking up your balance.", ask]
    assert user.say("help") == ["You can track an order or change its address.", ask]
    assert user.domains() == ["delivery", "billing", "delivery"]


def test_a_change_of_the_slot_is_not_taken_for_a_form_answer(user: Conversation) -> None:
    assert user.say("change the address", BILLING, "stop") == ["The address stays as it is."]


def test_a_form_takes_free_text(user: Conversation) -> None:
    replies = user.say("change the address", "12 Elm Street")
    assert replies == ["Changing the address to 12 Elm Street."]
    assert user.domains() == ["delivery"]
