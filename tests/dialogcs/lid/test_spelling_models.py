from itertools import product

import numpy as np
import pytest

from dialogcs.lid.untrained.letters import LetterModel, Ngrams
from dialogcs.lid.untrained.romanisation import Romanisation, table_for

TABLE = """
letters = '[α-ω]+'
rules = [['{V}$', 'E']]
classes = { V = '[αε]' }
spoken = { 100 = "opa" }
spellings = { "κ" = { k = 3, c = 1 }, "αε" = { a = 1, aa = 1 }, "E" = { a = 4, "-" = 1 }, "λ" = { l = 1 } }
"""


def test_a_table_alone_makes_a_romanisation(tmp_path):
    (tmp_path / "ell.toml").write_text(TABLE, encoding="utf-8")
    rules = Romanisation(tmp_path / "ell.toml", ["καλα", "latin", "κελ"], np.array([0.2, 0.5, 0.1]))
    found = rules.frequency(["kala", "kal", "caal", "opa", "latin", "ka", "καλα"])
    expected = [0.2 * 0.75 * 0.5 * 0.8, 0.75 * 0.5 * (0.2 * 0.2 + 0.1), 0.25 * 0.5 * (0.2 * 0.2 + 0.1), 1e-4, 0, 0, 0]
    np.testing.assert_allclose(found, expected)
    assert (rules.frequency(rules.sample()) > 0).tolist() == [True, True]


@pytest.mark.parametrize(
    ("language", "word", "usual", "wrong"),
    [
        ("hin", "समझना", "samajhna samajna", "samjhan"),
        ("hin", "पहले", "pehle pahle", "paheli"),
        ("hin", "ज़िंदगी", "zindagi jindagi zindgi", "sindagi"),
        ("hin", "अच्छा", "accha acha achha", "aksha"),
        ("tam", "வணக்கம்", "vanakkam vanakam", "vanagam"),
        ("tam", "இருக்கிறேன்", "irukkiren iruren", "irukku"),
    ],
)
def test_usual_spellings_are_reached(language, word, usual, wrong):
    rules = Romanisation(table_for(language), [word], np.ones(1))
    assert (rules.frequency(usual.split()) > 0.01).all()
    assert rules.frequency([wrong]) - rules.in_speech([wrong]) < 1e-3


def test_letter_probabilities_sum_to_nearly_one_and_favour_seen_patterns():
    model = LetterModel(["ab", "aab", "ba", "abb", "b"] * 400)
    words = ["".join(letters) for size in range(9) for letters in product("ab", repeat=size)]
    assert np.exp(model.log_probability(Ngrams(words))).sum() == pytest.approx(1, abs=0.01)
    seen, unseen = model.log_probability(Ngrams(["aab", "bbb"]))
    assert seen > unseen + 5


def test_a_word_teaches_its_neighbours_but_not_itself():
    model, grams = LetterModel(["ab", "ba"] * 50), Ngrams(["xyzw", "xyzv"])
    plain, taught = model.log_probability(grams), model.log_probability(grams, np.array([5.0, 0.0]))
    assert taught[1] > plain[1] + 5
    assert taught[0] == pytest.approx(plain[0], abs=1)
