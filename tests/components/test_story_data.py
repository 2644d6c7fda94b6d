"""Stories, rules and forms, as the networks get them."""

import pytest
import yaml
from rasa.shared.core.domain import Domain
from rasa.shared.core.training_data.story_reader.yaml_story_reader import YAMLStoryReader
from rasa.shared.core.training_data.structures import StoryGraph

from rasa_joint_slu.adapters.story_data import read_dialogues
from rasa_joint_slu.data.dialogues import (
    BotStep,
    Dialogues,
    EntityMapping,
    LoopStep,
    Question,
    UserStep,
)
from rasa_joint_slu.data.stories import walk

ORS = """
stories:
- story: choices
  steps:
  - or: [{intent: a}, {intent: b}]
  - action: utter_one
  - or: [{intent: c}, {intent: d}]
  - action: utter_two
"""


def dialogues(stories: str) -> Dialogues:
    steps = YAMLStoryReader().read_from_parsed_yaml({"version": "3.1", **yaml.safe_load(stories)})
    return read_dialogues(StoryGraph(steps), Domain.empty())


def sequences(stories: str) -> set[tuple[str | None, ...]]:
    turns = walk(dialogues(stories).passages, {}).turns
    return {(now.intent, now.action, said.intent) for now, said, _ in turns}


def question(mappings: str, ignored: tuple[str, ...] = ()) -> Question:
    slots = {"place": {"type": "text", "mappings": yaml.safe_load(f"[{mappings}]")}}
    form = {"required_slots": ["place"], "ignored_intents": list(ignored)}
    domain = Domain.from_dict({"version": "3.1", "slots": slots, "forms": {"form": form}})
    (found,) = read_dialogues(StoryGraph([]), domain).questions
    return found


def test_a_story_keeps_its_text_entity_types_actions_and_forms() -> None:
    (passage,) = dialogues("""
stories:
- story: trip
  steps:
  - {intent: book, user: "fly to [Oslo](city)"}
  - slot_was_set: [{city: Oslo}]
  - action: form
  - active_loop: form
  - active_loop: null
  - {intent: inform, entities: [{day: Monday}]}
  - bot: Booked!
""").passages
    assert passage.steps == (
        UserStep("book", "fly to Oslo", frozenset({"city"})),
        BotStep("form"),
        LoopStep("form"),
        LoopStep(None),
        UserStep("inform", None, frozenset({"day"})),
        BotStep("Booked!"),
    )


def test_each_choice_of_an_or_leads_to_each_of_the_next() -> None:
    assert sequences(ORS) == {(first, "utter_one", then) for first in "ab" for then in "cd"}


def test_checkpoints_join_stories_and_may_loop() -> None:
    assert sequences("""
stories:
- story: start
  steps: [{intent: a}, {action: utter_one}, {checkpoint: asked}]
- story: again
  steps: [{checkpoint: asked}, {intent: b}, {action: utter_two}, {checkpoint: asked}]
""") == {("a", "utter_one", "b"), ("b", "utter_two", "b")}


def test_a_rule_keeps_its_form_and_leaves_open_what_came_before() -> None:
    (passage,) = dialogues("""
rules:
- rule: stop
  condition: [{active_loop: form}]
  steps: [{intent: stop}, {action: utter_stopped}]
""").passages
    assert passage.steps[:4] == (
        LoopStep("form"),
        BotStep(None),
        UserStep("stop"),
        BotStep("utter_stopped"),
    )


def test_the_fingerprint_follows_the_stories_and_not_rasas_made_up_checkpoints() -> None:
    assert len({dialogues(ORS).fingerprint() for _ in range(10)}) == 1
    assert (
        dialogues(ORS).fingerprint()
        != dialogues(ORS.replace("intent: d", "intent: e")).fingerprint()
    )


CITY = "type: from_entity, entity: city"
BY_CITY = {"entities": (EntityMapping("city"),)}


@pytest.mark.parametrize(
    ("mappings", "expected"),
    [
        (f"{{{CITY}, role: to, group: 1}}", {"entities": (EntityMapping("city", "to", "1"),)}),
        (f"{{{CITY}, intent: order}}", BY_CITY | {"entity_intents": ("order",)}),
        (f"{{{CITY}, not_intent: [chat]}}", BY_CITY | {"refused": ("chat",)}),
        ("{type: from_intent, intent: [affirm, deny], value: 1}", {"intents": ("affirm", "deny")}),
        ("{type: from_text}", {}),
        ("{type: from_text, intent: inform}", {"intents": ("inform",)}),
        ("{type: from_text, not_intent: stop}", {"refused": ("stop",)}),
        ("{type: from_trigger_intent, intent: order, value: 1}", {}),
        ("{type: custom}", {"entities": (EntityMapping("place"),)}),
        (f"{{{CITY}, intent: order}}, {{{CITY}}}", BY_CITY),
        (f"{{{CITY}, not_intent: inform}}, {{type: from_text}}", BY_CITY),
        (f"{{{CITY}}}, {{type: from_text, not_intent: inform}}", BY_CITY),
        (f"{{{CITY}, conditions: [{{active_loop: form}}]}}", BY_CITY),
        (f"{{{CITY}, conditions: [{{active_loop: form, requested_slot: place}}]}}", BY_CITY),
        (f"{{{CITY}, conditions: [{{active_loop: form, requested_slot: day}}]}}", {}),
        (f"{{{CITY}, conditions: [{{active_loop: other}}]}}", {}),
    ],
)
def test_a_question_accepts_what_any_of_its_mappings_does(mappings: str, expected: dict) -> None:
    assert question(mappings) == Question("form", "place", **expected)


def test_a_form_ignores_intents_unless_a_mapping_names_them() -> None:
    assert question(f"{{{CITY}, intent: order}}", ("chat", "order")).refused == ("chat",)
