import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from rasa.shared.nlu.training_data.loading import load_data

from rasa_joint_slu.adapters.nlu_data import read_dataset
from rasa_joint_slu.data.frames import Context, Entity, Example
from rasa_joint_slu.diagnostics.reviewed import Reviewed, writable
from rasa_joint_slu.errors import JointSluError

AWKWARD = [
    "[",
    "]",
    "(a)",
    "{",
    "}",
    "${HOME}",
    "\\u0041",
    "\n",
    "- ",
    ": ",
    "#",
    '"',
    "\x1b",
    "\ud800",
    "é",
    " ",
    "a",
]
ASKED = Context(action="taxi_form", slot="no")


def read_back(path):
    return read_dataset(load_data(str(path)), None).examples


@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(st.lists(st.sampled_from(AWKWARD), max_size=6), st.sampled_from([None, ASKED]))
@example(["${HOME}", " ", "[", "a", "]", "(a)", "\\u0041"], ASKED)
@example(["${HOME}", "\n", "- ", "[", "a", "]", "(a)", "\\u0041"], None)
def test_any_text_comes_back_from_rasa_as_text(tmp_path_factory, pieces, context):
    text = f"{''.join(pieces)}Oslo{''.join(pieces)}".strip()
    start = text.index("Oslo")
    path = tmp_path_factory.mktemp("data") / "reviewed.yml"
    city = Entity(start, start + 4, "city", role="to")
    Reviewed(path).accept(Example(text, "inform", (city,), context=context), ["digest"])
    [read] = read_back(path)
    assert (read.text, read.context) == (writable(text).strip(), context)
    assert [(read.text[e.start : e.end], e.role) for e in read.entities] == [("Oslo", "to")]


def test_it_adds_to_a_file_that_someone_has_edited(tmp_path):
    path = tmp_path / "reviewed.yml"
    path.write_bytes(b"nlu:\r\n- intent: greet\r\n  examples: |\r\n    - hi")
    reviewed = Reviewed(path)
    reviewed.refuse_unless_appendable()
    reviewed.accept(Example("C:\\users", "faq", response_key="faq/yes"), ["one", "two"])
    assert [(e.label, e.text) for e in read_back(path)] == [
        ("faq/yes", "C:\\users"),
        ("greet", "hi"),
    ]
    assert reviewed.asked() == {"one", "two"}


@pytest.mark.parametrize(
    "content", ["nlu:\n  - intent: a\n    examples: '- b'\n", "nlu: []\nrules:\n", "version: '3.1'"]
)
def test_a_file_that_an_addition_would_break_is_refused(tmp_path, content):
    (tmp_path / "reviewed.yml").write_text(content)
    with pytest.raises(JointSluError, match="name another file"):
        Reviewed(tmp_path / "reviewed.yml").refuse_unless_appendable()
