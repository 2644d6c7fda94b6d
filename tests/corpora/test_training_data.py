from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st
from rasa.shared.nlu.training_data.loading import load_data

from rasa_joint_slu.corpora.layouts import read_corpus
from rasa_joint_slu.corpora.sentences import Line, sentence
from rasa_joint_slu.corpora.training_data import as_json, as_yaml
from rasa_joint_slu.errors import JointSluError

pytestmark = pytest.mark.filterwarnings("ignore:NLU data in Rasa JSON format")

LINE = Line(Path("corpus"), 7, "")
SPECIAL = [*"[](){}\"'\\:#-|>&*!%@`,/$a", "${HOME}", "\\u0041", "\\U", "null", "[a](b)", "nlu:"]
letters = st.characters(exclude_categories=["C", "Z"])
words = st.lists(st.sampled_from(SPECIAL), min_size=1, max_size=4).map("".join) | st.text(
    letters | st.sampled_from("\xa0\u200d\ufeff"), min_size=1, max_size=4
)
names = st.sampled_from(["city", "a:b", "a)b}", "1", "no", "${HOME}", "é[x]", '"', "\\u"])
tags = st.just("O") | st.builds("{}-{}".format, st.sampled_from("BI"), names)


@st.composite
def sentences(draw, bracket_in_entities):
    pairs = draw(st.lists(st.tuples(words, tags), min_size=1, max_size=6))
    if not bracket_in_entities:
        pairs = [(word, "O" if "]" in word else tag) for word, tag in pairs]
    label = "/".join(draw(st.lists(names, min_size=1, max_size=2)))
    return sentence(*zip(*pairs, strict=True), label, LINE)


def meaning(corpus):
    return {(s.text, s.intent, s.domain, s.slots) for s in corpus}


def read_by_rasa(path, content):
    path.write_text(content, encoding="utf-8")
    data = load_data(str(path))
    assert not data.entity_synonyms
    assert not data.retrieval_intents
    return {
        (
            example.get("text"),
            example.get("intent"),
            example.get("metadata", {}).get("intent", {}).get("domain"),
            tuple((e["start"], e["end"], e["entity"]) for e in example.get("entities", [])),
        )
        for example in data.training_examples
    }


@pytest.mark.parametrize(("write", "name"), [(as_yaml, "nlu.yml"), (as_json, "nlu.json")])
@seed(1)
@settings(max_examples=60, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(data=st.data())
def test_rasa_reads_back_any_text_and_spans(tmp_path, write, name, data):
    corpus = data.draw(st.lists(sentences(write is as_json), min_size=1, max_size=8))
    assert read_by_rasa(tmp_path / name, write(corpus)) == meaning(corpus)


@pytest.mark.parametrize(
    "text", ["[a](b) x", "[ a x", "[a] x", "[a][b] x", '[a]{"b"} x', "C:\\users x", "${HOME} [x"]
)
def test_text_that_looks_like_markup_stays_text(tmp_path, text):
    tokens = text.split()
    corpus = [sentence(tokens, ["O"] * (len(tokens) - 1) + ["B-thing"], "ask", LINE)]
    assert read_by_rasa(tmp_path / "nlu.yml", as_yaml(corpus)) == meaning(corpus)


def test_ordinary_sentences_are_written_as_a_person_would():
    corpus = [sentence(["[sic]", "rain", "in", "Köln"], ["O", "O", "O", "B-city"], "sky/ask", LINE)]
    assert as_yaml(corpus).splitlines()[2:] == [
        "- intent: sky_ask",
        "  metadata:",
        "    domain: sky",
        "  examples: |",
        "    - [sic] rain in [Köln](city)",
    ]


@pytest.mark.parametrize("word", ["[live]", "a\x92b", "a\u2028b"])
def test_what_yaml_cannot_hold_is_refused_and_json_holds_it(tmp_path, word):
    corpus = [sentence([word], ["B-track"], "play", LINE)]
    with pytest.raises(JointSluError, match=r"corpus:7: .* \.json file"):
        as_yaml(corpus)
    assert read_by_rasa(tmp_path / "nlu.json", as_json(corpus)) == meaning(corpus)


@pytest.mark.parametrize("source", ["atis.test.w-intent.iob", "snips-dev", "de.valid.conll"])
def test_rasa_reads_back_the_published_corpora(shared, tmp_path, source):
    corpus = read_corpus(shared / "data/iob" / source)
    assert read_by_rasa(tmp_path / "nlu.yml", as_yaml(corpus)) == meaning(corpus)
