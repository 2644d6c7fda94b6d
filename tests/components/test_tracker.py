"""The context that is read from each kind of history that Rasa leaves."""

from collections import deque
from collections.abc import Iterator

import pytest
from rasa.shared.core.events import (
    ActionExecuted,
    ActionReverted,
    ActiveLoop,
    BotUttered,
    Event,
    Restarted,
    SessionStarted,
    SlotSet,
    UserUtteranceReverted,
    UserUttered,
)
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_joint_slu.adapters.tracker import MOST_EVENTS, read_context
from rasa_joint_slu.data.frames import Context
from rasa_joint_slu.data.history import ContextBuilder

RECALL = ContextBuilder(
    {"ask_weather": "weather", "book_trip": "travel", "inform": None}, {"trip_form": "travel"}
)
LISTEN = ActionExecuted("action_listen")


def said(
    intents: dict[str, float], domains: dict[str, float] | None = None, intent: str | None = None
) -> UserUttered:
    """`intent` overrules the ranking, as a correction does."""
    ranking = [{"name": name, "confidence": share} for name, share in intents.items()]
    top = {"name": intent, "confidence": 1.0} if intent else next(iter(ranking), {"name": None})
    data = {"intent": top, "intent_ranking": ranking}
    if domains is not None:
        data["domain_ranking"] = [{"name": name, "confidence": p} for name, p in domains.items()]
    return UserUttered("text", top, [], data)


def turn(message: UserUttered, *actions: str) -> list[Event]:
    return [LISTEN, message, *map(ActionExecuted, actions)]


def asks(form: str, slot: str | None) -> list[Event]:
    return [ActionExecuted(form), SlotSet("requested_slot", slot), BotUttered("?")]


def context(*events: Event) -> Context:
    return read_context(DialogueStateTracker.from_events("user", [*events, LISTEN]), RECALL)


WEATHER = turn(said({"ask_weather": 1.0}, {"weather": 1.0}), "utter_weather")
AFTER_WEATHER = Context({"ask_weather": 1.0}, {"weather": 1.0}, "utter_weather")
TRIP = turn(said({"book_trip": 1.0}, {"travel": 1.0}), "utter_trip")
FORM = [*TRIP, ActiveLoop("trip_form"), *asks("trip_form", "origin")]
FALLBACK = said({"nlu_fallback": 0.3, "book_trip": 0.2}, {"travel": 1.0})


def test_no_history_gives_an_empty_context() -> None:
    assert context() == read_context(None, RECALL) == Context()


def test_the_previous_turn_gives_its_rankings_and_the_last_action() -> None:
    message = said({"book_trip": 0.375, "inform": 0.125}, {"travel": 0.75, "weather": 0.25})
    assert context(*WEATHER, *turn(message, "utter_wait", "utter_trip")) == Context(
        {"book_trip": 0.75, "inform": 0.25}, {"travel": 0.75, "weather": 0.25}, "utter_trip"
    )


@pytest.mark.parametrize("event", [Restarted(), SessionStarted()], ids=["restart", "session"])
def test_a_fresh_start_forgets_everything(event: Event) -> None:
    assert context(*WEATHER, *FORM, event) == Context()
    assert context(*FORM, event, *WEATHER) == AFTER_WEATHER


@pytest.mark.parametrize("turns", [1, 2])
def test_a_rewind_takes_back_a_whole_turn(turns: int) -> None:
    assert context(*WEATHER, *TRIP * turns, *[UserUtteranceReverted()] * turns) == AFTER_WEATHER


def test_a_rewind_passes_over_turns_that_were_taken_back_before() -> None:
    rewind = UserUtteranceReverted()
    assert context(*WEATHER, *TRIP, *TRIP, rewind, *TRIP, rewind, rewind) == AFTER_WEATHER


def test_a_rewind_never_reaches_past_a_restart() -> None:
    assert context(*WEATHER, *TRIP, Restarted(), UserUtteranceReverted()) == Context()


def test_a_rewind_takes_back_the_form_that_its_turn_started() -> None:
    assert context(*WEATHER, *FORM, UserUtteranceReverted()) == AFTER_WEATHER


def test_an_undone_action_is_not_the_last_action() -> None:
    assert context(*WEATHER, ActionExecuted("utter_trip"), ActionReverted()) == AFTER_WEATHER


@pytest.mark.parametrize("message", [FALLBACK, said({})], ids=["fallback", "empty"])
def test_the_conversation_goes_on_from_before_a_misunderstanding(message: UserUttered) -> None:
    assert context(*WEATHER, *turn(message, "utter_rephrase") * 2) == AFTER_WEATHER


