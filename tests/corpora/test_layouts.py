import csv
import io
import json
import re
import unicodedata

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
    "lower-case tags": lambda text: re.sub(r"\b(O\b|[BI]-)", lambda m: m[0].lower(), text),
    "capital key": lambda text: text.replace("# intent", "#Intent"),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text),
    "code fence": lambda text: f"```text\n{text}```\n",
}
TAXI = [("taxi to Leeds", ((8, 13, "city"),), "taxi", None)]
RAIN = [("rain today", ((5, 10, "day"),), "sky", None)]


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


def saved_by_a_spreadsheet(text, **dialect):
    rows = [line.split("\t") for line in text.splitlines()]
    width, saved = max(map(len, rows)), io.StringIO()
    csv.writer(saved, **dialect).writerows(row + [""] * (width - len(row)) for row in rows)
    return saved.getvalue()


AWKWARD = ['"', ",", ";", "1,250", '"hi"', "#", "O", "e-mail", "|", "it's"]
AWKWARD_TEXT, AWKWARD_TAGS = " ".join(AWKWARD), " ".join("O" * len(AWKWARD))
TABLES = {
    "bracketed": {"corpus": f"BOS {AWKWARD_TEXT} EOS\tO {AWKWARD_TAGS} say\n" * 2},
    "parallel": {
        "seq.in": f"{AWKWARD_TEXT}\n" * 2,
        "seq.out": f"{AWKWARD_TAGS}\n" * 2,
        "label": "say\n" * 2,
    },
    "two columns": {
        "corpus": ("# text = a, b\n# intent = say\n" + "\tO\n".join([*AWKWARD, "\n"])) * 2
    },
    "four columns": {
        "corpus": "".join(f"{n}\t{word}\tsay\tO\n" for n, word in enumerate(AWKWARD, 1)) * 2
    },
}


@pytest.mark.parametrize("layout", TABLES)
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_a_spreadsheets_separators_and_quotes_change_nothing(read, layout, delimiter, quoting):
    def saved(text):
        return saved_by_a_spreadsheet(text, delimiter=delimiter, quoting=quoting)

    clean = read(TABLES[layout])
    assert read(TABLES[layout], saved) == clean == [(AWKWARD_TEXT, (), "say", None)] * 2


def test_quotes_that_no_program_added_stay_in_their_words(read):
    assert read({"corpus": '# intent = play\nplay\tO\n"Help"\tO\n'})[0][0] == 'play "Help"'


@pytest.mark.parametrize(
    "numbers",
    [
        "1) 2) 3) 1) 2)",
        "(0) (1) (2) (0) (1)",
        "1. 2. 3. 1. 2.",
        "1.0 2.0 3.0 1.0 2.0",
        "41 42 43 44 45",
        "41 42 43 1 2",
        "a) b) c) a) b)",
        "i. ii. iii. i. ii.",
        "s1-1 s1-2 s1-3 s2-1 s2-2",
        "s1 s1 s1 s2 s2",
        "north north north south south",
        "s1\t1 s1\t2 s1\t3 s2\t1 s2\t2",
        "0\t4 5\t7 8\t13 0\t4 5\t10",
        "- - - - -",
    ],
)
@pytest.mark.parametrize(
    "table",
    [
        "# intent = taxi\n{}\ttaxi\tO\n{}\tto\tO\n{}\tLeeds\tB-city\n\n"
        "# intent = sky\n{}\train\tO\n{}\ttoday\tB-day\n",
        "{}\ttaxi\ttaxi\tO\n{}\tto\ttaxi\tO\n{}\tLeeds\ttaxi\tB-city\n\n"
        "{}\train\tsky\tO\n{}\ttoday\tsky\tB-day\n",
    ],
    ids=["comments", "intent column"],
)
def test_numbers_and_ids_are_never_the_words(read, table, numbers):
    assert read({"corpus": table.format(*numbers.split(" "))}) == TAXI + RAIN


