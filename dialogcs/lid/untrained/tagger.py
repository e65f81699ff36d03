"""The tagger that needs no training data."""

import re
from collections.abc import Iterable

import numpy as np

from corpora_adapters.interface import Meaning, collector_paused, is_punctuation, language_code, run_starts
from dialogcs.errors import AnalysisError
from dialogcs.lid.batch import Batch
from dialogcs.lid.tagger import Files, Prediction, Tagger
from dialogcs.lid.untrained.anchors import ANCHOR, Anchors
from dialogcs.lid.untrained.context import COMMA, STOP, UTTERANCE, Words, in_context
from dialogcs.lid.untrained.evidence import Evidence
from dialogcs.lid.untrained.foreign import Foreign
from dialogcs.lid.untrained.forms import Forms
from dialogcs.lid.untrained.hybrids import hybrids
from dialogcs.lid.untrained.lexicon import list_name
from dialogcs.lid.untrained.listings import Listing, listings
from dialogcs.lid.untrained.names import Capitals, guessed_names
from dialogcs.lid.untrained.numerals import LIKE_NUMERALS, used_as_words
from dialogcs.lid.untrained.varieties import Variety

_KINDS = ("mixed", "name", "other", "punct")
_STOPS = ".!?…।॥。؟¿¡"
# Hesitation and laughter, which are typed alike in every language.
_SOUND = re.compile(r"h+m+|m+h+m+|mm+|u+h+m*|umm+|uh-?huh|huh|[aeo]+h+|[ah]?(?:h+[ae]+){2,}h*")
# Rules find these, not the model, so their confidence is a fixed, rough figure.
_RULE_CONFIDENCE = {"mixed": 0.6, "name": 0.8, "other": 0.6, "like a numeral": 0.8}
# The model takes its clues for independent, and so is too sure. Its probabilities are raised to this power.
_TEMPER = 0.65
# Where speakers are not known, this many sentences in a row share their taste in languages.
_BLOCK = 150
# A German word with a capital is taken for a noun if it is this frequent. A rarer one may as well be a surname.
_GERMAN_NOUN = 1e-5


