"""Every place where a speaker could switch: the boundary between two successive words of an utterance."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts
from corpora_adapters.interface import run_starts
from dialogcs.mixing.arrays import is_true, key_codes, mapped, named
from dialogcs.mixing.borrowing import LEAST_IN_HOST, MOST_BELOW_OWN, WordLists, frequencies
from dialogcs.mixing.indices import main_languages
from dialogcs.mixing.stretches import sentence_numbers
from dialogcs.mixing.tag_phrases import is_interjection, plain_spelling
from dialogcs.mixing.words import Words
from dialogcs.turns.words import VOCALISATIONS

_BREAKS = ("repair", "pause", "unclear")
# Shorter words are mostly spelt alike by chance: "no", "me", "son".
_SHORTEST_COGNATE = 4


def spoken_tokens(words: Words) -> np.ndarray:
    """The places of the tokens that are words, in the utterances that are measured."""
    is_word = (words.transcripts.tokens["kind"] != "other").to_numpy()
    return np.flatnonzero(is_word & np.append(words.measured, False)[words.token_row])


def with_person(rows: pd.DataFrame, speakers: pd.DataFrame) -> pd.DataFrame:
    """The rows with each speaker's ``person``, if that is known. All who are in doubt are taken for one."""
    if "person" not in speakers:
        return rows
    return rows.assign(person=rows["speaker"].map(speakers.set_index("speaker")["person"]).fillna("in doubt"))


def _word_facts(words: Words, cognates: Iterable[str], word_lists: WordLists) -> dict[str, np.ndarray]:
    """What is known of each token by itself."""
    tokens = words.transcripts.tokens
    code, distinct = key_codes(tokens[["text", "language", "kind", "pos"]])
    text = pd.Series(mapped(plain_spelling, distinct["text"].to_numpy()), dtype=object)
    frequency, known = np.full(len(text), np.nan), distinct["language"].notna().to_numpy()
    frequency[known] = frequencies(text[known], distinct["language"][known], word_lists)

    alike = distinct["kind"] == "ambiguous"
    name = (distinct["kind"] == "name") | distinct["pos"].isin(["PROPN"]) | (alike & distinct["text"].str.istitle())
    for language in main_languages(words.language_totals()):
        there = frequencies(text, pd.Series(language, text.index), word_lists)
        shared = (np.minimum(there, frequency) >= LEAST_IN_HOST) & (abs(there - frequency) <= MOST_BELOW_OWN)
        alike = alike | (shared & (distinct["language"] != language) & (text.str.len() >= _SHORTEST_COGNATE))
    filler = mapped(lambda word: is_interjection(word, "eng"), text.to_numpy(), bool) | distinct["pos"].isin(["INTJ"])
    listed = text.isin(map(plain_spelling, [cognates] if isinstance(cognates, str) else cognates))
    return {
        "word": words.text,
        "language": named(words.token_language, words.languages),
        "pos": tokens["pos"].to_numpy(dtype=object, na_value=None),
        "gender": tokens["gender"].to_numpy() if "gender" in tokens else np.full(len(tokens), None),
        "frequency": frequency[code],
        "name": name.to_numpy(bool)[code],
        "cognate": ((alike & ~filler & ~name) | listed).to_numpy(bool)[code],
    }


def word_boundaries(
    transcripts: Transcripts,
    *,
    cognates: Iterable[str] = (),
    vocalisations: Iterable[str] = VOCALISATIONS,
    word_lists: WordLists = None,
) -> pd.DataFrame:
    """A row for each pair of successive words of an utterance. Punctuation and figures are passed over.

    Args:
        cognates: More words to take for cognates.
        vocalisations: Words to treat as belonging to no language, so that a hesitation is no switch.
        word_lists: As in ``lone_words``.

    Returns:
        ``conversation``, ``utterance``, ``speaker`` and ``position`` (of ``word``, as in ``find_switches``), with:

        - ``word``, ``language``, ``pos``, ``gender`` and ``frequency`` (in its own language, on the Zipf scale);
          whether it is a ``name``; and whether it is a ``cognate``: an ambiguous word that is no name or filler,
          or one of four letters or more that two of the corpus's languages spell alike and use about as often.
        - ``repair``, ``pause`` and ``unclear``: whether the transcript marks one between the two words.
        - All of these again for the word or boundary before: ``word_before``, ``repair_before`` and so on.
        - ``last_language``: ``language_before``, or after a name or an ambiguous word, the last one before that.
        - ``switch``: whether ``language`` differs from ``last_language``. It is false if either is missing.
        - ``pos_automatic``: whether either part of speech is a tagger's.
        - ``person``: who the speaker is, where speakers of several files are linked.
        - ``new_sentence``: whether a full stop or the like lies between the words.

    Example:
        >>> from corpora_adapters import read
        >>> word_boundaries(read("examples/kitchen.csv")).query("switch")[["word_before", "word", "pos"]].head(1)
          word_before     word   pos
        2          el  blender  NOUN
    """
    words = Words(transcripts, vocalisations=vocalisations).require_tags()
    spoken = spoken_tokens(words)
    opens = run_starts(words.token_row[spoken])
    second = np.flatnonzero(~opens)
    before, token = spoken[second - 1], spoken[second]
    table = words.places(words.token_row[token]).assign(position=words.positions(token))
    for name, facts in _word_facts(words, cognates, word_lists).items():
        table[f"{name}_before"], table[name] = facts[before], facts[token]
    earlier = np.where(opens[second - 1], before - 1, spoken[second - 2])
    for what in _BREAKS:
        table[what], table[f"{what}_before"] = words.follows(what, before, token), words.follows(what, earlier, before)

    # The language in force at a word is its own, or else that of the last word in its utterance that had one.
    language = words.token_language[spoken]
    settled = np.where((language >= 0) | opens, np.arange(len(spoken)), 0)
    last, own = language[np.maximum.accumulate(settled)][second - 1], language[second]
    sentence, automatic = sentence_numbers(words), is_true(words.transcripts.tokens, "pos_automatic")
    return with_person(table, words.transcripts.speakers).assign(
        last_language=named(last, words.languages),
        switch=(last >= 0) & (own >= 0) & (own != last),
        pos_automatic=automatic[before] | automatic[token],
        new_sentence=sentence[before] != sentence[token],
    )
