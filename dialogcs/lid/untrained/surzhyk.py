"""Ukrainian-Russian hybrid words: a stem of one language with the ending or the spelling of the other.

*портити* is Russian *портить* with a Ukrainian infinitive, and *наконєц* is Russian *наконец* in Ukrainian letters.
"""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from dialogcs.lid.batch import number
from dialogcs.lid.untrained.lexicon import lexicon

_LISTED = 80_000
_RARE, _COMMON = 1.5e-6, 2e-5
# The language of the form and that of the stem; how many times as frequent, and how frequent, the stem must be there.
# Russian stems in Ukrainian form are much the commoner kind.
_DIRECTIONS = (("ukr", "rus", 10, 3e-6), ("rus", "ukr", 40, _COMMON))
# Stems are compared without the differences of spelling: front vowels are one letter, and signs are dropped.
_FOLD = str.maketrans("іїыєэёеґ", "иииииииг", "ъь'")
# A verb's or a nominal's ending in either language, folded, with at least 3 letters left.
_ENDINGS = (
    "(?:[ая]|[уюои]ва|[ую]|ну|и)?(?:ти?|в|л[аои]?|ю|ют|иш|ит[и]?|имо?|и|й|йти|ймо|ючи)(?:ся|с)?"
    "|(?:[уа]т|ят|у)(?:ся|с)?|[ио](?:й|го|му|м|ми|х|ю|и|в|ви)|ая|ую|[ая](?:м|ми|х)?|и?[юяио]"
)
_STEM = re.compile(rf"^(.{{3,}}?)(?:{_ENDINGS})?$", re.MULTILINE)
_INFINITIVE = re.compile(r"(?<=[аяиу])ти(?=(?:ся)?$)", re.MULTILINE)
_INFINITIVE_ENDINGS = ("ти", "тися", "ть", "ться")
_DOUBLED = re.compile(r"([^и\n])\1")
# Ukrainian has є after a consonant only in a few endings (суттєвий, останнє); elsewhere it spells a Russian е.
_RUSSIAN_SOUND = re.compile(r"[бвгдзкмпрсцчшщ]є|(?<!т)тє|(?<!л)лє|нє[^юї]")
# Letters and endings that only one of the two has.
_MARKS = {
    "ukr": re.compile(r"[іїєґ']|(?:[аяиу]ти|[аяи]в|[аяеи]мо|ючи)(?:ся|сь)?$|(?:ють(?:ся)?|юся|ою|[аяо]ї)$"),
    "rus": re.compile(r"[ыэъё]|(?:[аяую]ет|[аяую]ют|[аяи]л)(?:ся)?$|(?:ая|ую|ое)$"),
}


def _keys(words: Sequence[str], whole: bool) -> list[str]:
    """The folded stems or, with ``whole``, the folded words with one ending for both infinitives."""
    text = _DOUBLED.sub(r"\1", "\n".join(["", *words]).translate(_FOLD)).replace("\nз", "\nс")
    return (_INFINITIVE.sub("т", text) if whole else _STEM.sub(r"\1", text)).split("\n")[1:]


@cache
def _key_shares(language: str, whole: bool) -> dict[str, float]:
    listed = lexicon(language)
    kept = [at for at, word in enumerate(listed.words[:_LISTED]) if not whole or word.endswith(_INFINITIVE_ENDINGS)]
    codes, keys = number(_keys([listed.words[at] for at in kept], whole))
    return dict(zip(keys, np.bincount(codes, listed.shares[kept]).tolist(), strict=True))


def surzhyk(words: Sequence[str]) -> np.ndarray:
    """Which lower-case words are hybrids.

    A word is one if a letter or an ending marks it as one language's, the other does not have it as it stands,
    and yet its stem is far commoner in that other.
    """
    found = np.zeros(len(words), dtype=bool)
    share = {language: lexicon(language).frequency(words) for language in _MARKS}
    for form, source, ratio, least in _DIRECTIONS:
        at = np.flatnonzero((share[form] < _RARE) & (share[source] < _RARE / 10))
        candidates = [words[position] for position in at.tolist()]
        if not candidates:
            continue
        marked = np.array([_MARKS[form].search(word) is not None for word in candidates])
        found[at] |= np.array([_RUSSIAN_SOUND.search(word) is not None for word in candidates])
        infinitive = np.array([_INFINITIVE.search(word) is not None for word in candidates])
        for whole, apt in ((False, marked), (True, infinitive)):
            keys = _keys(candidates, whole)
            in_source, in_form = _key_shares(source, whole), _key_shares(form, whole)
            own, other = np.array([(in_source.get(key, 0), in_form.get(key, 0)) for key in keys]).T
            found[at] |= apt & (own > np.maximum(least, ratio * other)) & (other < _COMMON)
    return found
