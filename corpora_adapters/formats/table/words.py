"""A table with a word a row, gathered into utterances."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from corpora_adapters.errors import InputError
from corpora_adapters.formats.table.attributes import constant_within, extra_columns
from corpora_adapters.formats.table.grid import Grid, as_text, optional, strings
from corpora_adapters.formats.table.lists import Items
from corpora_adapters.formats.table.names import naming
from corpora_adapters.formats.table.ordering import as_numbers, id_numbers, sorted_rows
from corpora_adapters.formats.table.own import note_missing_words
from corpora_adapters.formats.table.tokens import parts_of_speech
from corpora_adapters.language.tags import KINDS, interpret, language_code
from corpora_adapters.sheets.cells import MISSING
from corpora_adapters.tables import run_starts

_SENTENCE_END = "^[.!?…।॥]+$"


def gather_words(grid: Grid) -> tuple[Grid, dict[str, np.ndarray]]:
    """The table with an utterance a row, and the token columns.

    An utterance is a run of rows with the same conversation, speaker and utterance id. Without ids it also ends
    where the words' numbers start again or the text changes; failing those, at final punctuation.
    """
    keys = {role: grid.names(role) for role in ("conversation", "speaker") if role in grid}
    keys |= {role: grid.filled_down(grid.roles[role]) for role in ("utterance", "text") if role in grid}
    position = as_numbers(grid["position"]) if "position" in grid else None
    if grid.own and "order" in grid:  # A spreadsheet may have turned ids such as 1:12 into times.
        keys["order"] = grid.filled_down(grid.roles["order"])
    if (order := _regrouped(grid, keys, position)) is not None:
        grid, keys = grid.take(order), {role: values[order] for role, values in keys.items()}
        position = None if position is None else position[order]
    starts = run_starts(np.zeros(len(grid)), *keys.values())
    if "utterance" not in keys and "text" not in keys:
        restarts = np.diff(position) <= 0 if position is not None else np.array([False])
        if restarts.any():
            starts[1:] |= restarts
        elif "order" in grid and not (turns := run_starts(grid.filled_down(grid.roles["order"]))).all():
            starts |= turns
        else:
            final = np.asarray(pc.match_substring_regex(as_text(grid["word"]), _SENTENCE_END))
            starts[1:] |= final[:-1] & ~final[1:]
    if grid.own and position is not None and not np.isnan(position).all():
        note_missing_words(grid, position, starts)
    first, row = np.flatnonzero(starts), np.cumsum(starts) - 1
    extras = extra_columns(grid)
    rows = grid.take(first)
    columns = {grid.roles[role]: pa.array(values[first], pa.large_string()) for role, values in keys.items()}
    if "text" not in grid:
        columns[grid.roles["word"]] = as_text(Items(as_text(grid["word"]), np.bincount(row)).lists())
    for role in ("start", "end", "date", "order", "reply_to"):
        if role in grid:  # From the first row that has one, and the end from the last.
            filled = pd.Series(np.flatnonzero(grid.filled(role)))
            at = filled.groupby(row[filled]).agg("last" if role == "end" else "first")
            columns[grid.roles[role]] = grid[role].take(pa.array(at.reindex(range(len(first))).astype("Int64")))
    for name, values in zip(grid.others(), extras.values(), strict=True):
        value = constant_within(values, row, len(first))
        if value is not None:
            columns[name] = pa.array(value, from_pandas=True)
    rows.table = pa.table(columns)
    rows.roles = {role: name for role, name in rows.roles.items() if name in columns and role != "word"}
    rows.roles["text"] = grid.roles.get("text", grid.roles["word"])
    return rows, _with_corrections(grid, extras) | word_columns(grid) | {"row": row}


def _regrouped(grid: Grid, keys: dict[str, np.ndarray], position: np.ndarray | None) -> np.ndarray | None:
    """As ``word_order``. Without ids, the words' numbers count within each turn, or through the conversation."""
    if "utterance" in keys:
        return word_order(grid, keys, position)
    if position is None or grid.options.columns.get("order") == "":
        return None
    conversation = pd.factorize(keys.get("conversation", np.zeros(len(grid))))[0]
    turn = as_numbers(grid["order"]) if "order" in grid else None
    numbers = [position] if turn is None else [turn, position]
    order = sorted_rows(conversation, *numbers)
    distinct = run_starts(conversation[order], *(values[order] for values in numbers)).all()
    return order if distinct and (np.diff(order) < 0).any() else None


