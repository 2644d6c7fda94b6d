import pytest

from rasa_joint_slu.errors import JointSluError
from rasa_joint_slu.evaluation import files
from rasa_joint_slu.evaluation.turns import spans_of

STORIES = "stories:\n- story: a\n  steps:\n  - {user: héllo, intent: greet}\n"
MESSAGES = "nlu:\n- intent: buy\n  examples: |\n    - a [rose](item)\n    - two [rose](item:rose)\n"


@pytest.fixture
def beside_a_test(tmp_path):
    def read(name, content):
        (tmp_path / "test_plain.yml").write_text(STORIES, "utf-8")
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        notes = []
        return len(files.story_files([tmp_path], notes)), " ".join(notes)

    return read


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("test_bom.yml", "\ufeff" + STORIES),
        ("test_capitals.YML", STORIES),
        ("Test_Capitals.yaml", STORIES),
        ("deeper/test_crlf.yml", STORIES.replace("\n", "\r\n")),
        ("test_spaced.yml", STORIES.replace("stories:", "stories :")),
        ("test_quoted.yml", STORIES.replace("stories:", '"stories":')),
    ],
)
def test_a_test_file_is_read_however_it_is_saved(beside_a_test, name, content):
    assert beside_a_test(name, content) == (2, "")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (STORIES.replace("stories", "storys"), "has the key 'storys' where Rasa reads `stories:`"),
        (STORIES.replace("stories", "Stories"), "has the key 'Stories'"),
        (STORIES.replace("stories", "conversations"), "has the key 'conversations'"),
        (STORIES + STORIES.replace("stories", "more"), "has the key 'more'"),
        (STORIES.replace("stories:\n", ""), "has no key where Rasa reads `stories:`"),
        (MESSAGES.replace("nlu", "nul"), "has the key 'nul' where Rasa reads `nlu:`"),
        ('version: "3.6"\n' + STORIES, "has `version: 3.6`"),
        (STORIES.encode("utf-16"), "is not UTF-8"),
        (STORIES.replace("stories:", "stories"), "not valid YAML"),
        (STORIES.replace("  steps", "\tsteps"), r":3: not valid YAML: .* in '\\tsteps:'"),
    ],
)
def test_a_test_file_that_rasa_would_skip_stops_the_run(beside_a_test, content, message):
    with pytest.raises(JointSluError, match=f"test_other.yml.*{message}"):
        beside_a_test("test_other.yml", content)


@pytest.mark.parametrize(
    ("name", "content", "note"),
    [
        ("more_test.yml", STORIES, "more_test.yml is left out: its name does not start with test_"),
        ("test_more.yml.txt", STORIES, "is left out: its name does not end in .yml"),
        ("test_empty.yml", "", "test_empty.yml is left out: it has no `stories:`"),
        ("test_nlu.yml", MESSAGES, "Name it with --nlu"),
    ],
)
def test_a_file_that_is_left_out_is_named(beside_a_test, name, content, note):
    read, notes = beside_a_test(name, content)
    assert read == 1
    assert note in notes


@pytest.mark.parametrize("name", ["test_actions.py", "fixture.yml", ".cache/test_old.yml"])
def test_other_files_among_the_tests_are_no_concern(beside_a_test, name):
    assert beside_a_test(name, "{{ not YAML") == (1, "")


def test_a_file_named_twice_is_read_once(tmp_path):
    (tmp_path / "test_a.yml").write_text(STORIES, "utf-8")
    assert len(files.story_files([tmp_path, tmp_path / "test_a.yml"], [])) == 1


def test_single_messages_are_read_however_they_are_saved_with_the_values_they_state(tmp_path):
    (tmp_path / "NLU.YML").write_text(MESSAGES, "utf-8-sig")
    examples = files.read_nlu(*files.data_files(tmp_path), []).intent_examples
    assert [spans_of(example.get("entities"))[0].value for example in examples] == [None, "rose"]
