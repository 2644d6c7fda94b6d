from collections import Counter
from pathlib import Path

import pytest
from rasa.shared.core.events import UserUttered

from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.evaluation import fold_training, folds
from rasa_joint_slu.evaluation.suite import wording

FILES = {
    "config.yml": """
recipe: default.v1
assistant_id: folds
language: en
pipeline:
- name: rasa_joint_slu.JointTagger
  epochs: 1
policies:
- name: TEDPolicy
""",
    "domain.yml": """
intents: [book, weather, bye]
entities: [city]
slots:
  city: {type: text, mappings: [{type: from_entity, entity: city}]}
forms:
  trip_form: {required_slots: [city]}
responses:
  utter_ask_city: [{text: "Where to?"}]
  utter_weather: [{text: "Sunny."}]
""",
    "data/nlu.yml": """
nlu:
- intent: book
  metadata: {domain: travel}
  examples: |
    - a ticket
    - A ticket!
    - book a seat
    - one way please
    - fly me to [Oslo](city)
- intent: weather
  metadata: {domain: sky}
  examples: |
    - will it rain
    - is it sunny
    - is it cold
    - snow in [Rome](city)
    - any wind
- intent: bye
  examples: |
    - goodbye
""",
    "data/stories.yml": """
stories:
- story: with text
  steps:
  - {user: snow in Rome, intent: weather}
  - action: utter_weather
- story: without text
  steps:
  - intent: book
  - action: trip_form
  - active_loop: trip_form
""",
}


@pytest.fixture(scope="module")
def bot(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bot")
    (folder / "data").mkdir()
    for name, content in FILES.items():
        (folder / name).write_text(content)
    return folds.read_bot(folder / "config.yml", folder / "domain.yml", [folder / "data"])


def test_each_message_is_tested_once_and_each_fold_gets_its_share_of_an_intent(bot):
    tests, parts = folds.split(bot, 2)
    texts = [turn.text for turn in tests.scored_turns]
    assert len(texts) == len(set(texts)) == 10
    for fold in parts:
        wordings = {(turn.intent, wording(turn.text)) for turn in fold.tests.messages}
        assert Counter(intent for intent, _ in wordings) == {"book": 2, "weather": 2}


def test_no_fold_is_trained_on_a_wording_that_it_is_tested_on(bot):
    for fold in folds.split(bot, 3)[1]:
        events = [event for step in fold.training.steps for event in step.events]
        trained = [example.get("text") for example in fold.training.nlu.intent_examples]
        trained += [e.text for e in events if isinstance(e, UserUttered) and e.text]
        tested = {wording(turn.text) for turn in fold.tests.scored_turns}
        assert tested.isdisjoint(map(wording, trained))
        assert len(tested | set(map(wording, trained))) == 10


def test_a_story_with_text_is_held_out_whole_and_gets_its_examples_annotations(bot):
    first, second = folds.split(bot, 2)[1]
    assert [span.entity for span in first.tests.story_turns[0].entities] == ["city"]
    assert {step.block_name for step in first.training.steps} == {"without text"}
    assert {step.block_name for step in second.training.steps} == {"with text", "without text"}


def test_an_intents_only_example_is_always_trained_on(bot):
    tests, parts = folds.split(bot, 2)
    assert tests.notes == ["Intents with one example, which is trained on but not tested: bye"]
    assert all("bye" in fold.training.nlu.intents for fold in parts)


def test_more_folds_than_examples_are_refused(bot):
    with pytest.raises(JointSluError, match="too few examples"):
        folds.split(bot, 10**9)


def test_a_fold_learns_from_the_stories_and_forms_and_trains_no_policy(bot, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = fold_training.train(folds.split(bot, 2)[1][0].training)
    assert model.labels.forms == {"trip_form": "travel"}
    assert not any("Policy" in name for name in model.processor.model_metadata.train_schema.nodes)
    assert not list(Path().iterdir())
