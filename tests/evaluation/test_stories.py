import asyncio

import pytest
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import ActionExecuted
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.evaluation.stories import Rehearsal
from rasa_joint_slu.evaluation.story_files import read_steps, whole_stories
from rasa_joint_slu.evaluation.turns import DomainLabels

DOMAIN = Domain.from_yaml("""
intents: [book, weather, inform, thank]
entities: [day, {city: {roles: [from, to]}}]
slots:
  origin: {type: text, mappings: [{type: from_entity, entity: city, role: from}]}
  day: {type: text, mappings: [{type: from_entity, entity: day}]}
  code: {type: text, mappings: [{type: custom, action: action_find_code}]}
actions: [action_find_code]
forms:
  trip_form: {required_slots: [origin, day]}
  refund_form: {required_slots: [code, day]}
responses:
  utter_ask_origin: [{text: "From where?"}]
""")
LABELS = DomainLabels({"book": "travel", "weather": "sky", "inform": None}, {"trip_form": "travel"})

BOOK = "{user: a ticket please, intent: book}"
ORIGIN = """{user: '[Oslo]{"entity": "city", "role": "from"}', intent: inform}"""
DAY = "{user: '[Monday](day)', intent: inform}"
WEATHER = "{user: will it rain, intent: weather}"
THANK = "{user: thanks, intent: thank}"
FORM, OPEN, CLOSE = "action: trip_form", "active_loop: trip_form", "active_loop: null"
DONE = "action: utter_done"


def asks(slot):
    return f"slot_was_set: [requested_slot: {slot}]"


def story(name, *steps):
    return f"- story: {name}\n  steps:\n" + "".join(f"  - {step}\n" for step in steps)


@pytest.fixture
def read(tmp_path):
    def read_stories(*stories, domain=DOMAIN, notes=None):
        path = tmp_path / "test_stories.yml"
        path.write_text("stories:\n" + "".join(stories))
        notes = [] if notes is None else notes
        return [
            (name, asyncio.run(Rehearsal(domain, LABELS, ()).turns(events)))
            for name, events in whole_stories(read_steps(path, domain, notes), notes)
        ]

    return read_stories


@pytest.fixture
def turns(read):
    return lambda *steps, **options: read(story("test", *steps), **options)[0][1]


def states(turns):
    """The last action, active form and requested slot that each turn's events lead to."""
    tracker, found = DialogueStateTracker("test", None), []
    for turn in turns:
        for event in turn.events:
            tracker.update(event)
        actions = [e.action_name for e in turn.events if isinstance(e, ActionExecuted)]
        slot = tracker.get_slot("requested_slot")
        found.append((actions[-1] if actions else None, tracker.active_loop_name, slot))
    return found[1:]


def asking(slot, form="trip_form"):
    return (form, form, slot)


FINISHED = ("utter_done", None, None)


@pytest.mark.parametrize(
    "steps",
    [
        [FORM, OPEN, asks("origin"), ORIGIN, FORM, asks("day"), DAY, FORM, asks("null"), CLOSE],
        [FORM, OPEN, ORIGIN, FORM, DAY, FORM, CLOSE],
        [FORM, OPEN, ORIGIN, DAY, CLOSE],
        [FORM, ORIGIN, FORM, DAY, FORM],
        [OPEN, ORIGIN, FORM, OPEN, DAY, FORM, asks("null")],
    ],
)
def test_every_style_of_form_story_gives_the_same_tracker(turns, steps):
    found = states(turns(BOOK, *steps, DONE, THANK))
    assert found == [asking("origin"), asking("day"), FINISHED]


@pytest.mark.parametrize("steps", [[FORM, OPEN, CLOSE], [FORM, OPEN, asks("day"), CLOSE], [FORM]])
def test_a_form_whose_turns_are_hidden_has_finished(turns, steps):
    assert states(turns(BOOK, *steps, DONE, THANK)) == [FINISHED]


@pytest.mark.parametrize(
    "before", [[ORIGIN], [BOOK, "slot_was_set: [origin: Rome]"], [BOOK, "slot_was_set: [origin]"]]
)
def test_a_form_does_not_ask_for_a_filled_slot(turns, before):
    assert states(turns(*before, FORM, OPEN, DAY)) == [asking("day")]


def test_the_story_overrules_the_order_of_required_slots(turns):
    assert states(turns(BOOK, FORM, OPEN, asks("day"), DAY)) == [asking("day")]


def test_an_interrupted_form_asks_again_and_keeps_its_domain(turns):
    found = turns(BOOK, FORM, OPEN, WEATHER, "action: utter_weather", FORM, ORIGIN)
    assert states(found) == [asking("origin"), asking("origin")]
    assert [(turn.domain, turn.switches_domain) for turn in found] == [
        ("travel", False),
        ("sky", True),
        ("travel", True),
    ]
    assert found[2].events[-1].text == "From where?"


def test_a_stopped_form_asks_for_nothing(turns):
    found = turns(BOOK, FORM, OPEN, THANK, "action: action_deactivate_loop", DONE, THANK)
    assert states(found) == [asking("origin"), FINISHED]


def test_a_custom_slot_takes_the_answer_without_an_action_server(turns):
    form = "action: refund_form"
    found = turns(BOOK, form, "{user: X12, intent: inform}", form, DAY)
    assert states(found) == [asking("code", "refund_form"), asking("day", "refund_form")]
    assert found[2].form_domain == "travel"


def test_a_model_without_a_domain_file_takes_forms_from_the_story(turns):
    found = turns(
        BOOK, FORM, OPEN, asks("day"), DAY, FORM, DAY, CLOSE, DONE, THANK, domain=Domain.empty()
    )
    assert states(found) == [asking("day"), asking(None), FINISHED]


def test_a_shared_intent_takes_the_previous_domain_until_a_restart(turns):
    found = turns(THANK, WEATHER, DAY, "action: action_restart", DAY)
    assert [turn.domain for turn in found] == [None, "sky", "sky", None]


def test_turns_without_text_or_intent_are_history_only(turns):
    found = turns("intent: weather", "user: /book", "user: hmm", DAY)
    assert [(turn.scored, turn.domain) for turn in found] == [
        (False, "sky"),
        (False, "travel"),
        (False, "travel"),
        (True, "travel"),
    ]


def test_checkpoints_and_or_steps_give_each_path_once(read):
    notes = []
    found = read(
        story("start", "or: [intent: book, intent: weather]", DONE, "checkpoint: next"),
        story("again", "checkpoint: next", THANK, "checkpoint: next"),
        story("never", "{checkpoint: next, slot_was_set: [day: Friday]}", DAY),
        notes=notes,
    )
    assert [(name, [turn.intent for turn in turns]) for name, turns in found] == [
        ("start > again", ["book", "thank"]),
        ("start > again", ["weather", "thank"]),
    ]
    assert notes == ["The story 'never' is left out: no story leads to its checkpoint."]


def test_an_unknown_slot_is_a_clear_error(turns):
    with pytest.raises(JointSluError, match="sets a slot that the model's domain lacks"):
        turns(BOOK, "slot_was_set: [colour]")
