"""The default model, put together.

A word's features are what the training words and the word lists say of it, and its shape. One network guesses
its label from these alone. A second sees also the guesses at the words around it, and gives the potentials of a
conditional random field.

The networks must learn how far to trust the memory on new text. So each tenth of the training text is
described to them by a memory of the other nine.
"""

from dataclasses import dataclass, field, fields
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from corpora_adapters.interface import Progress
from dialogcs.errors import AnalysisError
from dialogcs.lid.batch import Batch
from dialogcs.lid.tagger import warn
from dialogcs.lid.trained.crf.capitals import opens_with_capitals, without_opening_capitals
from dialogcs.lid.trained.crf.chain import marginals, softmax
from dialogcs.lid.trained.crf.context import REACH, context_features
from dialogcs.lid.trained.crf.lists import WordLists
from dialogcs.lid.trained.crf.memory import Memory, tally
from dialogcs.lid.trained.crf.network import Network, fit_network
from dialogcs.lid.trained.labelled import Labelled
from dialogcs.lid.trained.settings import Settings
from dialogcs.lid.trained.spelling import CUES, Spellings
from dialogcs.lid.windows import windows

_FOLDS = 10
_WORD_UNITS, _CONTEXT_UNITS = 64, 128
# The networks see about this many tokens in all, and no more than so many different ones. The memory sees all.
_WORK, _MOST_TOKENS, _MOST_EPOCHS = 2_000_000, 400_000, 20
_FEW_TOKENS = 1000
_WITHOUT_LISTS = 0.1
# Noise of this size in the lists' features does less harm than leaving the lists out.
_PROBE_WORDS, _MOST_DRIFT = 300, 0.25
_WINDOW, _TAGGING_TOKENS = 256, 4096


