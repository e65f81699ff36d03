"""Text that is in none of the tagger's languages. It gets a message, or no tags, but never confident ones."""

from collections import Counter

import numpy as np

from corpora_adapters.interface import language_name, run_starts
from dialogcs.errors import AnalysisError
from dialogcs.lid.tagger import warn
from dialogcs.lid.untrained.chinese import simplified
from dialogcs.lid.untrained.evidence import Evidence
from dialogcs.lid.untrained.fit import ANYWAY, check_fit
from dialogcs.lid.untrained.lexicon import commonest_words, list_name

# A word that another language's commonest words lack is at most about this frequent in it.
_UNCOMMON = 3e-5
_KNOWN = 1e-5
_ENOUGH_WORDS = 25
_SENTENCE_ODDS = 12.0
_TELLING_ODDS = 3.0
# Words rarer than this are unlike a language. They make up a few in a hundred of its own text.
_UNLIKE = 2e-6


def _explained(odds: np.ndarray, telling: np.ndarray, words: np.ndarray) -> np.ndarray:
    """Which stretches have high log ``odds`` of another language, and enough ``telling`` ones among their ``words``."""
    return (odds > _SENTENCE_ODDS) & (telling >= np.maximum(3, words / 4))


class Foreign:
    """Compares the words of a text with the tagger's languages and with all others that have a list.

    ``form`` is each word's position among the forms of ``evidence``.
    """

    def __init__(self, evidence: Evidence, form: np.ndarray) -> None:
        self._evidence, self._form = evidence, form
        forms = evidence.forms
        self._counts = np.bincount(form, minlength=len(forms))
        self._own = forms.combine(np.minimum, evidence.raw.max(axis=0))
        self.in_other_script = forms.combine(np.add, evidence.in_script).sum(axis=0) == 0

        given, index = {variety.lexicon.name for variety in evidence.varieties}, commonest_words()
        hits: dict[str, dict[int, float]] = {}
        # The Chinese list is in simplified characters, and without them the traditional would look Japanese.
        for at, (word, plain) in enumerate(zip(forms.forms, simplified(forms.forms), strict=True)):
            for language, share in (index.get(word, {}) | index.get(plain, {})).items():
                hits.setdefault(language, {})[at] = share
        columns, support = {}, Counter[str]()
        for language, shares in hits.items():
            column, listed = np.log(_UNCOMMON / np.maximum(self._own, _UNCOMMON)) - 0.5, list(shares)
            column[listed] = np.log(list(shares.values()) / (self._own[listed] + 3e-7))
            columns[language], support[language] = np.clip(column, -5, 5), self._counts[column > _TELLING_ODDS].sum()
        # For the likeliest other languages, each form's log odds of that language against the tagger's.
        likeliest = [language for language, words in support.most_common(6) if words >= 3]
        self._odds = {language: columns[language] for language in likeliest if list_name(language) not in given}

    def likeliest(self) -> tuple[str | None, float]:
        """The other language that explains most of the text, and the share of words that it explains."""
        best, best_share, best_gain = None, 0.0, 0.0
        for language, odds in self._odds.items():
            values, inverse = np.unique(odds.round(1), return_inverse=True)
            shares = np.linspace(0, 1, 101)[:, None]
            gains = np.log(1 - shares + shares * np.exp(values)) @ np.bincount(inverse, self._counts)
            if gains.max() > best_gain:
                best, best_share, best_gain = language, gains.argmax() / 100, gains.max()
        return (best, best_share) if best_gain > _SENTENCE_ODDS else (None, 0.0)

    def known(self) -> float:
        """How many of the words are common in the tagger's languages, as a share of how many should be."""
        lexicons = [variety.lexicon for variety in self._evidence.varieties]
        if any(lexicon.source for lexicon in lexicons):
            return 1.0  # Nobody knows how many a user's list should have. ``check_fit`` judges it.
        expected = min(lexicon.shares[lexicon.shares > _KNOWN].sum() for lexicon in lexicons)
        return float(self._counts[self._own > _KNOWN].sum() / self._counts.sum() / expected)

    def words(self, utterance: np.ndarray, sentence: np.ndarray) -> np.ndarray:
        """Which words are in another script, or in a sentence that another language explains far better.

        A sentence that is too short to tell goes with its utterance, unless its own words speak against that.
        """
        starts = np.flatnonzero(run_starts(sentence))
        sizes, utterance = np.diff(starts, append=len(sentence)), utterance[starts]
        new, foreign = run_starts(self._form, sentence), np.zeros(len(starts), dtype=bool)
        for odds in self._odds.values():
            total = np.add.reduceat(odds[self._form], starts)
            telling = np.add.reduceat((odds > _TELLING_ODDS)[self._form] & new, starts, dtype=np.int32)
            whole = _explained(*(np.bincount(utterance, each) for each in (total, telling, sizes)))
            foreign |= _explained(total, telling, sizes) | (whole[utterance] & (total > 0))
        return self.in_other_script[self._form] | np.repeat(foreign, sizes)

    def _check_scripts(self, source: str | None) -> bool:
        """Refuse or warn where a language may be typed in another's script, as Greek often is. True if warned."""
        varieties = self._evidence.varieties
        written = self._evidence.forms.combine(np.logical_or, self._evidence.in_script)
        for code in dict.fromkeys(variety.language for variety in varieties):
            own = written[[variety.language == code for variety in varieties]].any(axis=0)
            others = ~own & ~self.in_other_script
            size, unlike = self._counts[others].sum(), self._counts[others & (self._own < _UNLIKE)].sum()
            missing = self._counts[own].sum() <= unlike / 10
            much = unlike >= max(2 if missing else 5, size / 5)
            latin = any("Latin" in variety.scripts for variety in varieties if variety.language == code)
            if not (much and (missing or not latin)) and (self._counts[own].any() or size < _ENOUGH_WORDS):
                continue
            name, way_on = language_name(code), f'Give some text that is typed so: `samples={{"{code}": "FILE"}}`.'
            if code == "urd":
                instead = ",".join(dict.fromkeys(variety.language for variety in varieties)).replace("urd", "hin")
                way_on = f'For Urdu in Latin letters, use the Hindi rules: `languages="{instead}"`.'
            message = (
                f"{size:,} of {len(self._form):,} words are not in the script of {name}, and {unlike:,} of those are "
                f"unlike the other languages too. If any are {name}, their tags are wrong. {way_on}"
            )
            if missing and much and unlike >= 5:
                raise AnalysisError(f"{message} {ANYWAY}", source)
            warn(message, source)
            return True
        return False

    def check(self, foreign: np.ndarray, source: str | None = None) -> None:
        """Refuse a text that is mostly in other languages, and warn of one that is partly so."""
        warned = self._check_scripts(source)
        check_fit(self._evidence, self._counts, source)
        given = " or ".join(dict.fromkeys(language_name(variety.language) for variety in self._evidence.varieties))
        language, share = self.likeliest()
        known = self.known()
        guess = f" It looks like {language_name(language)} ({language})." if language and share >= 0.1 else ""
        if len(foreign) >= _ENOUGH_WORDS and (foreign.mean() > 0.5 or known < 0.55 or (share > 0.5 and known < 0.8)):
            fault = f"most of this text does not look like {given}.{guess}"
            raise AnalysisError(f"{fault} Name its own languages. {ANYWAY}", source)
        partly_foreign = max(share, foreign.mean()) >= 0.1 and (language or foreign.sum() > 2)
        little_known = len(foreign) > 5 and known < (0.7 if len(foreign) >= _ENOUGH_WORDS else 0.3)
        if partly_foreign or (little_known and not warned):
            warn(
                f"part of this text does not look like {given}.{guess} {foreign.sum():,} of its {len(foreign):,} "
                "words were left without a language, and the tags of others may be wrong.",
                source,
            )