class UntrainedTagger(Tagger):
    """Tags from word lists, spelling and context, and adapts to each text that it is given.

    Its labels are the languages' codes, ``mixed``, ``name``, ``punct``, and ``other`` for numbers, addresses,
    emoji and words of other languages. ``Tagger.for_languages`` describes the arguments.
    """

    def __init__(
        self, languages: Iterable[str] | str, word_lists: Files, samples: Files, guess_names: bool, check: bool
    ) -> None:
        given = languages.split(",") if isinstance(languages, str) else languages
        self.languages = tuple(dict.fromkeys(map(language_code, given)))
        if len(self.languages) < 2:
            raise AnalysisError('name two or more languages, as in `languages="hin,eng"`.')
        self.listings = listings(self.languages, word_lists, samples)
        shared = [list_name(each.language) for each in self.listings if each.built_in and not each.sample]
        if len(set(shared)) < len(shared):
            raise AnalysisError(f"two of {', '.join(self.languages)} share one word list. Name only one of those.")
        for listing in self.listings:
            if listing.word_list or listing.sample:
                listing.varieties()  # A file that cannot be used is refused before any text is read.
        self.labels = (*self.languages, *_KINDS)
        self.like_numerals = tuple(word for code in self.languages for word in LIKE_NUMERALS.get(code, ()))
        self.guess_names, self.check = guess_names, check

    def __repr__(self) -> str:
        return f"Tagger.for_languages({list(self.languages)})"

    def meaning(self, label: str) -> Meaning | None:
        """A word of another language is still a word, so ``other`` leaves it untagged."""
        return Meaning(None, "untagged") if label == "other" else super().meaning(label)

    def varieties(self) -> list[Variety]:
        """What it knows of each language in each script."""
        return [variety for listing in self.listings for variety in listing.varieties()]

    @collector_paused()  # Here and in ``Batch.split``, this saves a quarter of the time.
    def predict(self, batch: Batch) -> Prediction:
        varieties = self.varieties()
        forms = Forms(batch.vocabulary, "".join(each.romanisation.digits for each in varieties if each.romanisation))
        other, punct = self.labels.index("other"), self.labels.index("punct")
        form, pause = forms.of_token[batch.codes], _pauses(batch, forms)
        marks = batch.where(lambda token: not token.isalpha() and is_punctuation(token))
        label = np.where(form >= 0, np.int16(-1), np.where(marks, np.int16(punct), np.int16(other)))
        confidence = np.ones(len(batch))
        given = np.full(len(batch), -1, dtype=np.int16) if batch.given is None else batch.given.copy()
        label = np.where(given >= len(self.languages), given, label)
        if not (label < 0).any():
            return Prediction(label, confidence)

        def settle(at: np.ndarray, kind: str) -> None:
            at = at[(label[at] < 0) & ((given[at] < 0) | (given[at] == len(self.languages)))]
            label[at], confidence[at] = self.labels.index(kind), _RULE_CONFIDENCE[kind]

        evidence = self._evidence(forms)
        if self.guess_names:
            sure, doubtful = guessed_names(batch, forms.of_token >= 0, varieties)
            settle(np.flatnonzero(sure), "name")
            given[doubtful & (given < 0)] = len(self.languages)
        # An ending that has been cut off, as in "who 's", goes with its word.
        endings = batch.where(lambda token: len(token) < 4 and token.startswith(("'", "’")))
        given[endings & (given < 0)] = len(self.languages)
        scripts = {script for each in varieties for script in each.scripts}
        mixed = hybrids(evidence, scripts, np.bincount(form[label < 0], minlength=len(forms)))
        settle(np.flatnonzero(mixed[form]), "mixed")
        if len(at := np.flatnonzero(label < 0)):
            foreign = Foreign(evidence, form[at])
            outside = foreign.in_other_script[form[at]]
            if self.check:
                sentence = batch.sentence + np.cumsum(pause == STOP, dtype=np.int32)
                outside = foreign.words(batch.sentence[at], sentence[at])
                foreign.check(outside, batch.source)
            settle(at[outside], "other")
        if len(at := np.flatnonzero(label < 0)):
            label[at], confidence[at] = self._in_context(batch, at, _words(batch, at, given, form, pause), evidence)
        for own, language in enumerate(self.languages):
            if language in LIKE_NUMERALS:
                found = used_as_words(batch, language, label == own) & (given < 0)
                label[found], confidence[found] = own, _RULE_CONFIDENCE["like a numeral"]
        return Prediction(label, confidence)

    def _in_context(
        self, batch: Batch, at: np.ndarray, words: Words, evidence: Evidence
    ) -> tuple[np.ndarray, np.ndarray]:
        """The label and confidence of the tokens ``at``, which are these ``words``.

        A famous name makes no switch. In a text that does not mix freely, nor does any word with a capital, unless it
        is a common German noun. Such words follow their neighbours, and are names if they plainly do not belong with
        them. Hesitation and laughter follow their neighbours too, in such a text or in a romanised one.
        """
        forms, odds, opens = evidence.forms, evidence.plain_odds, np.zeros(len(batch), dtype=bool)
        member = np.array([[each.language == code for each in evidence.varieties] for code in self.languages])
        opens[at], likeliest = words.opens, odds.argmax(axis=0)
        german = np.array([variety.language == "deu" for variety in evidence.varieties])[likeliest]
        noun = german & (forms.combine(np.minimum, evidence.raw.max(axis=0)) > _GERMAN_NOUN)
        eligible = (forms.of_token >= 0) & ~noun[forms.of_token] & self.guess_names
        word, title, famous = (each[at] for each in Capitals.of(batch, eligible, opens, evidence.varieties))
        ordinary = ~(word | title)
        anchors = Anchors(evidence, words.form[ordinary], np.cumsum(words.opens)[ordinary])
        rare_guest = (anchors.freedom.min(axis=0) < 1)[likeliest][words.form]
        follows = famous | (rare_guest & ~ordinary) | (title & ~anchors.shown[likeliest][words.form])
        # Where "BBC y NASA" counts as English, it is no title, and the small word keeps its own language.
        counting = word & ~follows
        follows &= word | famous | ~(np.roll(counting, 1) | np.roll(counting, -1))
        follows &= (words.given < 0) | (words.given == len(member))
        sound = np.fromiter(map(_SOUND.fullmatch, forms.forms), dtype=bool)[words.form]
        sound &= rare_guest | evidence.romanised
        given = np.where(follows | (sound & (words.given < 0)), len(member), words.given)
        shares = in_context(words._replace(given=given), evidence, anchors, member) ** _TEMPER
        label, confidence = shares.argmax(axis=0), shares.max(axis=0) / shares.sum(axis=0)
        fit = np.array([odds[own].max(axis=0) for own in member])[label[follows], words.form[follows]]
        names = np.flatnonzero(follows)[fit < np.where((title | famous)[follows], 0, -ANCHOR)]
        label[names], confidence[names] = self.labels.index("name"), _RULE_CONFIDENCE["name"]
        return label, confidence

    def _evidence(self, forms: Forms) -> Evidence:
        """The evidence of the varieties whose scripts occur."""
        scripts, used = set(forms.scripts), list[Variety]()
        for varieties in map(Listing.varieties, self.listings):
            used += [variety for variety in varieties if variety.scripts & scripts] or varieties[:1]
        return Evidence(forms, used)


def _pauses(batch: Batch, forms: Forms) -> np.ndarray:
    """For each token, ``STOP`` if it ends a sentence, ``COMMA`` if it is any other non-word, and else 0."""
    stops = [
        token.startswith("#") or (token.strip(_STOPS) != token and form < 0)
        for token, form in zip(batch.vocabulary, forms.of_token.tolist(), strict=True)
    ]
    return np.select([np.array(stops, dtype=bool), forms.of_token < 0], [STOP, COMMA]).astype(np.int8)[batch.codes]


def _words(batch: Batch, at: np.ndarray, given: np.ndarray, form: np.ndarray, pause: np.ndarray) -> Words:
    """The tokens ``at``, with what lies between them. The other arrays have a value for every token."""
    # The strongest pause from the word before to this one, both included, since a hashtag stands apart.
    gap = np.maximum(np.maximum.reduceat(pause, np.append(0, at))[:-1], pause[at])
    sentence = batch.sentence[at]
    first, voice = run_starts(sentence), sentence // _BLOCK
    if batch.voices is not None:
        gap[first] = UTTERANCE
        turn = np.cumsum(np.diff(batch.voices, prepend=-1) != 0, dtype=np.int32)[sentence]
        first, voice = run_starts(turn), batch.voices.astype(np.int32)[sentence]
    return Words(form[at], first, gap, voice, given[at])
