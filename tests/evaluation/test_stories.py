import pytest
from rasa.shared.core.domain import Domain
from rasa.shared.core.events import ActionExecuted
from rasa.shared.core.trackers import DialogueStateTracker

from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.evaluation.files import DataFile
from rasa_joint_slu.evaluation.story_files import conversations, read_steps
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
        steps = read_steps(DataFile.read(path), domain, notes)
        found = conversations(steps, domain, LABELS, LABELS.intents, notes)
        return [(one.name, one.turns) for one in found]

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


def scored(found):
    return [turn.text for _, turns in found for turn in turns if turn.scored]


def says(text):
    return f"{{user: {text}, intent: inform}}"


def test_a_turn_before_or_steps_counts_once(read):
    choice = "or: [intent: book, intent: weather, intent: inform]"
    found = read(story("choices", says("first"), *[choice, DONE] * 40, says("last")))
    assert scored(found) == ["first", "last"]


def test_each_alternative_with_text_counts_once(read):
    choices = [f"or: [{says(f'a{n}')}, {says(f'b{n}')}]" for n in range(30)]
    found = read(story("choices", BOOK, *choices))
    assert len(scored(found)) == len(set(scored(found))) == 61


def test_each_branch_of_a_menu_is_played_once_after_its_start(read):
    menu = "checkpoint: menu"
    branches = [story(f"b{n}", menu, says(f"b{n}"), DONE, menu) for n in range(30)]
    found = read(story("start", BOOK, DONE, menu), *branches)
    assert [(name, [turn.text for turn in turns]) for name, turns in found] == [
        (f"start > b{n}", ["a ticket please", f"b{n}"]) for n in range(30)
    ]
    assert len(scored(found)) == 31
    assert len({turns[0].beginning for _, turns in found}) == 1


def test_the_same_words_written_twice_count_twice(read):
    assert scored(read(story("a", THANK, DONE, THANK), story("a", THANK))) == ["thanks"] * 3


def test_a_checkpoint_with_conditions_is_reached_by_a_path_that_meets_them(read):
    menu, notes = "checkpoint: menu", []
    found = read(
        story("start", BOOK, menu),
        story("day", menu, says("day"), "slot_was_set: [day: Friday]", menu),
        story("code", menu, says("code"), "slot_was_set: [code: X]", menu),
        story("both", "{checkpoint: menu, slot_was_set: [day: Friday, code: X]}", says("both")),
        story("never", "{checkpoint: menu, slot_was_set: [day: Sunday]}", DAY),
        notes=notes,
    )
    assert [name for name, _ in found] == ["start > day > code > both"]
    assert scored(found) == ["a ticket please", "day", "code", "both"]
    assert notes == ["The story 'never' is left out: no story leads to its checkpoint."]


def test_a_turn_keeps_its_answer_its_intents_and_only_the_values_that_it_states(turns):
    faq, two, values = turns(
        "{user: open today, intent: faq/hours}",
        "{user: book it and is it dry, intent: book+weather}",
        """{user: '[NYC](city) [LA](city:LAX) [Rome]{"entity": "city", "value": "Rome"}',"""
        " intent: inform}",
    )
    assert (faq.intent, faq.response_key) == ("faq", "faq/hours")
    assert (two.intent, two.intents, two.domain) == ("book", ("book", "weather"), "travel")
    assert [span.value for span in values.entities] == [None, "LAX", "Rome"]


def test_a_story_without_a_name_is_not_skipped_in_silence(read):
    with pytest.raises(JointSluError, match="story 2 has no name"):
        read(story("first", BOOK), f"- steps: [{THANK}]")


def test_text_without_an_intent_is_noted(turns):
    notes = []
    turns("user: hmm", DAY, notes=notes)
    assert notes == [
        "Turns with `user:` but no `intent:` are not scored: 1, the first in the story 'test'."
    ]


def test_an_unknown_slot_is_a_clear_error(turns):
    with pytest.raises(JointSluError, match="sets a slot that the model's domain lacks"):
        turns(BOOK, "slot_was_set: [colour]")
