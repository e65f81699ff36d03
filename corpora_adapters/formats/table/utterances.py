"""A table whose columns are known, as a document."""

import numpy as np
import pandas as pd

from corpora_adapters.building.deleted import without_deleted
from corpora_adapters.building.document import Document
from corpora_adapters.building.edits import CHECKSUM
from corpora_adapters.formats.table import own
from corpora_adapters.formats.table.attributes import described, extra_columns
from corpora_adapters.formats.table.conversations import between_silences
from corpora_adapters.formats.table.grid import Grid, as_text, optional
from corpora_adapters.formats.table.lists import items
from corpora_adapters.formats.table.names import candidates
from corpora_adapters.formats.table.ordering import as_numbers, read_times, spoken_order
from corpora_adapters.formats.table.people import speakers_of
from corpora_adapters.formats.table.roles import assign_roles
from corpora_adapters.formats.table.selection import spoken_rows, wanted_rows, without_repeated_headers, without_titles
from corpora_adapters.formats.table.threads import across_gaps, replies, roots, threads
from corpora_adapters.formats.table.tokens import row_tokens
from corpora_adapters.formats.table.words import gather_words


def table_document(grid: Grid) -> Document:
    """The utterances of a table with an utterance or a word a row."""
    grid = without_repeated_headers(grid)
    if not len(grid):
        raise grid.error("the table has a header and no rows.")
    grid = wanted_rows(grid)
    grid.own = own.is_own(grid)
    assign_roles(grid)
    grid = spoken_rows(own.in_written_order(grid) if grid.own else without_titles(grid))
    languages = own.declared_languages(grid) if grid.own else []
    grid, texts, tokens = _speech(grid)

    codes, names = pd.factorize(_conversations(grid))
    ids, parent = threads(grid, codes)
    if ids is not None and parent is not None and "conversation" not in grid:
        codes, names = pd.factorize(ids[roots(parent)])
    written = names
    if "conversation" in grid or parent is not None:
        names = np.array(list(map(grid.source.qualify, names)), dtype=object)
    conversation = names[codes]
    speaker, about_speakers = speakers_of(grid, conversation)
    times = read_times(grid, codes)
    if grid.own:
        own.refuse_missing_utterances(grid, codes)
        order, places = np.argsort(codes, kind="stable"), as_numbers(grid["order"]) if "order" in grid else None
    else:
        order, places = spoken_order(grid, codes, speaker, times.get("start"))

    if "start" in times and parent is None and grid.options.gap_hours:
        parted = between_silences(conversation[order], times["start"][order], grid.options.gap_hours, grid.notes)
        conversation = parted[np.argsort(order)]
    utterances = {"conversation": conversation, "speaker": speaker, "text": texts, "line": grid.lines, **times}
    if ids is not None:
        utterances["utterance"] = ids
    if ids is not None and parent is not None:
        utterances["reply_to"] = replies(grid, ids, parent)
    elif "order" in grid:
        utterances |= across_gaps(grid, ids, codes, order)
    if not grid.own:
        grid.roles.pop("order", None)
    extras = extra_columns(grid)
    utterances |= extras
    speakers = described(grid, "speaker", speaker, about_speakers | extras)
    times_read = [grid.roles[role] for role in ("start", "date") if role in grid]
    dates = {name: optional(grid.table[name]) for name in candidates("date", times_read)}
    conversations = described(grid, "conversation", conversation, extras | dates)
    utterances = {name: column[order] for name, column in utterances.items()}
    tokens["row"] = np.argsort(order)[tokens["row"]]
    document = Document(utterances, tokens, speakers, conversations, grid.notes, languages)
    document.places = None if places is None else places[order]
    if "conversation" in grid:
        in_file: dict[str, str] = dict(zip(names, written, strict=True))
        document.names_in_file = {id: in_file.get(id, id) for id in map(str, conversations["conversation"])}
    return without_deleted(document)


def _speech(grid: Grid) -> tuple[Grid, np.ndarray, dict[str, np.ndarray]]:
    """The table with an utterance a row, the utterances' texts, and the token columns."""
    grid, tokens = gather_words(grid) if "word" in grid else (grid, None)
    cells = grid["text"] if "text" in grid else items(grid["tokens"]).lists()
    texts = as_text(cells).to_numpy(zero_copy_only=False)
    tokens = tokens or row_tokens(grid, texts)
    if "tokens" in grid and "text" in grid and grid.own:
        tokens = own.edited_tokens(grid, texts, tokens)
    grid.roles["checksum"] = CHECKSUM
    return grid, texts, tokens


def _conversations(grid: Grid) -> np.ndarray:
    if "conversation" not in grid:
        return np.full(len(grid), grid.source.label, dtype=object)
    found = grid.names("conversation")
    if not found[0]:
        raise grid.error(f"{grid.roles['conversation']!r} is empty in the first row. Fill it in.", 0)
    return found
