"""The tagger that needs no training data."""

from collections.abc import Iterable, Sequence

import numpy as np

from corpora_adapters.tags import language_code
from corpora_adapters.tokeniser import is_punctuation, is_word
from dialogcs.lid.batch import Batch, number
from dialogcs.lid.context import Words, in_context
from dialogcs.lid.scripts import script_of
from dialogcs.lid.tagger import Prediction, Tagger
from dialogcs.lid.varieties import varieties_of, weigh

__all__ = ["UntrainedTagger"]


class UntrainedTagger(Tagger):
    def __init__(self, languages: Iterable[str] | str, check: bool = True) -> None:
        self.languages = tuple(map(language_code, languages))
        self.labels = (*self.languages, "mixed", "name", "other", "punct")
        self._varieties = [v for language in self.languages for v in varieties_of(language)]

    def _weigh(self, tokens):
        wordy = np.array([is_word(t) for t in tokens], dtype=bool)
        codes, forms = number([t.lower().replace("’", "'").replace("i̇", "i").replace("\n", " ") for t, w in zip(tokens, wordy) if w])
        form = np.full(len(tokens), -1)
        form[wordy] = codes
        scripts = list(map(script_of, forms))
        used = [v for v in self._varieties if v.scripts & set(scripts)]
        used = used if len({v.language for v in used}) == len(self.languages) else self._varieties
        return form, weigh(forms, scripts, used), np.array([[v.language == l for v in used] for l in self.languages])

    def word_scores(self, tokens: Sequence[str]) -> np.ndarray:
        form, evidence, member = self._weigh(tokens)
        scores = np.zeros((len(tokens), len(self.languages)))
        if (form >= 0).any():
            found = evidence.log_probability()
            scores[form >= 0] = np.array([found[row].max(axis=0) for row in member]).T[form[form >= 0]]
        return scores

    def posteriors(self, batch: Batch) -> np.ndarray:
        form, evidence, member = self._weigh(batch.vocabulary)
        at = np.flatnonzero(form[batch.codes] >= 0)
        out = np.zeros((len(batch), len(self.languages)), dtype=np.float32)
        if not len(at):
            return out
        strength = np.array([0 if f >= 0 else 2 if t.strip(".!?…।") != t else 1 for t, f in zip(batch.vocabulary, form)])
        gap = np.zeros(len(at), dtype=np.intp)
        for kind in (1, 2):
            gap[np.diff(np.cumsum(strength[batch.codes] == kind)[at], prepend=0) > 0] = kind
        sentence = batch.sentence[at]
        first = np.diff(sentence, prepend=-1) > 0
        voice = np.zeros(len(at), dtype=np.intp)
        if batch.voices is not None:
            voice = batch.voices[sentence]
            gap[first] = 3
            first = np.diff(np.cumsum(np.diff(batch.voices, prepend=-1) != 0)[sentence], prepend=-1) > 0
        out[at] = (member @ in_context(Words(form[batch.codes[at]], first, gap, voice, None), evidence)).T
        return out

    def predict(self, batch: Batch) -> Prediction:
        p = self.posteriors(batch)
        label = p.argmax(axis=1)
        none = p.sum(axis=1) == 0
        label[none] = (len(self.labels) - 2 + np.array(list(map(is_punctuation, batch.vocabulary)), dtype=int))[batch.codes[none]]
        return Prediction(label, np.where(none, 1, p.max(axis=1)))
