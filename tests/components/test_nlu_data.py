"""NLU files and story text, as the networks get them."""

from pathlib import Path

import pytest
from rasa.shared.exceptions import RasaException
from rasa.shared.importers.importer import TrainingDataImporter

from rasa_joint_slu.adapters.nlu_data import read_dataset
from rasa_joint_slu.adapters.script import Script
from rasa_joint_slu.adapters.story_data import read_dialogues
from rasa_joint_slu.data.dataset import Dataset
from rasa_joint_slu.data.frames import Entity, Example
from tests.components.project import NLU, Project, Served, classifier, entities, tagger

OVERLAP = """
- intent: ask_weather
  examples: |
    - weather in [Paris][{"entity": "city"}, {"entity": "capital"}]
"""


def read(project: Project) -> Dataset:
    project.configure([tagger()])
    config, domain, data = (str(project.folder / n) for n in ("config.yml", "domain.yml", "data"))
    importer = TrainingDataImporter.load_from_config(config, domain, [data])
    training_data = importer.get_nlu_data()
    training_data.fingerprint()  # This is where Rasa reads lookup files.
    return read_dataset(
        training_data, Script(read_dialogues(importer.get_stories(), importer.get_domain()))
    )


def from_story(project: Project, step: str) -> set[Example]:
    """The examples that a story with this step adds or changes."""
    before = read(project).examples
    project.write(stories=f"stories: [{{story: s, steps: [{step}, {{action: utter_weather}}]}}]")
    return set(read(project).examples) - set(before)


def block(intent: str, domain: str) -> str:
    return f"- intent: {intent}\n  metadata: {{domain: {domain}}}\n  examples: |\n    - {domain}\n"


def test_an_example_of_a_retrieval_intent_has_its_answers_name(project: Project) -> None:
    project.write(nlu=NLU.replace("intent: greet", "intent: greet/hello"))
    from_story(project, "{intent: greet, user: hello}, {intent: greet, user: howdy}")
    labels = {(one.intent, one.response_key) for one in read(project).examples}
    assert {("greet", "greet/hello"), ("inform", None)} < labels
    assert ("greet", None) not in labels


def test_story_text_without_annotations_teaches_no_tags(project: Project) -> None:
    found = from_story(project, "{intent: inform, user: and Rome}")
    assert found == {Example("and Rome", "inform", annotated=False)}


def test_story_text_keeps_its_annotations(project: Project) -> None:
    found = from_story(project, '{intent: inform, user: "and [Rome](city)"}')
    assert found == {Example("and Rome", "inform", (Entity(4, 8, "city"),))}


@pytest.mark.parametrize(
    "step",
    [
        "{intent: inform, user: how about Lima}",
        "{intent: inform, user: /inform}",
        "{intent: inform, entities: [{city: Rome}]}",
        "{user: text with no intent}",
    ],
    ids=["bare copy of an example", "button", "no text", "no intent"],
)
def test_other_story_steps_change_no_example(project: Project, step: str) -> None:
    assert from_story(project, step) == set()


def test_the_order_of_blocks_does_not_matter(project: Project) -> None:
    before = read(project)
    blocks = [f"- {one}\n" for one in NLU.split("\n- ")[1:]]
    assert read(project.write(nlu="nlu:\n" + "".join(reversed(blocks)))) == before


def test_a_label_on_one_block_counts_for_the_whole_intent(project: Project) -> None:
    domains = read(project.write(nlu=NLU + block("greet", "chat"))).domains
    assert (domains["greet"], domains["inform"]) == ("chat", None)


def test_a_retrieval_intent_with_two_domains_is_shared(project: Project) -> None:
    project.write(nlu=NLU + block("faq/rain", "weather") + block("faq/bags", "travel"))
    assert read(project).domains["faq"] is None


@pytest.mark.parametrize(
    "content", ["Quito\nHanoi", "\ufeffQuito\r\nHanoi\r\n", "\nQuito \n\n\tHanoi\n \n"]
)
def test_a_lookup_file_reads_alike_however_it_was_saved(
    project: Project, tmp_path: Path, content: str
) -> None:
    (tmp_path / "cities.txt").write_bytes(content.encode())
    project.write(nlu=NLU.replace("Quito\n    - Hanoi", str(tmp_path / "cities.txt")))
    assert read(project).glossary.lookups == {"city": ["Hanoi", "Quito"]}


@pytest.mark.parametrize(
    ("more", "message"),
    [
        (block("ask_weather", "news"), "'ask_weather' has 2 domains: news, weather. Keep one"),
        (block("greet", "[a, b]"), "'greet' has the domain .* Write one name"),
        (OVERLAP, "'weather in Paris'.* 'capital' and 'city' overlap. Keep one"),
        ("- regex: code\n  examples: |\n    - (a\n", r"regex 'code' .* '\(a'.* Correct it"),
    ],
    ids=["two domains", "a list of domains", "overlap", "bad regex"],
)
def test_bad_data_is_an_error_that_names_the_fix(project: Project, more: str, message: str) -> None:
    with pytest.raises(RasaException, match=message):
        project.write(nlu=NLU + more).train_nlu(tagger())


def test_excluding_a_type_mends_an_overlap_for_both_networks(project: Project) -> None:
    project.write(nlu=NLU + OVERLAP)
    model = project.train_nlu(tagger(epochs=2, exclude_entities=["capital"]), classifier())
    assert entities(Served(model).parse("weather in Paris")) == [("city", "Paris")]
