"""Tables that ``tag`` and ``convert`` wrote, put back in order after they were sorted or filtered."""

import numpy as np
import pandas as pd

from corpora_adapters.building.edits import CHECKSUM, text_checksums, with_edits
from corpora_adapters.formats.table.grid import Grid, strings
from corpora_adapters.formats.table.names import naming
from corpora_adapters.formats.table.ordering import as_numbers, id_numbers, sorted_rows
from corpora_adapters.tables import run_starts

_FEWEST_FILTERED = 10  # Rows. Fewer may well have been removed one by one.


def is_own(grid: Grid) -> bool:
    """Whether dialogcs wrote the table, so that its ids, labels and tags need no guessing."""
    names = set(grid.table.column_names)
    if names & {CHECKSUM, "conversation_source"}:
        return True
    if not names >= {"conversation", "utterance", "speaker", "word", "language"}:
        return False
    return "guess" in names or names >= {"order", "position"} or _has_own_ids(grid)


def _has_own_ids(grid: Grid) -> bool:
    """Whether utterances are called after their conversation, as ``kitchen:12``."""
    first = zip(*(strings(grid.table[name][:100]) for name in ("conversation", "utterance")), strict=True)
    return all(utterance.startswith(f"{conversation}:") for conversation, utterance in first)


def in_written_order(grid: Grid) -> Grid:
    """The rows by ``order``. Tables of the first release have no such column, but their ids are numbered."""
    if grid.options.columns.get("order") == "" or "conversation" not in grid:
        return grid
    if "word" in grid and "utterance" in grid and "position" not in grid:
        ids = strings(grid["utterance"])
        if not pd.Index(ids[run_starts(ids)]).is_unique:
            return grid  # The words' own order is lost, which must not be hidden.
    if "order" in grid:
        conversation, numbers = np.zeros(len(grid), dtype=int), as_numbers(grid["order"])
    elif {"conversation", "utterance"} <= set(grid.table.column_names) and _has_own_ids(grid):
        conversation = pd.factorize(strings(grid["conversation"]))[0]
        numbers = id_numbers(strings(grid.table["utterance"]))
    else:
        return grid
    return grid if numbers is None else grid.take(sorted_rows(conversation, numbers))


def refuse_missing_utterances(grid: Grid, conversation: np.ndarray) -> None:
    """Refuse a table whose ``order`` shows that a third of its conversations' utterances are gone."""
    if "order" in grid and (numbers := as_numbers(grid["order"])) is not None:
        missing = np.nan_to_num(np.diff(numbers, prepend=0) - 1).clip(0) * ~run_starts(conversation)
        if missing.sum() >= max(len(grid) / 2, _FEWEST_FILTERED):
            _refuse_filtered(grid, missing, "utterances are missing from its conversations")


def _refuse_filtered(grid: Grid, missing: np.ndarray, what: str) -> None:
    if "order" not in grid.options.columns and not grid.options.rows:
        raise grid.error(
            f"at least {missing.sum():,.0f} {what}, as if it was saved while filtered. Save it with all its rows. "
            f"If they were removed on purpose, give {naming(order='order')}.",
            (missing > 0).argmax(),
        )


def note_missing_words(grid: Grid, position: np.ndarray, starts: np.ndarray) -> None:
    """Note the holes in the words' numbers, and refuse what is only a filtered view of the table."""
    missing = np.nan_to_num(np.where(starts, position - min(np.nanmin(position), 1), np.diff(position, prepend=0) - 1))
    missing = missing.clip(0)
    if missing.sum() > len(grid) / 2:
        _refuse_filtered(grid, missing, "words are missing from its utterances")
    elif missing.sum() >= _FEWEST_FILTERED and "tags" in grid and len(tags := set(strings(grid["tags"]))) == 1:
        _refuse_filtered(grid, missing, f"words are missing and all the rest are {tags.pop()!r}")
    grid.note("missing rows", "a word before this one was removed.", missing > 0)


def edited_tokens(grid: Grid, texts: np.ndarray, tokens: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """The tokens, with those of the texts that were edited in a spreadsheet cut anew."""
    changed = strings(grid.table[CHECKSUM]) != text_checksums(texts) if CHECKSUM in grid.table.column_names else None
    return with_edits(tokens, texts, changed, grid.options, grid.notes, grid.lines)


def declared_languages(grid: Grid) -> list[str]:
    """The tags that dialogcs wrote, which need no explaining however rare their language is."""
    if "tags" not in grid:
        return []
    tags = strings(grid["tags"])
    if "guess" in grid.table.column_names:
        guess = strings(grid.table["guess"])
        tags = np.where(guess == "", tags, guess)
    return list({tag for cell in pd.unique(tags) for tag in cell.split()})