@pytest.mark.parametrize(
    "table",
    [
        "Sentence #,Word,Tag,Intent\ns1,taxi,O,taxi\n,to,O,taxi\n,Leeds,B-city,taxi\n"
        "s2,rain,O,sky\n,today,B-day,sky",
        "Export\nintent tag pos token\ntaxi O NN taxi\ntaxi O IN to\ntaxi B-city NNP Leeds\n\n"
        "intent tag pos token\nsky O NN rain\nsky B-day NN today",
        "7;taxi;O;taxi\n7;to;O;taxi\n7;Leeds;B-city;taxi\n8;rain;O;sky\n8;today;B-day;sky\n;;;",
        "tag;word;intent\nO;taxi;taxi\nO;to;taxi\nB-city;Leeds;taxi\n\nO;rain;sky\nB-day;today;sky",
        "taxi 1 taxi O\nto 2 taxi O\nLeeds 3 taxi B-city\nrain 1 sky O\ntoday 2 sky B-day",
        "Wort\tMarke\n# intent\ttaxi\ntaxi\tO\nto\tO\nLeeds\tB-city\n# Intent: sky\nrain\tO\n"
        "today\tB-day",
        "My e-mail corpus, part O\n-DOCSTART- O\n\n# intent = taxi\ntaxi O\nto O\nLeeds B-city\n\n"
        '\ufeff# intent = "sky"\nrain O\ntoday B-day',
        "# intent = taxi\ntaxi, O\nto, O\nLeeds, B-city\n# intent = sky\nrain, O\ntoday, B-day",
        "Taxi corpus\n\ntext,tags\n1) BOS taxi to Leeds EOS,O O O B-city taxi\n"
        "2) bos rain today eos,O O B-day,sky",
    ],
)
def test_titles_headers_and_other_orders_of_columns_are_understood(read, table):
    assert read({"corpus": table}) == TAXI + RAIN


def test_parallel_files_may_have_headers_capitals_and_commas(read):
    files = {
        "SEQ.IN": "text\ntaxi to Leeds",
        "Seq.out": "tags\nO,O,B-city",
        "label": "intent\ntaxi",
    }
    assert read(files) == TAXI


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("# intent = a\n1\tO\n2\tO\n3\tB-city", "corpus:2: cannot tell which column"),
        ("1\t\ttaxi\tO\n2\t\ttaxi\tB-city", "corpus:1: cannot tell which column"),
        ("# intent = pin\n9 CD B-pin\n4 CD I-pin\n4x NN I-pin\n2 CD I-pin\n0 CD O", "cannot tell"),
        ("# intent = a\ntaxi\tX\nto\tO", "corpus:2: 'X' is not an IOB tag"),
        ("1\ttaxi\ta\tX\n2\tto\ta\tO", "corpus:1: expected a word and its IOB tag"),
        ("1\ttaxi\ta\n2\tto\ta\tO", "corpus:1: expected a word and its IOB tag"),
        ("# intent = a\nhi,O\n,,O", "corpus:3: .* Put a word with ',' in double quotes"),
        ('word,tag,intent\n"two\nlines",O,a\nhi,O,a', "corpus:2: .* A quote is not closed"),
        ("id intent tag\n1 a O\n2 a O\n3 a O\n1 b O", "corpus:2: cannot tell which column"),
        ("# intent = a\nno DT O\nno DT O\nthanks NN O", "corpus:2: cannot tell which column"),
        ("taxi s1 O\nto s1 O\nLeeds s1 B-city", "corpus:1: this sentence has no intent"),
        ("# intent = a\nhi,O\n,O", "corpus:3: this row has no word"),
        ("# intent = a\nNew B-City\nYork I-city", "corpus:2: the entity 'city' .* is 'City'"),
        ("BOS a EOS O O taxi\nBOS b EOS O O Taxi", "corpus:2: the intent 'Taxi' .* line 1"),
    ],
)
def test_what_could_be_misread_stops_with_its_cause(read, table, message):
    with pytest.raises(JointSluError, match=message):
        read({"corpus": table})


def test_reported_faults_stay_mended(shared):
    files = sorted((shared / "faults/import").iterdir())
    found = {f.name: [(s.text, s.slots, s.intent, s.domain) for s in read_corpus(f)] for f in files}
    assert found == dict.fromkeys(found, TAXI) != {}


def test_a_first_word_that_is_a_number_does_not_number_the_rows(read):
    found = read({"corpus": "# intent = buy\n1 CD B-count\nticket NN O\nplease UH O\n"})
    assert found == [("1 ticket please", ((0, 1, "count"),), "buy", None)]


@pytest.mark.parametrize("files", [BRACKETED, PARALLEL, NUMBERED, TWO_COLUMNS])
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
        (PARALLEL, "find\nPlayMusic", "find,ok\nPlayMusic,ok", "label:1: .* several columns"),
        (PARALLEL, "PlayMusic", "2) PlayMusic", "label:2: .* starts with a row's number"),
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
