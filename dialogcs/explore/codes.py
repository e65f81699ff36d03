"""The codes that a person gave in the explorer, as columns of the utterances."""

import re
import warnings
from collections.abc import Collection
from dataclasses import replace

import pandas as pd

from corpora_adapters import Transcripts
from corpora_adapters.interface import PathLike, read_sheet
from dialogcs.errors import DialogcsWarning, InputError
from dialogcs.turns.schema import TURNS
from dialogcs.turns.yes_no import as_flags
from dialogcs.wording import count, listing

VERSION = 1
# Every other column of codes.csv is a category.
_OWN = ["utterance", "position", "conversation", "speaker", "word", "text", "note", "coder", "version"]
_LINES_NAMED = 20
_MOST_CODES = 100


def _name(text: str) -> str:
    return re.sub(r"[\s,=/-]+", "_", text.casefold())


def categories(codes: pd.DataFrame) -> list[str]:
    return [name for name in codes if name not in _OWN and codes[name].ne("").any()]


def taken_names(transcripts: Transcripts) -> set[str]:
    """The names that no category may have, since a study would take them for something else."""
    names = [*_OWN, *(column.name for column in TURNS.columns), *transcripts.speakers, *transcripts.conversations]
    names += [f"words_{code}" for code in transcripts.tokens["language"].dropna().unique()]
    return {_name(str(name)) for name in [*names, "reply_to", "withheld"]}


def read_codes(path: PathLike) -> pd.DataFrame:
    """The rows of a ``codes.csv``, by line. Any table with a column ``utterance`` and one for each category will do."""
    codes = read_sheet(path, _OWN).rename(columns=_name)
    if "utterance" not in codes or not codes.columns.is_unique or not categories(codes):
        raise InputError("codes need a column 'utterance', and one filled column for each category.", path)
    codes = codes.assign(**{name: "" for name in _OWN if name not in codes})
    codes[["position", "version"]] = codes[["position", "version"]].replace(r"\.0$", "", regex=True)
    faults = {
        "this row has no 'utterance'. Fill it in, or remove the row.": codes["utterance"] == "",
        "a later dialogcs wrote these codes. Upgrade to read them.": ~codes["version"].isin(["", str(VERSION)]),
        "an earlier row codes the same item. Keep one.": codes.duplicated(["utterance", "position"]),
    }
    for message, rows in faults.items():
        if rows.any():
            raise InputError(message, path, rows.idxmax())
    for name in categories(codes):  # A code keeps the letter case that it has first.
        codes[name] = codes[name].groupby(codes[name].str.casefold()).transform("first")
        if codes[name].nunique() > _MOST_CODES:
            raise InputError(f"{name!r} has over {_MOST_CODES} codes. If it is free text, call it 'note'.", path)
    codes.attrs = {"path": str(path)}
    return codes


def _columns(given: pd.Series, name: str) -> dict[str, pd.Series]:
    """A category's columns, from its codes by utterance. The words of one utterance may have different codes."""
    if (flags := as_flags(given)) is not None:
        return {name: pd.Series(flags, given.index).groupby(level=0).any()}
    each = {f"{name}_{_name(code)}": (given == code).groupby(level=0).any() for code in given.unique()}
    return {name: given.groupby(level=0).agg(lambda codes: " + ".join(sorted(set(codes)))), **each}


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.casefold()))


def add_codes(transcripts: Transcripts, codes: pd.DataFrame) -> tuple[Transcripts, pd.Index]:
    """A corpus, or a part of one, with the columns of ``with_codes``; and the lines of the codes that it has."""
    if taken := taken_names(transcripts).intersection(categories(codes)):
        raise InputError(f"a category cannot be called {min(taken)!r}. Rename that column.", codes.attrs["path"])
    utterances, tokens = transcripts.utterances.copy(), transcripts.tokens
    said = tokens[tokens["utterance"].isin(codes["utterance"])].groupby("utterance")["text"].agg("".join)
    same_words = codes["utterance"].map(said.map(_letters)).fillna("") == codes["text"].map(_letters)
    matched = codes["utterance"].isin(utterances["utterance"]) & (same_words | (codes["text"] == ""))
    for category in categories(codes):
        coded = codes[codes[category] != ""]
        given = coded[category].set_axis(coded["utterance"])
        for name, values in _columns(given, category).items():
            values = utterances["utterance"].map(values.astype(object).filter(codes["utterance"][matched]))
            utterances[name] = values.astype(object).where(values.notna(), utterances.get(name))
    return replace(transcripts, utterances=utterances), codes.index[matched]


def report_unmatched(codes: pd.DataFrame, matched: Collection[int]) -> None:
    """Warn of the codes that no part of the corpus has matched."""
    lost = codes.index.difference(list(matched))
    why = "the corpus has no such utterance, or its words have changed"
    if len(lost) == len(codes):
        raise InputError(f"none of these codes fits: {why}. Read the same files as before.", codes.attrs["path"])
    if len(lost):
        lines = listing([*lost[:_LINES_NAMED], "more"] if len(lost) > _LINES_NAMED else lost)
        message = f"{count(len(lost), 'row')} of {codes.attrs['path']} matched nothing (line {lines}): {why}."
        warnings.warn(message, DialogcsWarning, stacklevel=3)


def with_codes(transcripts: Transcripts, path: PathLike) -> Transcripts:
    """Add the explorer's codes to the utterances. A warning names the rows that match none.

    Args:
        transcripts: The corpus, or a ConvoKit corpus.
        path: The explorer's ``codes.csv``.

    Returns:
        New transcripts. A category such as ``function`` is a column, which is empty where nothing was coded. Each of
        its codes is a yes-or-no column too, such as ``function_quote``.

    Example:
        >>> from pathlib import Path
        >>> from corpora_adapters import read
        >>> _ = Path("codes.csv").write_text("utterance,function\\n1,quote\\n2,joke\\n")
        >>> with_codes(read("examples/kitchen.csv"), "codes.csv").utterances["function_quote"][:3].tolist()
        [True, False, None]
    """
    codes = read_codes(path)
    transcripts, matched = add_codes(Transcripts.of(transcripts), codes)
    report_unmatched(codes, matched)
    return transcripts