@dataclass
class CrfModel:
    """A fitted model.

    ``listed`` is what the lists said in training of each word in the memory, so only new words are looked up.
    ``lists`` is ``None`` if they no longer say the same of the training words in ``facts["probe_words"]``.
    """

    memory: Memory
    lists: WordLists | None
    word: Network
    context: Network
    listed: np.ndarray
    facts: dict[str, Any] = field(default_factory=dict)

    @classmethod
    @threadpool_limits.wrap(1, "blas")  # The matrices are small: more threads only wait for each other.
    def fit(cls, name: str, data: Labelled, settings: Settings, progress: Progress) -> "CrfModel":
        """Learn from labelled text."""
        text, gold, labels = data.text, data.gold, len(data.labels)
        rng, spellings, known = np.random.default_rng(settings.seed), Spellings(text.vocabulary), gold >= 0
        counts = tally(text.codes[known], gold[known], (len(text.vocabulary), labels))
        if settings.word_lists is None:
            lists = WordLists.choose(text.vocabulary, counts, data.labels, data.meanings)
        else:
            lists = WordLists.of(settings.word_lists)
        listed, shapes = lists.features(text.vocabulary).astype(np.float16), spellings.shapes()
        memory, remembered, codes, lengths, gold = _out_of_fold(data, spellings, rng, progress)

        # Some words are learnt without the lists, so that the model can do without them if they change.
        consulted = rng.random((len(codes), 1)) > _WITHOUT_LISTS
        x = np.hstack([remembered, shapes[codes], listed[codes] * consulted])
        del remembered
        epochs = min(_WORK // len(x), _MOST_EPOCHS, settings.epochs)
        word = fit_network(x, gold, None, (_WORD_UNITS, labels), epochs, rng, progress)
        guesses = softmax(word.scores(word.project(x)))
        x = np.hstack([_with_guess(x, guesses), context_features(guesses, shapes[:, CUES][codes], lengths)])
        context = fit_network(x, gold, lengths, (_CONTEXT_UNITS, labels), epochs, rng, progress)

        plain = [at for at, word in enumerate(text.vocabulary) if word.islower() and word.isalpha()]
        probe = rng.permutation(plain or [0])[:_PROBE_WORDS] if lists.languages else np.zeros(0, dtype=int)
        facts: dict[str, Any] = {"opening_capitals": opens_with_capitals(text)}
        facts |= {"word_lists": lists.languages, "scored_lists": lists.scored}
        facts["probe_words"] = sorted(text.vocabulary[at] for at in probe)
        by_row = np.zeros((len(memory.counts), listed.shape[1]), dtype=listed.dtype)
        by_row[memory.find(spellings).written] = listed
        return cls(memory, lists, word, context, by_row, facts)

    @classmethod
    def restore(
        cls, name: str, labels: int, settings: Settings, facts: dict[str, Any], arrays: dict[str, np.ndarray]
    ) -> "CrfModel":
        """The model that gave these ``facts`` and ``arrays``, without its word lists if those have changed."""
        memory = Memory(*(arrays[f"memory.{part.name}"] for part in fields(Memory)))
        word, context = (Network(*(arrays[f"{n}.{part}"] for part in Network._fields)) for n in ("word", "context"))
        model = cls(memory, None, word, context, arrays["listed"], facts)
        try:
            model.lists = WordLists(facts["word_lists"], facts["scored_lists"])
            changed = model.drift() > _MOST_DRIFT
        except AnalysisError:  # A language has no list any more.
            changed = True
        if changed:
            model.lists = None
            warn(
                f"the word lists for {', '.join(facts['word_lists'])} have changed since this model was trained, "
                "so it tags new words without them, a little less accurately. Train it again to use them."
            )
        return model

    def drift(self) -> float:
        """How far the lists' features have moved since training: the root mean square over the probe words."""
        if self.lists is None or not (words := self.facts["probe_words"]):
            return 0.0
        now = self.lists.features(words)
        then = self.listed[self.memory.find(Spellings(words)).written]
        return float(np.sqrt(np.mean((now - then) ** 2))) if now.shape == then.shape else np.inf

    def arrays(self) -> dict[str, np.ndarray]:
        """All that was learnt."""
        arrays = {f"memory.{part.name}": getattr(self.memory, part.name) for part in fields(Memory)}
        for name, network in (("word", self.word), ("context", self.context)):
            arrays |= {f"{name}.{part}": array for part, array in network._asdict().items()}
        return arrays | {"listed": self.listed}

    def probabilities(self, text: Batch) -> np.ndarray:
        """Each token's probability of each label."""
        if not self.facts["opening_capitals"]:
            text = without_opening_capitals(text, self.memory)
        spellings = Spellings(text.vocabulary)
        found, shapes = self.memory.find(spellings), spellings.shapes()
        listed, new = self.listed[found.written], np.flatnonzero(found.written == 0).tolist()
        if self.lists and new:
            listed[new] = self.lists.features([text.vocabulary[at] for at in new])
        x = np.hstack([self.memory.features(found), shapes, listed])
        guesses, cues = softmax(self.word.scores(self.word.project(x))), shapes[:, CUES]
        own = _with_guess(x, guesses)
        sums, rest = self.context.project(own), self.context.inputs[own.shape[1] :]

        probabilities = np.empty((len(text), guesses.shape[1]), dtype=np.float32)
        for batch in windows(text.lengths, _WINDOW, REACH).batches(_TAGGING_TOKENS):
            tokens, real, kept = batch.padded()
            codes = text.codes[tokens[real]]
            around = context_features(guesses[codes], cues[codes], batch.lengths) @ rest
            around += sums.take(codes, axis=0)
            scores = np.zeros((*real.T.shape, guesses.shape[1]), dtype=np.float32)
            scores.transpose(1, 0, 2)[real] = self.context.scores(around)
            probabilities[tokens.T[kept.T]] = marginals(scores, real.T, self.context.transitions)[0][kept.T]
        return probabilities


def _with_guess(features: np.ndarray, guesses: np.ndarray) -> np.ndarray:
    """The features, with the word network's guess in place of the first one."""
    return np.hstack([np.log(guesses + 0.02), guesses, features[:, guesses.shape[1] :]])


def _out_of_fold(
    data: Labelled, spellings: Spellings, rng: np.random.Generator, progress: Progress
) -> tuple[Memory, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The memory of all the text; and the networks' tokens: features, word codes, sentence lengths, labels."""
    text, known = data.text, data.gold >= 0
    parts = windows(text.lengths, _WINDOW, 0)
    # Folds are unbroken stretches, so that a word peculiar to one conversation is as new as it will be in use.
    fold = np.repeat(parts.starts * _FOLDS // len(text), parts.lengths)
    order = rng.permutation(np.flatnonzero(np.add.reduceat(known, parts.starts)))
    parts = parts.take(np.sort(order[np.cumsum(parts.lengths[order]) <= _MOST_TOKENS]))
    tokens = parts.tokens()
    codes, lengths, gold = text.codes[tokens], parts.lengths, data.gold[tokens]

    blank = Memory.blank(spellings, len(data.labels))
    words = blank.find(spellings)
    memory = blank.taught(words, text.codes[known], data.gold[known])
    features = memory.features(words)[codes]
    inside = (features.copy(), codes, lengths, gold.copy()) if known.sum() < _FEW_TOKENS else None
    for number in progress(np.unique(fold[tokens]), "Spellings", _FOLDS):
        rest, rows = known & (fold != number), np.flatnonzero(fold[tokens] == number)
        features[rows] = blank.taught(words, text.codes[rest], data.gold[rest]).features(words)[codes[rows]]
        # A label that the other folds lack would teach that the memory is always wrong about it.
        gold[rows[~np.isin(gold[rows], data.gold[rest])]] = -1
    if inside:  # In so little text few words recur, and the networks must also see words that are remembered.
        pairs = zip((features, codes, lengths, gold), inside, strict=True)
        features, codes, lengths, gold = map(np.concatenate, pairs)
    return memory, features, codes, lengths, gold
