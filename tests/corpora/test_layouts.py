import json

import pytest

from rasa_joint_slu.corpora.layouts import read_corpus
from rasa_joint_slu.errors import JointSluError

BRACKETED = {
    "corpus": "BOS rain in São Paulo today EOS\tO O O B-city I-city B-day weather/find\n"
    "BOS play # 1 EOS\tO O B-track I-track PlayMusic\n"
}
PARALLEL = {
    "seq.in": "rain in São Paulo today\nplay # 1\n",
    "seq.out": "O O B-city I-city B-day\nO B-track I-track\n",
    "label": "weather/find\nPlayMusic\n",
}
NUMBERED = {
    "corpus": "# text = rain in São Paulo today\n# intent = weather/find\n"
    "1\train\tweather/find\tO\n2\tin\tweather/find\tO\n3\tSão\tweather/find\tB-city\n"
    "4\tPaulo\tweather/find\tI-city\n5\ttoday\tweather/find\tB-day\n\n"
    "1\tplay\tPlayMusic\tO\n2\t#\tPlayMusic\tB-track\n3\t1\tPlayMusic\tI-track\n"
}
TWO_COLUMNS = {
    "corpus": "# intent: weather/find\nrain O\nin O\nSão B-city\nPaulo I-city\ntoday B-day\n\n"
    "# intent: PlayMusic\nplay O\n# B-track\n1 I-track\n"
}
THREE_COLUMNS = {
    "corpus": "# intent: weather/find\nrain NN O\nin IN O\nSão NNP B-city\nPaulo NNP I-city\n"
    "today NN B-day\n\n# grade: O\n# intent: PlayMusic\nplay VB O\n# SYM B-track\n1 CD I-track\n"
}
MEANING = [
    ("rain in São Paulo today", ((8, 17, "city"), (18, 23, "day")), "weather_find", "weather"),
    ("play # 1", ((5, 8, "track"),), "PlayMusic", None),
]
SAVED_AS = {
    "clean": lambda text: text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: "\ufeff" + text,
    "blank lines": lambda text: "\n" + text.replace("\n\n", "\n\n \n\n") + "\n\n",
    "trailing spaces": lambda text: text.replace("\n", " \t \n"),
    "spaces for tabs": lambda text: text.replace("\t", "  "),
    "no last newline": lambda text: text.rstrip(),
}


@pytest.fixture
def read(tmp_path):
    def read_files(files, change=lambda text: text):
        for name, text in files.items():
            (tmp_path / name).write_bytes(change(text).encode())
        found = read_corpus(tmp_path / "corpus" if "corpus" in files else tmp_path)
        return [(s.text, s.slots, s.intent, s.domain) for s in found]

    return read_files


@pytest.mark.parametrize("files", [BRACKETED, PARALLEL, NUMBERED, TWO_COLUMNS, THREE_COLUMNS])
@pytest.mark.parametrize("saved_as", SAVED_AS)
def test_every_layout_gives_the_same_sentences_however_it_is_saved(read, files, saved_as):
    assert read(files, SAVED_AS[saved_as]) == MEANING


def test_a_first_word_that_is_a_number_does_not_number_the_rows(read):
    found = read({"corpus": "# intent = buy\n1 CD B-count\nticket NN O\nplease UH O\n"})
    assert found == [("1 ticket please", ((0, 1, "count"),), "buy", None)]


@pytest.mark.parametrize("files", [BRACKETED, PARALLEL, NUMBERED])
def test_a_blank_line_after_every_line_changes_nothing(read, files):
    assert read(files, lambda text: text.replace("\n", "\n\n")) == MEANING


def test_one_of_the_parallel_files_stands_for_its_folder(read, tmp_path):
    read(PARALLEL)
    assert read_corpus(tmp_path / "seq.in") == read_corpus(tmp_path)


