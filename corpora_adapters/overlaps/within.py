"""What one file holds twice: a conversation under two names, or a stretch that was pasted in again."""

from dataclasses import replace

import numpy as np
import pandas as pd

from corpora_adapters.building.document import Document, as_array
from corpora_adapters.errors import InputError, Note
from corpora_adapters.overlaps.outline import checksum_in_order
from corpora_adapters.tables import places_in_runs, run_starts

_FEWEST_REPEATED = 8  # Different utterances. Fewer may well be said again.
_FEWEST_IN_TRANSCRIPT = 20  # Unlike a table's rows, a recording may go through a song or a story twice.
_FEWEST_EXCHANGES = 4
_FEWEST_TOKENS = 30
_EDITED_SHARE = 0.7
_CELLS = ["conversation", "speaker", "text", "start", "place"]
_RECORD = np.dtype({"names": [*_CELLS, "row"], "formats": [int, int, int, float, float, int]})
_ADVICE = "would count twice. Remove one of them, or give `keep_copies=True` if they were said twice."


def without_copies(document: Document, source: object, format: str) -> Document:
    """The document with each conversation once. What only seems copied, or is so in part, raises ``InputError``."""
    assert document.tokens is not None
    row, size = np.asarray(document.tokens["row"], dtype=int), len(document.utterances["text"])
    said = _utterances(document)
    lines = as_array(document.utterances.get("line", np.arange(1, size + 1)))
    originals = _pasted_whole(said)
    said = said[~np.isin(said["row"], list(originals))] if originals else said
    fewest = _FEWEST_REPEATED if format == "table" else _FEWEST_IN_TRANSCRIPT
    if stretch := _doubled_rows(said, fewest) or _pasted_stretch(said, fewest):
        first, again = lines[stretch]
        raise InputError(f"from here, rows repeat those from line {first:,} on, and {_ADVICE}", source, again)
    conversations = as_array(document.utterances["conversation"])
    for copy, whole, exact in _twins(said, np.bincount(row, minlength=size)) if said["conversation"].any() else ():
        if exact:
            originals |= zip(copy, whole, strict=True)
        elif format != "screenplay":
            one, other = conversations[[copy[0], whole[0]]]
            raise InputError(f"{one!r} is nearly the same as {other!r}, and {_ADVICE}", source, lines[copy[0]])
    if not originals or (format == "screenplay" and 3 * len(originals) < size):  # A film may show a scene again.
        return document
    language = pd.Series(as_array(document.tokens.get("language", np.full(len(row), None))))
    tags = language.fillna("").groupby(row).sum().to_dict()
    for again, original in originals.items():
        if tags.get(again) != tags.get(original):
            message = f"this repeats line {lines[original]:,}, with other language tags. Keep only the right copy."
            raise InputError(message, source, lines[again])
    copied, first = np.isin(np.arange(size), list(originals)), min(originals)
    words = np.count_nonzero(copied[row] & (as_array(document.tokens["kind"]) != "other"))
    message = f"a repeat of line {lines[originals[first]]:,} on was left out. To count it, give `keep_copies=True`."
    note = Note("copy left out", message, int(lines[first]), len(set(conversations[copied])), int(words))
    return replace(document.take(~copied), notes=[*document.notes, note])


def _utterances(document: Document) -> np.ndarray:
    """Records of numbers, one conversation after another. A copy differs from its original only in its ``row``."""
    columns = [pd.factorize(as_array(document.utterances[name]))[0] for name in _CELLS[:3]]
    size = len(columns[0])
    for times in (document.utterances.get("start"), document.places):
        columns.append(np.zeros(size) if times is None else np.nan_to_num(as_array(times).astype(float)))
    rows = np.argsort(columns[0], kind="stable")
    said = np.empty(size, _RECORD)
    for name, column in zip(_CELLS, columns, strict=True):
        said[name] = column[rows]
    said["row"] = rows
    return said


