"""Whether a user's word list or sample fits the text. One in another spelling gives wrong tags that look sure."""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from corpora_adapters.interface import language_name
from dialogcs.errors import AnalysisError
from dialogcs.lid.tagger import warn
from dialogcs.lid.untrained.evidence import Evidence

ANYWAY = "To tag it anyway, give `check=False`."

# A word is left for a list to explain if the other languages have it less often than this, or a tenth as often.
_UNLIKE = 1e-6
# Fewer such words than these, or a smaller share of the text, may be just its names and slips.
_ENOUGH_WORDS, _ENOUGH_SHARE = 20, 0.08
# The share of them that a list has. On development data, lists that fitted had 45% or more, and lists of the wrong
# spelling or language 30% or less.
_POOR, _HOPELESS = 0.35, 0.1
# A letter shows another spelling if it is this share of the text's letters, and so many times as rare in the list.
_LETTER_SHARE, _LETTER_ODDS = 0.01, 8
_SHOWN = 5


def check_fit(evidence: Evidence, counts: np.ndarray, source: str | None) -> None:
    """Refuse a text, or warn, if a list that is not wordfreq's lacks most of the words that fall to it.

    ``counts`` says how often each form is in the text, and ``source`` names the text.
    """
    forms, codes = evidence.forms, np.array([variety.language for variety in evidence.varieties])
    own = {each.language: each.lexicon.source for each in evidence.varieties if each.lexicon.source}
    if not own:
        return
    parts, counts = np.array(forms.parts, dtype=object), counts[forms.owner]
    # Of several such lists, each answers for the words that are most like its own.
    nearest = np.where(np.isin(codes, list(own))[:, None], evidence.plain_odds, -np.inf).argmax(axis=0)
    for language, file in own.items():
        rows = codes == language
        listed, elsewhere = evidence.raw[rows].max(axis=0), evidence.raw[~rows].max(axis=0)
        # In a script that only one of the languages has, no word can be mistaken.
        contested = evidence.in_script[rows].any(axis=0) & evidence.in_script[~rows].any(axis=0) & (counts > 0)
        found = counts[contested & (listed > 0) & ((elsewhere < _UNLIKE) | (listed > 10 * elsewhere))].sum()
        lacking = np.flatnonzero(contested & (listed == 0) & (elsewhere < _UNLIKE) & rows[nearest[forms.owner]])
        total = found + counts[lacking].sum()
        if total < max(_ENOUGH_WORDS, _ENOUGH_SHARE * counts.sum()) or found >= _POOR * total:
            continue
        commonest = dict.fromkeys(parts[lacking[np.argsort(-counts[lacking], kind="stable")]])
        known = (word for each in evidence.varieties if each.language == language for word in each.common[0])
        letters = _new_letters(commonest, known)
        message = (
            f"{file} does not fit this text as {language_name(language)}: it has only {found / total:.0%} of the "
            f"{total:,} words that the other languages do not explain. It lacks {', '.join(list(commonest)[:_SHOWN])}"
            f"{', and hardly has the letters ' + ', '.join(letters) if letters else ''}. It may be too short, or of "
            "another spelling or language. Give some of your own text in that language alone: "
            f'`samples={{"{language}": "FILE"}}`.'
        )
        if found < _HOPELESS * total or (letters and total >= 5 * _ENOUGH_WORDS):
            raise AnalysisError(f"{message} {ANYWAY}", source)
        warn(message, source)


def _new_letters(words: Iterable[str], listed: Iterable[str]) -> list[str]:
    """The letters that show these words to be in another spelling than the listed ones, if there are enough."""
    text, known = Counter("".join(words)), Counter("".join(listed))
    new = [
        letter
        for letter, times in text.most_common()
        if times / text.total() > max(_LETTER_SHARE, _LETTER_ODDS * known[letter] / known.total())
    ]
    return new if sum(text[letter] for letter in new) > 5 * _LETTER_SHARE * text.total() else []