@pytest.mark.parametrize(
    ("tags", "slots"),
    [
        ("B-x B-x O", ((0, 1, "x"), (2, 3, "x"))),
        ("I-x I-x I-y", ((0, 3, "x"), (4, 5, "y"))),
        ("B-x O I-x", ((0, 1, "x"), (4, 5, "x"))),
        ("B-x E-x S-x", ((0, 3, "x"), (4, 5, "x"))),
        ("U-x-y B-x L-x", ((0, 1, "x-y"), (2, 5, "x"))),
    ],
)
def test_tag_schemes_become_slots(read, tags, slots):
    assert read({"corpus": f"BOS a b c EOS O {tags} ask"})[0][1] == slots


def test_bos_and_eos_may_be_words(read):
    assert read({"corpus": "BOS BOS or EOS EOS\tO B-x O B-x ask"})[0][0] == "BOS or EOS"


@pytest.mark.parametrize(
    ("files", "old", "new", "message"),
    [
        (BRACKETED, " I-track", "", "corpus:2: 2 tags for 3 words"),
        (BRACKETED, "B-track", "track", "corpus:2: 'track' is not an IOB tag"),
        (BRACKETED, "1 EOS", "1", "corpus:2: expected 'BOS words EOS'"),
        (BRACKETED, "BOS rain", "rain", "corpus:1: expected 'BOS words EOS'"),
        (BRACKETED, "PlayMusic", "O", "corpus:2: the line ends in the tag 'O'"),
        (BRACKETED, "PlayMusic", "music/", "corpus:2: 'music/' is not an intent"),
        (BRACKETED, "PlayMusic", "weather_find", "corpus:2: .* would both become"),
        (PARALLEL, "O B-track", "\n\nB-track", "seq.out:4: 2 tags for 3 words"),
        (PARALLEL, "play #", "play\xa0#", "seq.out:2: .* Only spaces and tabs separate words"),
        (PARALLEL, "PlayMusic\n", "", "seq.in:2: .*label has no line"),
        (PARALLEL, "PlayMusic\n", "PlayMusic\nextra\n", "label:3: .*seq.in has no line"),
        (NUMBERED, "2\tin\t", "2\t", "corpus:4: 3 columns"),
        (NUMBERED, "4\tPaulo", "5\tPaulo", "corpus:6: expected word number 4"),
        (NUMBERED, "1\tPlayMusic", "1\tStop", "corpus:11: the intent changes"),
        (TWO_COLUMNS, "# intent: PlayMusic\n", "", "corpus:8: this sentence has no intent"),
        (TWO_COLUMNS, "1 I-track", "1 I-track\n# intent: Stop", "corpus:12: the file ends"),
        (TWO_COLUMNS, "rain O", "just some prose", "corpus:2: expected a word and its IOB tag"),
    ],
)
def test_a_malformed_line_is_named_by_file_and_number(read, files, old, new, message):
    with pytest.raises(JointSluError, match=message):
        read(files, lambda text: text.replace(old, new))


def test_another_encoding_is_named_with_its_line(tmp_path):
    (tmp_path / "corpus").write_bytes(TWO_COLUMNS["corpus"].encode("latin-1"))
    with pytest.raises(JointSluError, match="corpus:4: not UTF-8"):
        read_corpus(tmp_path / "corpus")


@pytest.mark.parametrize(
    ("files", "message"),
    [({"corpus": "\n\n"}, "has no sentences"), ({"seq.in": "hi"}, "has no seq.out, label")],
)
def test_a_source_without_a_corpus_is_refused(read, files, message):
    with pytest.raises(JointSluError, match=message):
        read(files)


@pytest.mark.parametrize(
    ("source", "split"),
    [("snips-dev", "snips/dev.jsonl"), ("de.valid.conll", "xsid-de/train.jsonl")],
)
def test_published_corpora_match_their_reference_conversion(shared, source, split):
    rows = map(json.loads, (shared / "data" / split).read_text(encoding="utf-8").splitlines())
    expected = [
        (row["text"], row["intent"], [(e["start"], e["end"]) for e in row["entities"]])
        for row in rows
    ]
    found = read_corpus(shared / "data/iob" / source)
    assert [(s.text, s.intent, [slot[:2] for slot in s.slots]) for s in found] == expected