def _pasted_whole(said: np.ndarray) -> dict[int, int]:
    """The rows of the conversations that are there two or three times over, each with the row that it repeats."""
    text, sizes = said["text"], np.bincount(said["conversation"])
    starts, originals = np.cumsum(sizes) - sizes, dict[int, int]()
    for times in (2, 3):
        likely = (sizes % times == 0) & (sizes >= times * _FEWEST_REPEATED)
        likely &= text[starts] == text[starts + sizes // times]
        for start, size in zip(starts[likely], sizes[likely], strict=True):
            first, *others = np.split(said[start : start + size], times)
            varied = len(set(first["text"])) >= max(_FEWEST_REPEATED, len(first) / 2)
            if varied and all((other[_CELLS] == first[_CELLS]).all() for other in others):
                originals |= zip(np.concatenate(others)["row"], np.tile(first["row"], times - 1), strict=True)
    return originals


def _doubled_rows(said: np.ndarray, fewest: int) -> list[int]:
    """A row and its repeat, if a quarter of the rows repeat the one before, as a merge or a row for each coder leaves.

    Some chat programs send a message twice, but only now and then.
    """
    text, cells = said["text"], said[_CELLS]
    again = np.flatnonzero(cells[1:] == cells[:-1]) + 1
    runs = np.bincount(text) - np.bincount(text[again], minlength=text.max(initial=-1) + 1)
    again = again[runs[text[again]] == 1]  # What is said in several places is just common.
    doubled = 4 * len(again) >= len(said) and len(set(text[again])) >= fewest
    return said["row"][[again[0] - 1, again[0]]].tolist() if doubled else []


def _pasted_stretch(said: np.ndarray, fewest: int) -> list[int]:
    """A row and its repeat, where at least ``fewest`` near one another each stand as far from their repeats."""
    text, cells = said["text"], said[_CELLS]
    twice = np.flatnonzero(np.bincount(text)[text] == 2)  # What is said more often is just common.
    pairs = twice[np.argsort(text[twice], kind="stable")].reshape(-1, 2)
    first, again = pairs[cells[pairs[:, 0]] == cells[pairs[:, 1]]].T
    distance = again - first
    order = [at for at in np.lexsort((again, distance)) if distance[at] > 1]
    for at, last in zip(order, order[fewest - 1 :], strict=False):
        if distance[at] == distance[last] and again[last] - again[at] < 4 * fewest:
            return said["row"][[first[at], again[at]]].tolist()
    return []


def _twins(said: np.ndarray, tokens: np.ndarray) -> list[tuple[np.ndarray, np.ndarray, bool]]:
    """The rows of each conversation that repeats an earlier one, the rows of that, and whether they are the same.

    They are told by their exchanges: two utterances in a row. A script is no copy. What follows its lines differs
    from one conversation to the next, or many share an exchange and then go their own ways, or they end differently.
    """
    conversation, text = said["conversation"], said["text"]
    starts, sizes = run_starts(conversation), np.bincount(conversation)
    wording = checksum_in_order(text.astype(np.uint64), places_in_runs(starts), conversation, len(sizes))
    exchanges = pd.DataFrame({"copy": conversation, "exchange": np.roll(text, 1) * (text.max() + 1) + text})[~starts]
    exchanges = exchanges.drop_duplicates().assign(wording=lambda table: wording[table["copy"]])
    sharing = exchanges.groupby("exchange")
    exchanges = exchanges.assign(whole=sharing["copy"].transform("first"), ways=sharing["wording"].transform("nunique"))
    exchanges["exact"] = exchanges["wording"] == wording[exchanges["whole"]]
    telling = (exchanges["copy"] != exchanges["whole"]) & (exchanges["ways"] <= np.where(exchanges["exact"], 1, 2))
    shared = exchanges[telling].groupby(["copy", "whole", "exact"]).size()
    ends, length, found = np.cumsum(sizes), np.bincount(conversation, tokens[said["row"]]), []
    for (copy, whole, exact), count in shared[shared >= _FEWEST_EXCHANGES].items():
        ends_alike = text[ends[copy] - 1] == text[ends[whole] - 1]
        edited = ends_alike and count >= max(_FEWEST_REPEATED, _EDITED_SHARE * (sizes[copy] - 1))
        if length[copy] >= _FEWEST_TOKENS and (exact or edited):
            ours, theirs = (said["row"][ends[one] - sizes[one] : ends[one]] for one in (copy, whole))
            found.append((ours, theirs, exact))
    return found