def test_the_two_stage_fallback_keeps_the_domain() -> None:
    loop = "action_two_stage_fallback"
    assert context(*WEATHER, *turn(FALLBACK, loop), ActiveLoop(loop)) == AFTER_WEATHER


@pytest.mark.parametrize(
    "message",
    [
        said({"book_trip": 1.0}),
        said({"book_trip": 0.0}),
        UserUttered.create_external("book_trip"),
        said({"ask_weather": 0.9, "book_trip": 0.1}, {"weather": 1.0}, intent="book_trip"),
        said({"nlu_fallback": 0.3, "ask_weather": 0.2}, {"weather": 1.0}, intent="book_trip"),
        said({"book_trip": 0.9, "old_intent": 0.1}, {"old_domain": 0.9, "weather": 0.1}),
    ],
    ids=["button", "no confidence", "reminder", "corrected", "corrected fallback", "old domain"],
)
def test_a_known_intent_tells_the_domain(message: UserUttered) -> None:
    assert context(*WEATHER, *turn(message)) == Context({"book_trip": 1.0}, {"travel": 1.0})


@pytest.mark.parametrize("intent", ["inform", "intent_without_examples"])
def test_a_button_without_a_domain_keeps_the_domain(intent: str) -> None:
    assert context(*WEATHER, *turn(said({intent: 1.0}))).domains == {"weather": 1.0}


@pytest.mark.parametrize("domains", [{"old_domain": 0.9, "weather": 0.1}, None])
def test_another_models_labels_leave_no_stale_domain(domains: dict[str, float] | None) -> None:
    message = said({"old_intent": 0.9, "ask_weather": 0.1}, domains)
    assert context(*WEATHER, *turn(message)) == Context()


def test_a_domain_without_an_intent_is_carried() -> None:
    assert context(*WEATHER, *turn(said({}, {"travel": 1.0}))) == Context({}, {"travel": 1.0})


def test_an_end_to_end_reply_is_an_action_named_by_its_text() -> None:
    assert context(*WEATHER, ActionExecuted(action_text="Sunny!")).action == "Sunny!"


def test_a_form_tells_what_it_asks_for() -> None:
    assert context(*FORM) == Context({"book_trip": 1.0}, {"travel": 1.0}, "trip_form", "origin")


def test_an_interrupted_form_is_not_asking() -> None:
    found = context(*FORM, *WEATHER)
    assert (found.action, found.slot) == ("utter_weather", None)


def test_a_resumed_form_brings_back_its_domain() -> None:
    found = context(*FORM, *WEATHER, *asks("trip_form", "origin"))
    assert (found.domains, found.slot) == ({"travel": 1.0}, "origin")


def test_a_form_of_no_one_domain_takes_that_of_the_message_that_started_it() -> None:
    form = [ActiveLoop("login_form"), *asks("login_form", "name")]
    assert context(*TRIP, *form, *WEATHER, *asks("login_form", "name")).domains == {"travel": 1.0}


def test_a_form_that_resumes_after_a_fallback_is_asking() -> None:
    found = context(*FORM, *WEATHER, *turn(FALLBACK), *asks("trip_form", "origin"))
    assert (found.action, found.slot) == ("trip_form", "origin")


def test_a_form_that_took_free_text_as_its_last_answer_is_over() -> None:
    end = [*asks("trip_form", None), ActiveLoop(None), ActionExecuted("utter_booked")]
    found = context(*FORM, *turn(FALLBACK), *end)
    assert found == Context({"book_trip": 1.0}, {"travel": 1.0}, "utter_booked")


class CountedEvents(deque):
    touched = 0

    def __iter__(self) -> Iterator[Event]:
        return map(self._touch, super().__iter__())

    def __reversed__(self) -> Iterator[Event]:
        return map(self._touch, super().__reversed__())

    def _touch(self, event: Event) -> Event:
        self.touched += 1
        return event


def touched(events: list[Event]) -> int:
    tracker = DialogueStateTracker("user", [])
    tracker.events = CountedEvents(events)
    read_context(tracker, RECALL)
    return tracker.events.touched


def test_turn_10000_costs_what_turn_2_does() -> None:
    assert 0 < touched(WEATHER * 10_000) == touched(WEATHER)


def test_an_endless_run_of_fallbacks_is_not_read_to_its_start() -> None:
    assert touched(turn(FALLBACK) * 10_000) == MOST_EVENTS


def test_only_a_conversations_first_message_opens_it() -> None:
    assert context().opening
    assert context(*WEATHER, SessionStarted()).opening
    assert not context(*WEATHER).opening
    assert not read_context(DialogueStateTracker("alone", []), RECALL).opening
