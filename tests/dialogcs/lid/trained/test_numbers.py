import pytest

from dialogcs.lid.trained.numbers import spell_numbers


@pytest.mark.parametrize(
    ("word", "spelt"),
    [
        ("100", "one hundred"),
        ("0", "zero"),
        ("19", "nineteen"),
        ("40", "forty"),
        ("2024", "two thousand twenty four"),
        ("1,00,000", "one hundred thousand"),
        ("3,000,017", "three million seventeen"),
        ("3.05", "three point zero five"),
        ("007", "zero zero seven"),
        ("೧೨", "twelve"),
        ("9" * 5000, " ".join(["nine"] * 5000)),
    ],
    ids=lambda text: text[:12],
)
def test_numbers_are_spelt(word, spelt):
    assert spell_numbers(word) == spelt


@pytest.mark.parametrize("word", ["ka0pige", "12K", "1,2", "²", "", "..."])
def test_other_words_are_left(word):
    assert spell_numbers(word) == word
