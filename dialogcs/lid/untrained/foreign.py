"""Text that is in none of the tagger's languages. It gets a message, or no tags, but never confident ones."""

from collections import defaultdict
from functools import cache

import numpy as np

from corpora_adapters.interface import language_name, run_starts
from dialogcs.errors import AnalysisError
from dialogcs.lid.untrained.chinese import simplified
from dialogcs.lid.untrained.evidence import Evidence
from dialogcs.lid.untrained.fit import ANYWAY, check_fit, warn
from dialogcs.lid.untrained.lexicon import commonest_words, list_name

__all__ = ["Foreign"]

# A word that another language's commonest words lack is at most about this frequent in it.
_UNCOMMON = 3e-5
_KNOWN = 1e-5
_ENOUGH_WORDS = 25
_SENTENCE_ODDS = 12.0
_TELLING_ODDS = 3.0
# Words rarer than this are unlike a language. They make up a few in a hundred of its own text.
_UNLIKE = 2e-6


@cache
def _index() -> tuple[list[str], dict[str, list[tuple[int, float]]]]:
    """All listed languages, and for each of their commonest words, which of them have it and how often."""
    lists, index = commonest_words(), defaultdict(list)
    for row, words in enumerate(lists.values()):
        for word, share in words.items():
            index[word].append((row, share))
    return list(lists), dict(index)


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

        languages, index = _index()
        given = {variety.lexicon.name for variety in evidence.varieties}
        hits = [(row, at, share) for at, word in enumerate(forms.forms) for row, share in index.get(word, ())]
        chinese = languages.index("zho")  # Its list is in simplified characters, and the traditional look Japanese.
        for place, (word, plain) in enumerate(zip(forms.forms, simplified(forms.forms), strict=True)):
            if plain != word:
                hits += [(row, place, share) for row, share in index.get(plain, ()) if row == chinese]
        table = np.array(hits, dtype=[("row", "i8"), ("at", "i8"), ("share", "f8")])
        row, at, share = table["row"], table["at"], table["share"]
        odds = np.log(share / (self._own[at] + 3e-7))
        support = np.bincount(row, self._counts[at] * (odds > _TELLING_ODDS), len(languages))
        # For the likeliest other languages, each form's log odds of that language against the tagger's.
        self._odds = {}
        for other in np.argsort(-support, kind="stable")[:6]:
            if support[other] >= 3 and list_name(languages[other]) not in given:
                column = np.log(_UNCOMMON / np.maximum(self._own, _UNCOMMON)) - 0.5
                column[at[row == other]] = odds[row == other]
                self._odds[languages[other]] = np.clip(column, -5, 5)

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
        if any(variety.lexicon.source for variety in self._evidence.varieties):
            return 1.0  # Nobody knows how many a user's list should have. ``check_fit`` judges it.
        expected = min(
            variety.lexicon.shares[variety.lexicon.shares > _KNOWN].sum() for variety in self._evidence.varieties
        )
        return float(self._counts[self._own > _KNOWN].sum() / self._counts.sum() / expected)

    def words(self, sentence: np.ndarray) -> np.ndarray:
        """Which words are in another script, or in a sentence that another language explains far better."""
        foreign = np.zeros(sentence[-1] + 1, dtype=bool)
        least_telling = np.maximum(3, np.bincount(sentence) / 4)
        repeated = ~run_starts(self._form, sentence)
        for odds in self._odds.values():
            telling = np.bincount(sentence[(odds > _TELLING_ODDS)[self._form] & ~repeated], minlength=len(foreign))
            at = np.flatnonzero((telling >= least_telling)[sentence])
            foreign |= np.bincount(sentence[at], odds[self._form[at]], len(foreign)) > _SENTENCE_ODDS
        return foreign[sentence] | self.in_other_script[self._form]

    def _check_scripts(self, source: str | None) -> bool:
        """Refuse or warn where a language's script is missing, since it may be typed in another's. True if warned."""
        evidence, total = self._evidence, len(self._form)
        codes = np.array([variety.language for variety in evidence.varieties])
        written = evidence.forms.combine(np.logical_or, evidence.in_script)
        sizes = {code: self._counts[written[codes == code].any(axis=0)].sum() for code in codes.tolist()}
        unlike = self._counts[(self._own < _UNLIKE) & ~self.in_other_script].sum()
        missing = [code for code, size in sizes.items() if size <= unlike / 10]
        much = unlike >= max(2, total / 5)
        if len(missing) in (0, len(sizes)) or not (much or (total >= _ENOUGH_WORDS and not sizes[missing[0]])):
            return self._check_second_script(codes, written, source)
        name, others = language_name(missing[0]), [code for code in sizes if code not in missing]
        way_on = f'Give some of it as it is typed here: `samples={{"{missing[0]}": "FILE"}}`.'
        if missing[0] == "urd":
            way_on = f'For Urdu in Latin letters, use the Hindi rules: `languages="hin,{",".join(others)}"`.'
        message = (
            f"{'hardly any' if sizes[missing[0]] else 'no'} word is in the script of {name}, and {unlike:,} of "
            f"{total:,} do not look like {' or '.join(map(language_name, others))}. {name} in another script "
            f"cannot be recognised, and would get the wrong language. {way_on}"
        )
        if much and unlike >= 5:
            raise AnalysisError(f"{message} {ANYWAY}", source)
        warn(message, source)
        return True

    def _check_second_script(self, codes: np.ndarray, written: np.ndarray, source: str | None) -> bool:
        """Warn where a language is in its own script, but seems to be typed in another's too. True if warned."""
        for code in dict.fromkeys(codes.tolist()):
            others = ~written[codes == code].any(axis=0) & ~self.in_other_script
            size, unlike = self._counts[others].sum(), self._counts[others & (self._own < _UNLIKE)].sum()
            latin = any("Latin" in each.scripts for each in self._evidence.varieties if each.language == code)
            if not latin and unlike >= max(5, size / 5):
                warn(
                    f"{unlike:,} of the {size:,} words that are not in the script of {language_name(code)} do not "
                    f"look like the other languages either. If they are {language_name(code)}, their tags are wrong. "
                    f'Give some text that is typed so: `samples={{"{code}": "FILE"}}`.',
                    source,
                )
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
            raise AnalysisError(
                f"most of this text does not look like {given}.{guess} Name its own languages. {ANYWAY}",
                source,
            )
        partly_foreign = max(share, foreign.mean()) >= 0.1 and (language or foreign.sum() > 2)
        little_known = len(foreign) > 5 and known < (0.7 if len(foreign) >= _ENOUGH_WORDS else 0.3)
        if partly_foreign or (little_known and not warned):
            warn(
                f"part of this text does not look like {given}.{guess} {foreign.sum():,} of its {len(foreign):,} "
                "words were left without a language, and the tags of others may be wrong.",
                source,
            )
