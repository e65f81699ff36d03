"""The turn table's columns, and how several rows become one turn."""

import numpy as np
import pandas as pd
import pyarrow as pa

from dialogcs.schema import Column, Merge, Schema
from dialogcs.turns.yes_no import as_flags, uncoded

_COLUMNS = (
    Column("conversation", "string", "The conversation, or a chain of a threaded one (`NAME#1`)", "conversation"),
    Column("thread", "string", "The conversation that the chain was cut from", "conversation"),
    Column("speaker", "string", "Who speaks", "speaker"),
    Column("person", "string", "The same for all the speakers of different files who are one person", "speaker"),
    Column("turn_number", "integer", "Its place in the conversation, from 1. A skipped number is a gap", "figure"),
    Column("after_withheld", "boolean", "Whether withheld speech came between the last turn and this", "figure"),
    Column(
        "after_gap",
        "boolean",
        "Whether the turn that this one answers was removed, so that there is no opening",
        "figure",
    ),
    Column("words", "integer", "How many language words it has", "figure", merge="sum"),
    Column("words_<language>", "integer", "How many of them are in this language", "figure", merge="sum"),
    Column("eligible", "boolean", "Whether it is long enough to have the feature", "figure", merge="any"),
    Column("marked", "boolean", "Whether it has the feature", "figure", merge="any"),
    Column("by_main_language", "boolean", "Present if the feature is the turn's main language", "figure", "any"),
    Column("marked_language", "string", "The language that makes a turn of this conversation marked", "figure"),
    Column("utterance", "string", "Its first utterance", "utterance"),
    Column("utterances", "integer", "How many utterances it has", "figure", merge="sum"),
    Column("line", "integer", "Where it starts in the source", "figure"),
    Column("start", "number", "When it starts, in seconds", "figure", merge="min"),
    Column("end", "number", "When it ends, in seconds", "figure", merge="max"),
    Column("share", "number", "The share of its language words that are in the language studied", "figure"),
    Column("text", "string", "Its text, as the source has it", "speech", "join"),
    Column("spoken", "string", "Its words alone", "speech", "join"),
    Column("translation", "string", "Its translation, where the source has one", "speech", "join"),
    Column("gloss", "string", "Its glosses, likewise", "speech", "join"),
    Column("tagged", "string", "Its language words, each with its language: `la/spa meeting/eng`", "speech", "join"),
    Column(
        "pos",
        "string",
        "The parts of speech of `spoken`, X where unknown; only if the corpus has any",
        "figure",
        merge="join",
    ),
)
TURNS = Schema("turns", "a run of utterances by one speaker", _COLUMNS)


def chosen_rows(turns: pd.DataFrame, chosen: np.ndarray) -> pd.DataFrame:
    """The rows that are ``chosen``. Text in Arrow's arrays, as a very large corpus has it, is shared and not copied."""
    shared = [name for name, column in turns.items() if column.dtype == "string[pyarrow]"]
    rows = (turns.drop(columns=shared) if shared else turns).take(np.flatnonzero(chosen))
    rows.index = pd.RangeIndex(len(rows))
    runs = np.flatnonzero(np.diff(chosen, prepend=False, append=False)).reshape(-1, 2).tolist()
    for name in shared:
        text = pa.table({"text": turns[name]})["text"]
        pieces = [piece for start, stop in runs for piece in text[start:stop].chunks]
        rows.insert(list(turns).index(name), name, pd.arrays.ArrowStringArray(pa.chunked_array(pieces, text.type)))
    return rows


def languages_of(turns: pd.DataFrame) -> pd.Series:
    """The number of language words in a turn table, by language, the commonest first.

    The languages' columns come first and add up to ``words``. That tells them from a user's own ``words_tot``.
    """
    left = turns["words"].sum() if "words" in turns else np.inf
    counts = {}
    for name in map(str, turns):
        column = TURNS.column(name)
        if column and column.name == "words_<language>" and turns[name].dtype.kind in "iuf":
            count = turns[name].sum()
            if count <= left:
                counts[name.removeprefix("words_")], left = count, left - count
    return pd.Series(counts, dtype="int64").sort_index().sort_values(ascending=False, kind="stable")


def merge_rows(rows: pd.DataFrame, starts: np.ndarray) -> pd.DataFrame:
    """One row for each run of ``rows``; ``starts`` says which of them begin one.

    A user's own column is true if any of its rows is, and if it is not of yes and no, it has the first value that
    is not missing. Either kind is missing if none of its rows is coded.
    """
    first = np.flatnonzero(starts)
    merged = {}
    for name, values in rows.items():
        column = TURNS.column(str(name))
        merged[name] = _merged(values, first, column.merge if column else "any")
    return pd.DataFrame(merged, copy=False)


def _merged(values: pd.Series, first: np.ndarray, rule: Merge) -> np.ndarray | pd.api.extensions.ExtensionArray:
    if rule == "join":
        return join_runs(values.fillna("").astype(str).to_numpy(), first)
    if rule == "any" and (flags := as_flags(values)) is not None:
        flags, missing = np.logical_or.reduceat(flags, first), np.logical_and.reduceat(uncoded(values), first)
        return np.where(missing, np.array(None), flags) if missing.any() else flags
    if rule == "any" and values.hasnans:
        known = np.where(values.notna(), np.arange(len(values)), len(values))
        first_known = np.minimum.reduceat(known, first)
        return values.array[np.where(first_known < len(values), first_known, first)]
    if rule == "sum" and values.dtype.kind in "iuf":
        return np.add.reduceat(values.to_numpy(), first)
    if rule in ("min", "max") and values.dtype.kind in "iuf":
        extreme = np.fmin if rule == "min" else np.fmax
        return extreme.reduceat(values.to_numpy(float, na_value=np.nan), first)
    return values.array[first]


def join_runs(texts: np.ndarray, first: np.ndarray) -> np.ndarray:
    """Runs of texts, each joined by spaces. ``first`` has the position at which each run begins."""
    items, ends = texts.tolist(), np.append(first, len(texts))[1:]
    filled = first < ends
    joined = np.full(len(first), "", dtype=object)
    bounds = zip(first[filled].tolist(), ends[filled].tolist(), strict=True)
    joined[filled] = np.fromiter((" ".join(items[start:stop]) for start, stop in bounds), object)
    return joined
