"""The table of priming: a row for each utterance, with what it is like and what came before it."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from corpora_adapters import Transcripts
from corpora_adapters.interface import COLUMNS, run_starts
from dialogcs.mixing.arrays import named
from dialogcs.priming.history import NONE, WINDOW, History
from dialogcs.priming.primes import shared_words, side_of, word_boost
from dialogcs.stats.grouping import combine
from dialogcs.turns.segmentation import Segmentation
from dialogcs.turns.vocabulary import bags, plain_spelling, word_codes
from dialogcs.turns.words import language_words

FEATURES = ("mixed", "has_insertion", "has_alternation", "has_tag", "has_mixed_word")
"""What can be primed."""

_FEW_USES = 5


class _Words(NamedTuple):
    """For each utterance, a 1 for each of its less common words, and a table of counts of some kinds of them."""

    present: csr_array
    counts: pd.DataFrame


def describe_utterances(
    transcripts: Transcripts,
    segmentation: Segmentation,
    mixing: pd.DataFrame,
    *,
    feature: str,
    cognates: Iterable[str],
    vocalisations: Iterable[str],
) -> pd.DataFrame:
    """The priming table, without attributes. ``mixing`` is from ``mixing_by_utterance``; ``feature`` is primed."""
    words = _count_words(transcripts, list(cognates), vocalisations)
    order, table = _sequence(transcripts.utterances, segmentation, words.counts["spoken"].to_numpy() > 0)
    mixing, counts = (frame.iloc[order].reset_index(drop=True) for frame in (mixing, words.counts))
    history = History(table.pop("stretch").to_numpy(), pd.factorize(table["speaker"], use_na_sentinel=False)[0])
    participant = combine(pd.factorize(table["conversation"])[0], history.speaker)

    table["partner"] = _at(table["speaker"], history.partners_last(np.ones(len(table), dtype=bool)))
    table["new_turn"] = run_starts(history.stretch, history.speaker).astype(np.int8)
    table["number"] = table.groupby(participant).cumcount().astype(np.int32) + 1
    table["said"], table["heard"] = (count.clip(max=WINDOW).astype(np.int8) for count in (history.said, history.heard))
    table["words"] = mixing["language_words"] + counts["mixed_words"]
    table["analysed"] = (table.pop("in_sequence") & mixing["measured"] & (table["words"] >= 2)).astype(np.int8)
    table[list(FEATURES)] = mixing[list(FEATURES)].astype(np.int8)
    table[["pattern", "matrix_language"]] = mixing[["pattern", "matrix_language"]]
    triggers = counts[["names", "ambiguous_words", "cognates"]]
    table = table.assign(**triggers, triggers=triggers.sum(axis=1))

    primes, present = table[feature].to_numpy(bool), words.present[order]
    table = table.assign(
        **_last_prime(history, table, primes, present),
        **_primes(history, primes, present, participant),
        **_frames(history, table, _main_language(table["thread"], mixing), primes),
    )
    own = transcripts.utterances.columns.difference([*table, *COLUMNS["utterances"], "line", "withheld"], sort=False)
    return table.join(transcripts.utterances[own].iloc[order].reset_index(drop=True))


def _sequence(
    utterances: pd.DataFrame, segmentation: Segmentation, spoken: np.ndarray
) -> tuple[np.ndarray, pd.DataFrame]:
    """The positions of the spoken utterances in order, and each one's place: those in turns, and then the others.

    Of the others, only a lone speaker's follow on from one another.
    """
    turn = segmentation.turn[segmentation.order]
    rest = np.flatnonzero(spoken & (segmentation.turn < 0))
    order = np.concatenate([segmentation.order, rest])
    table = utterances[["conversation", "utterance", "speaker"]].iloc[order].reset_index(drop=True)
    table.insert(1, "thread", table["conversation"])
    chain = segmentation.turns["conversation"].to_numpy(object)[turn]
    table["conversation"] = np.concatenate([chain, table["thread"].to_numpy(object)[len(turn) :]])

    in_sequence = (table.groupby("thread", sort=False)["speaker"].transform("nunique") == 1).to_numpy(copy=True)
    in_sequence[: len(turn)] = True
    breaks = run_starts(table["conversation"].to_numpy()) | ~in_sequence
    breaks[: len(turn)] |= segmentation.turns["after_gap"].to_numpy(bool)[turn] & run_starts(turn)
    return order, table.assign(stretch=np.cumsum(breaks), in_sequence=in_sequence)


def _count_words(transcripts: Transcripts, cognates: list[str], vocalisations: Iterable[str]) -> _Words:
    tokens, row, size = transcripts.tokens, transcripts.token_rows(), len(transcripts.utterances)
    text, kind = tokens["text"].to_numpy(), pd.Categorical(tokens["kind"])
    word, spellings = word_codes(text)
    spoken = (kind != "other") & (row >= 0)
    in_language = language_words(tokens, vocalisations)[0] >= 0
    sounds = [plain_spelling(entry.partition("@")[0]) for entry in vocalisations]
    meaningful = spoken & (word >= 0) & (in_language | ~_among(word, spellings, sounds))

    # CHAT has no tag for a name: it is an ambiguous word with a capital.
    ambiguous = meaningful & (kind == "ambiguous")
    name = (kind == "name") | (tokens["pos"].to_numpy(object, na_value=None) == "PROPN")
    name[ambiguous] |= np.array([str(form)[:1].isupper() for form in text[ambiguous]], dtype=bool)
    kinds = {
        "spoken": spoken,
        "mixed_words": spoken & (kind == "mixed"),
        "names": spoken & name,
        "ambiguous_words": ambiguous & ~name,
        "cognates": meaningful & ~ambiguous & ~name & _among(word, spellings, map(plain_spelling, cognates)),
    }
    counts = pd.DataFrame({label: np.bincount(row[chosen], minlength=size) for label, chosen in kinds.items()})
    row, word = row[meaningful], word[meaningful]
    telling = ~_is_common(word, pd.factorize(transcripts.utterances["conversation"])[0][row])
    return _Words(bags(row[telling], word[telling], size).sign(), counts)


def _is_common(word: np.ndarray, conversation: np.ndarray) -> np.ndarray:
    """Whether each word is among the commonest, which make up half of its conversation, as "the" and "que" are."""
    kind = pd.factorize(conversation * (word.max(initial=0) + 1) + word)[0]
    uses = pd.Series(np.bincount(kind)[kind])
    return (uses > uses.groupby(conversation).transform("median").clip(_FEW_USES)).to_numpy()


def _among(word: np.ndarray, spellings: np.ndarray, wanted: Iterable[str]) -> np.ndarray:
    return np.append(pd.Index(spellings, dtype=object).isin(list(wanted)), False)[word]


def _at(column: pd.Series, earlier: np.ndarray) -> np.ndarray:
    return named(earlier, column.to_numpy(object))


def _last_prime(history: History, table: pd.DataFrame, primes: np.ndarray, present: csr_array) -> dict[str, np.ndarray]:
    """The last mixed utterance, however far back it lies."""
    last = history.last(primes)
    known, shared = np.flatnonzero(last != NONE), np.full(len(table), np.nan)
    shared[known] = shared_words(present, known, last[known])
    return {
        "prime_distance": np.where(last == NONE, np.nan, history.rows - last),
        "prime_speaker": _at(table["speaker"], last),
        "prime_is_own": np.where(last == NONE, np.nan, history.speaker[last] == history.speaker),
        "prime_matrix_language": _at(table["matrix_language"], last),
        "shared_words": shared,
    }


def _primes(history: History, primes: np.ndarray, present: csr_array, participant: np.ndarray) -> dict[str, np.ndarray]:
    """The terms of the model of mixing."""
    own, partners = history.own_prime(primes), history.partners_prime(primes)
    return {
        "own_prime": own.present,
        "partner_prime": partners.present,
        "own_decay": np.log2(own.distance),
        "partner_decay": np.log2(partners.distance),
        "own_word_boost": word_boost(present, own.row, participant),
        "word_boost": word_boost(present, partners.row, participant),
    }


def _main_language(thread: pd.Series, mixing: pd.DataFrame) -> np.ndarray:
    """For each utterance, the language with most words in its conversation."""
    totals = mixing.filter(regex="^words_").sort_index(axis=1).groupby(thread, sort=False).transform("sum")
    codes = np.array([*totals.columns.str.removeprefix("words_"), None], dtype=object)
    return codes[totals.assign(none=0).to_numpy().argmax(axis=1)]


def _frames(history: History, table: pd.DataFrame, main: np.ndarray, primes: np.ndarray) -> dict[str, np.ndarray]:
    """The outcome and the terms of the model of the matrix language."""
    framed = table["matrix_language"].notna().to_numpy()
    is_main = table["matrix_language"].to_numpy(object, na_value="") == main
    primes, unmixed = primes & framed, framed & ~table["mixed"].to_numpy(bool)
    own, partners = history.own_prime(primes).row, history.partners_prime(primes).row
    return {
        "main_matrix": np.where(primes, is_main, np.nan),
        "own_matrix_prime": side_of(is_main, own),
        "partner_matrix_prime": side_of(is_main, partners),
        "own_language": side_of(is_main, history.own_last(unmixed)),
        "partner_language": side_of(is_main, history.partners_last(unmixed)),
    }
