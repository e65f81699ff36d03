"""Evidence on borrowing, after Poplack: how far each lone word of the other language has spread."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from enum import StrEnum, auto
from pathlib import Path

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts
from corpora_adapters.interface import WORKBOOK_SUFFIXES, Source, language_code, read_sheet
from dialogcs.errors import InputError
from dialogcs.mixing.arrays import joined, mapped
from dialogcs.mixing.patterns import Pattern
from dialogcs.mixing.stretches import Phrases, Stretches, find_stretches
from dialogcs.mixing.tag_phrases import plain_spelling
from dialogcs.mixing.words import Words

WordLists = Mapping[str, str | Path] | None

MANY_SPEAKERS = 10
# On the Zipf scale, where 3 is once in a million words, and a step is a factor of ten.
LEAST_IN_HOST = 3.0
MOST_BELOW_OWN = 1.0
_SUFFIXES = (".txt", ".csv", ".tsv", *WORKBOOK_SUFFIXES)


class Spread(StrEnum):
    """How far a lone word has spread in its host language."""

    NONCE = auto()
    RECURRENT = auto()
    WIDESPREAD = auto()


def lone_uses(words: Words, stretches: Stretches) -> pd.DataFrame:
    """A row for each insertion of one word: the ``word``, its ``language``, the ``host``, and who said it where."""
    lone = (stretches.length == 1) & (stretches.pattern == Pattern.INSERTION)
    first = stretches.first[lone]
    return words.places(words.row[first])[["conversation", "speaker"]].assign(
        word=mapped(plain_spelling, words.text[words.token[first]]),
        language=words.languages[stretches.language[lone]],
        host=words.languages[stretches.frame[lone]],
        times=1,
    )


def find_lone_uses(part: Transcripts, tag_phrases: Phrases = None, vocalisations: Iterable[str] = ()) -> pd.DataFrame:
    words = Words(part, vocalisations=vocalisations)
    return lone_uses(words, find_stretches(words, tag_phrases))


def lone_word_table(uses: pd.DataFrame, word_lists: WordLists = None) -> pd.DataFrame:
    """The rows of ``lone_words``, from those of ``lone_uses``."""
    table = uses.groupby(["word", "language", "host"], as_index=False).agg(
        times=("times", "sum"), speakers=("speaker", "nunique"), conversations=("conversation", "nunique")
    )
    table = table.sort_values(["speakers", "times"], ascending=False, kind="stable", ignore_index=True)
    in_host, in_own = (frequencies(table["word"], table[column], word_lists) for column in ("host", "language"))
    # Any large list holds the commonest words of its neighbours, from quotations. A loan is far nearer its own rate.
    listed = (in_host >= LEAST_IN_HOST) & ~(in_host < in_own - MOST_BELOW_OWN)
    far = listed | (table["speakers"] >= MANY_SPEAKERS)
    spread = np.select([far, table["times"] > 1], [Spread.WIDESPREAD, Spread.RECURRENT], Spread.NONCE)
    return table.assign(
        host_frequency=in_host.round(2),
        own_frequency=in_own.round(2),
        in_host_list=pd.arrays.BooleanArray(listed, np.isnan(in_host)),
        spread=spread.astype(object),
    )


def widespread(table: pd.DataFrame) -> tuple[str, ...]:
    """The widespread words among the rows of ``lone_words``."""
    return tuple(table.loc[table["spread"] == Spread.WIDESPREAD, "word"].unique())


def frequencies(words: pd.Series, languages: pd.Series, word_lists: WordLists) -> np.ndarray:
    """Each word's Zipf frequency in the list of its language; NaN where there is no list."""
    from dialogcs.lid import word_frequencies

    found, paths = np.full(len(words), np.nan), {language_code(name): path for name, path in (word_lists or {}).items()}
    for language in languages.unique():
        own = (languages == language).to_numpy()
        if (listed := word_frequencies(words[own].tolist(), language, paths.get(language))) is not None:
            found[own] = listed
    return found