def word_order(grid: Grid, keys: dict[str, np.ndarray], position: np.ndarray | None) -> np.ndarray | None:
    """The order in which each utterance's words are together and as spoken; ``None`` if they are in it.

    ``keys`` are the columns that together tell the utterances apart.

    Raises:
        InputError: If an utterance's words are scattered, and nothing says in what order they were spoken.
    """
    if grid.options.columns.get("order") == "":
        return None
    utterance = pd.DataFrame(keys).groupby(list(keys), sort=False).ngroup().to_numpy()
    scattered = np.diff(utterance, prepend=0) < 0
    if position is None and not scattered.any():
        return None
    others = (as_numbers(grid[role]) for role in ("order", "start") if role in grid)
    for numbers in others if position is None else [position]:
        if numbers is None:
            continue
        order = sorted_rows(utterance, numbers)
        distinct = run_starts(utterance[order], numbers[order])
        if distinct.all():
            break
        if grid.own and numbers is position:  # A word may have been cut in two, by copying its row.
            if distinct.mean() < 0.8:
                raise grid.error("this word and many more are in the table twice.", order[distinct.argmin()])
            break
        begins = run_starts(utterance)
        if not scattered.any() or (numbers is position and (position[begins] == np.nanmin(position)).all()):
            return None  # Ids that are used again, each time for a whole utterance.
    else:
        turns = run_starts(strings(grid["order"])) if "order" in grid else np.zeros(len(grid), dtype=bool)
        if not grid.own and not turns.all() and turns[scattered].all():
            return None  # Ids that start again in each turn.
        raise _lost_order(grid, keys, int(scattered.argmax()), "words", "position")
    if scattered.any() and not (grid.own or "order" in grid or "start" in grid):
        if (counts := id_numbers(keys["utterance"])) is None:
            raise _lost_order(grid, keys, int(scattered.argmax()), "utterances", "order")
        order = order[np.argsort(counts[order], kind="stable")]
    if not (np.diff(order) < 0).any():
        return None
    if not grid.own:
        grid.note("rows reordered", "each utterance's words were put together, in the order of their numbers or times.")
    return order


def _lost_order(grid: Grid, keys: dict[str, np.ndarray], row: int, what: str, column: str) -> InputError:
    return grid.error(
        f"the words of the utterance {keys['utterance'][row]!r} are scattered, as in a sorted table, and nothing gives "
        f"the order of the {what}. Give the table as it was before, or number them in a column {column!r}. If the ids "
        f"start again in each recording, name its column: {naming(conversation='NAME')}.",
        row,
    )


def word_columns(grid: Grid) -> dict[str, np.ndarray]:
    """The token columns that the roles give. With a ``kind`` column, ``language`` is taken as it stands."""
    tokens = {"text": strings(grid["word"])}
    if "pos" in grid:
        tokens |= parts_of_speech(optional(grid["pos"]))
    if "kind" not in grid:
        return tokens | ({"tag": optional(grid["tags"])} if "tags" in grid else {})
    codes, found = pd.factorize(strings(grid["kind"]))
    kind = np.array([text.lower() or "untagged" for text in found], dtype=object)[codes]
    tags = optional(grid["tags"]) if "tags" in grid else np.full(len(grid), None)
    codes, found = pd.factorize(np.where(pd.Index(tags).isin(MISSING), np.array(None), tags))
    wrong = np.flatnonzero(~pd.Series(kind).isin(KINDS) | ((codes >= 0) & (kind != "word") & (kind != "untagged")))
    if len(wrong):
        raise grid.error(
            f"the kind is {kind[wrong[0]]!r}. It should be 'word' where a language is given, "
            f"and otherwise one of {', '.join(KINDS[1:])}.",
            wrong[0],
        )
    languages = [_language(grid, tag, int(np.argmax(codes == at))) for at, tag in enumerate(found)]
    kind[codes >= 0], kind[(codes < 0) & (kind == "word")] = "word", "untagged"
    tokens |= {"language": np.array([*languages, None], dtype=object)[codes], "kind": kind}
    return tokens | ({"tag": optional(grid.table["tag"])} if "tag" in grid.others() else {})


def _language(grid: Grid, tag: str, row: int) -> str:
    try:
        return language_code(grid.options.tags.get(tag, tag))
    except InputError as error:
        raise grid.error(error.message, row) from None


def _with_corrections(grid: Grid, extras: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
    """The words' other columns, in which a tag that differs from the tagger's ``guess`` is no longer automatic."""
    if "tags" not in grid or not {"guess", "automatic"} <= set(extras):
        return extras
    guess = strings(grid.table["guess"])
    guess[pd.Index(guess).isin(MISSING)] = ""
    codes, found = pd.factorize(np.append(strings(grid["tags"]), guess))
    meanings = pd.Series([interpret(tag, grid.options.tags) or tag for tag in found], dtype=object)
    now, before = pd.factorize(meanings)[0][codes].reshape(2, -1)
    corrected = (now != before) & (guess != "")
    grid.note("corrected tag", "a tag that differs from the tagger's guess is taken as your own.", corrected)
    kept = {name: values for name, values in extras.items() if name != "guess"}
    for name, value in (("automatic", False), ("confidence", None)):
        if name in kept and corrected.any():
            kept[name] = np.where(corrected, np.array(value), kept[name])
    return kept
