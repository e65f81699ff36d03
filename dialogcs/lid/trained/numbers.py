"""Numbers in English words, as Sonith and colleagues (2024) prepare their text."""

import re

_SMALL = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"),
    *("twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_POWERS = ((10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred"))
# Commas may group by thousands, or in the Indian way: 1,00,000.
_NUMBER = re.compile(r"(\d+|\d{1,3}(?:,\d{2,3})*,\d{3})(?:\.(\d+))?")


def spell_numbers(word: str) -> str:
    """A number in words, still one token: ``100`` gives ``one hundred``. Any other word is unchanged.

    Decimals, and numbers that start with 0 or have over twelve digits, are read digit by digit.
    """
    match = _NUMBER.fullmatch(word)
    if match is None:
        return word
    whole = match[1].replace(",", "")
    spelt = _digits(whole) if len(whole) > 12 or int(whole[0]) == 0 else _cardinal(int(whole))
    return f"{spelt} point {_digits(match[2])}" if match[2] else spelt


def _digits(digits: str) -> str:
    return " ".join(_SMALL[int(digit)] for digit in digits)


def _cardinal(number: int) -> str:
    if number < 20:
        return _SMALL[number]
    if number < 100:
        head, rest = _TENS[number // 10 - 2], number % 10
    else:
        power, name = next(pair for pair in _POWERS if number >= pair[0])
        head, rest = f"{_cardinal(number // power)} {name}", number % power
    return f"{head} {_cardinal(rest)}" if rest else head
