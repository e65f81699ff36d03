import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from dialogcs.lid.trained.spelling import Spellings


def keys(*words, cased=False):
    return Spellings(words).keys(cased=cased).tolist()


def test_keys_tell_words_apart_but_not_unicode_forms():
    assert len(set(keys("ab", "ba", "a", "", "abb", "aab"))) == 6
    assert keys("Tŷ", "l’eau") == keys("ty\u0302", "l'eau")
    assert len({*keys("Ab", "ab", cased=True), *keys("ab")}) == 3


def test_hashes_are_fixed_since_saved_models_hold_them():
    assert keys("panad") == [16416394200168700927]
    assert Spellings(["panad"]).grams[-1, -1] == 14210809547013197184


@given(st.lists(st.text(max_size=60), min_size=1, max_size=5))
def test_a_word_is_described_alike_in_any_company(words):
    together, alone = Spellings(words), Spellings(words[-1:])
    assert np.array_equal(together.grams[together.starts[-1] :], alone.grams)
    assert np.array_equal(together.shapes()[-1], alone.shapes()[0])


def test_prefix_keys_are_the_keys_of_the_prefixes():
    assert Spellings(["x", "Haus"]).prefix_keys()[4:8].tolist() == keys("h", "ha", "hau", "haus")