def lone_words(
    transcripts: Transcripts,
    *,
    tag_phrases: Phrases = None,
    vocalisations: Iterable[str] = (),
    word_lists: WordLists = None,
) -> pd.DataFrame:
    """A row for each word that is inserted alone into another language, with evidence on whether it is a loan.

    It is evidence and no verdict: nothing here looks at how a word is pronounced or inflected.

    Args:
        tag_phrases, vocalisations: As in ``find_switches``. Tags and conjunctions are no insertions.
        word_lists: A file for any language whose list is not wordfreq's or a fetched one: ``{"cym": path}``.

    Returns:
        The ``word``, its ``language`` and the ``host`` language; how many ``times`` it is inserted, by how many
        ``speakers`` and in how many ``conversations``; its ``host_frequency`` and ``own_frequency`` in the two
        languages' word lists, on the Zipf scale; and ``in_host_list``, which is true if the host has it at least once
        in a million words and at least a tenth as often as its own language, and missing if there is no list. Its
        ``spread`` is ``widespread`` if it is in the host's list or ten speakers use it, and otherwise ``recurrent``,
        or ``nonce`` if it occurs once.

    Example:
        >>> from corpora_adapters import read
        >>> lone_words(read("examples/kitchen.csv"))[["word", "host", "times", "spread"]]
                word host  times spread
        0    blender  spa      1  nonce
        1  panadería  eng      1  nonce
    """
    words = Words(transcripts, vocalisations=vocalisations).require_tags()
    return lone_word_table(lone_uses(words, find_stretches(words, tag_phrases)), word_lists)


def count_loans_as_host(transcripts: Transcripts, loans: Iterable[str]) -> Transcripts:
    """Count these words for the language around them, wherever they stand among words of another language.

    *Internet* becomes Spanish in *no tengo internet*, and stays English in *I have no internet* and when said alone.

    Args:
        loans: Words and phrases, in any letter case. One counts only where nothing else of its language adjoins it.

    Returns:
        A copy in which those tokens have the host's ``language``. Their ``tag`` is as it was.

    Example:
        >>> from corpora_adapters import read
        >>> talk = count_loans_as_host(read("examples/kitchen.csv"), ["blender"])
        >>> talk.tokens.query("text == 'blender'")["language"].iloc[0]
        'spa'
    """
    listed = {plain_spelling(loan) for loan in ([loans] if isinstance(loans, str) else loans)}
    if not listed:
        return transcripts
    words = Words(transcripts)
    stretches = find_stretches(words)
    first, stop = stretches.first, stretches.first + stretches.length
    is_loan = ~(stretches.opens & stretches.closes)
    texts = map(plain_spelling, joined(words.text[words.token], first[is_loan], stop[is_loan]))
    is_loan[is_loan] = [text in listed or listed.issuperset(text.split()) for text in texts]
    # A loan frames nothing, though it may seem to in a short phrase. Its host is then the stretch beside it.
    beside = np.arange(len(first)) + np.where(stretches.opens & ~stretches.closes, 1, -1)
    host = np.where(stretches.embedded, stretches.frame, stretches.language[beside])
    is_loan &= stretches.embedded | ~is_loan[beside]
    language = words.transcripts.tokens["language"].to_numpy(dtype=object, copy=True)
    hosts = np.repeat(host[is_loan], stretches.length[is_loan])
    language[words.token[np.repeat(is_loan, stretches.length)]] = words.languages[hosts]
    return replace(words.transcripts, tokens=words.transcripts.tokens.assign(language=language))


def read_loans(given: str | Path) -> tuple[str, ...]:
    """The loans that a file lists, or that a text lists between commas.

    Args:
        given: A text file with a word or phrase on each line, a table with a column ``word``, or the words.

    Returns:
        The words, each once.

    Example:
        >>> read_loans("internet, real estate")
        ('internet', 'real estate')
    """
    is_file = (
        isinstance(given, Path) or given.lower().endswith(_SUFFIXES) or ("," not in given and Path(given).is_file())
    )
    items = _listed_in(Source.of(given)) if is_file else str(given).split(",")
    if not (loans := tuple(dict.fromkeys(filter(None, map(plain_spelling, items))))):
        raise InputError("`loans=` lists no word. Give one on each line, or a table with a column 'word'.", given)
    return loans


def _listed_in(source: Source) -> list[str]:
    lines = [] if source.suffix in WORKBOOK_SUFFIXES else source.lines(None)
    rows = [[cell.strip(' "') for cell in re.split("[,;\t]", line)] for line in lines if line.strip()]
    if rows and not any(cell.lower() == "word" for row in rows[:5] for cell in row):
        if len(rows) > 1 and any(len(list(filter(None, row))) > 1 for row in rows):
            raise InputError("it has several columns. Head the one that lists the loans 'word'.", source)
        return [cell for row in rows for cell in row]
    return list(read_sheet(source, ["word"]).get("word", []))
