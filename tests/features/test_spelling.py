from random import Random

import pytest
from rapidfuzz import process
from rapidfuzz.distance import OSA

from rasa_joint_slu.features.spelling import Speller


def slipped(word, random):
    at, letter = random.randrange(len(word) - 1), random.choice("abcde")
    start, first, second, end = word[:at], word[at], word[at + 1], word[at + 2 :]
    middles = [second + first, first, second, first + letter, letter + second]
    return start + random.choice([*middles, first + second + letter, letter + first + second]) + end


@pytest.mark.parametrize(
    ("count", "ending"), [(300, ""), (20_000, "abcde")], ids=["few", "crowded"]
)
def test_the_index_finds_what_comparing_with_every_word_finds(count, ending):
    random = Random(0)
    words = {
        "".join(random.choices("abcde", k=random.randint(4, 12))) + ending for _ in range(count)
    }
    speller = Speller(words)
    for word in random.sample(sorted(words), 50):
        for typed in {slipped(word, random), slipped(slipped(word, random), random)} - words:
            near = process.extract(
                typed, list(words), scorer=OSA.distance, score_cutoff=2, limit=None
            )
            due = {one for one, slips, _ in near if slips <= 1 + (len(one) >= 9)}
            assert {match.key for match in speller.find([typed], ())} == due


def test_a_value_of_several_words_is_found_with_slips_in_any_of_them():
    speller = Speller({"san francisco", "san fernando", "santa clara"})
    found = speller.find(["from", "san", "fransisco", "to", "snata", "calra"], {"from", "to"})
    assert [(match.span, match.key, match.slips) for match in found] == [
        (range(1, 3), "san francisco", 1),
        (range(4, 6), "santa clara", 2),
    ]
