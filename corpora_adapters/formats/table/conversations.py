"""Which rows of a table are one conversation, where the user has not said."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from corpora_adapters.errors import Note
from corpora_adapters.formats.table.grid import Grid, optional, strings
from corpora_adapters.formats.table.names import candidates, naming, says_whose
from corpora_adapters.sheets.headers import header_key
from corpora_adapters.tables import run_starts

_JOINED = "\0conversation"  # No user's column has this name.
_MANY_RUNS = 10
_TALKING_TOGETHER = re.compile("(pair|couple|family|household|team|call|room|channel|participant)(id|no|number)?")


def find_conversations(grid: Grid) -> None:
    """Make conversations of the columns that name a recording or a scene, and of those that cut the talk into runs."""
    if "conversation" in grid:
        named = [grid.roles["conversation"]]
    else:
        named = [name for name in candidates("setting", grid.others()) if _groups_rows(grid, name)]
    cutting: list[str] = []
    if "speaker" in grid and "reply_to" not in grid and not grid.own:
        languages = candidates("tags", grid.others())
        for name in (name for name in grid.others() if name not in named and name not in languages):
            others = [*cutting, *named]
            numbers_its_own = named and says_whose(name) and _numbers_its_own(grid, name, others)
            if numbers_its_own or ("conversation" not in grid and _cuts_talk(grid, name, others)):
                cutting.append(name)
    join_columns(grid, cutting + named, shorten=True)
    if cutting:
        message = f"each {'+'.join(cutting + named)!r} was read as a conversation. If it is none: "
        grid.note("conversations split", message + naming(conversation="+".join(named)))


def _numbers_its_own(grid: Grid, name: str, others: list[str]) -> bool:
    """Whether each family, say, has a session 1: ``others`` leave several together, each with one run of talk."""
    keys = pd.DataFrame({column: numbered(grid, column) for column in (name, *others)})
    starts = run_starts(*keys.to_numpy().T)
    answers = run_starts(numbered(grid, grid.roles["speaker"])) & ~starts
    one_run_each = starts.sum() == len(keys.drop_duplicates()) > len(keys[others].drop_duplicates())
    return bool(one_run_each and answers.sum() >= 2 * starts.sum())


def _groups_rows(grid: Grid, name: str) -> bool:
    """A column such as ``file`` may instead give each utterance's own sound file."""
    values = strings(grid.table[name])
    return bool(values.any()) and (len(values) < 3 or len(set(values)) < len(values))


def _cuts_talk(grid: Grid, name: str, others: list[str]) -> bool:
    """Whether each value has one run of rows in which people answer one another, and ``others`` do not part them."""
    if pa.types.is_nested(grid.table[name].type) or not grid.sample(name).size:
        return False
    cells = strings(grid.table[name])
    sparse = (cells == "").mean() > 0.5
    value, speaker, *keys = (numbered(grid, column) for column in (name, grid.roles["speaker"], *others))
    starts = run_starts(value)
    values_within = pd.Series(value).groupby([np.zeros(len(grid)), *keys]).nunique()
    if (sparse and not cells[0]) or values_within.max() == 1:
        return False
    order = np.argsort(value, kind="stable")
    answers = np.median(np.bincount(value[order], run_starts(speaker[order]) & ~run_starts(value[order])))
    if answers < (2 if starts.sum() < _MANY_RUNS else 1):
        return False
    question = f"If each is a conversation: {naming(conversation='+'.join([*others, name]))}."
    question += f" If not: {naming(conversation='+'.join(others))}."
    if starts.sum() > (values := value.max() + 1):  # A value comes back, as a topic or a speaker's sex does.
        seldom = values >= _MANY_RUNS / 2 and starts.sum() <= 2 * values
        turns = pd.DataFrame({"in": value, "turn": strings(grid["order"]) if "order" in grid else grid.lines})
        own_numbers = 2 * turns["turn"].nunique() <= len(grid) and not turns.duplicated().any()
        if not others and (seldom or own_numbers or _TALKING_TOGETHER.fullmatch(header_key(name))):
            raise grid.error(f"rows of different {name!r} are mixed. {question}")
        return False
    if answers < 2:
        raise grid.error(f"each {name!r} is one exchange, which may or may not follow the one before. {question}")
    if sparse and not all(any(map(str.isdigit, cell)) for cell in cells[starts]):
        raise grid.error(f"{name!r} is filled in only here and there, as merged cells or remarks are. {question}")
    return True


def numbered(grid: Grid, name: str) -> np.ndarray:
    """A number for each value. An empty cell has that of the one above, or at the top that of the first value."""
    numbers = pd.Series(pd.factorize(optional(grid.table[name]))[0])
    return numbers.where(numbers >= 0).ffill().fillna(0).to_numpy(dtype=int)


def join_columns(grid: Grid, names: list[str], shorten: bool = False) -> None:
    """Make conversations of columns such as episode and scene, since each episode may have a scene 1.

    With ``shorten``, the last column stands alone if it tells them apart as well.
    """
    if len(names) > 1:
        parts = [pa.array(grid.filled_down(name), pa.large_string()) for name in names]
        joined = pc.binary_join_element_wise(*parts, pa.scalar(":", pa.large_string()))
        if not shorten or pc.count_distinct(joined) != pc.count_distinct(parts[-1]):
            grid.table, names = grid.table.append_column(_JOINED, joined), [_JOINED]
    if names:
        grid.roles["conversation"] = names[-1]


def between_silences(
    chat: np.ndarray, start: np.ndarray, hours: float, notes: list[Note], kept: np.ndarray | slice = slice(None)
) -> np.ndarray:
    """The conversation of each ``kept`` row: its chat, with a number if silences of over ``hours`` part that."""
    codes, chats = pd.factorize(chat)
    times = pd.Series(start).groupby(codes)
    latest = times.rolling(5, min_periods=1).max().droplevel(0).sort_index()  # One that came late makes no silence.
    silences = latest.groupby(codes).diff() > (hours or np.inf) * 3600
    codes, part = codes[kept], silences.groupby(codes).cumsum()[kept]
    number = part.groupby(codes).rank(method="dense").astype(int)
    parts = number.groupby(codes).max()
    if parts.max() > 1:
        message = f"a silence of over {hours:g} hours starts a new conversation (`gap_hours=`)."
        notes.append(Note("conversations split", message, times=int((parts - 1).sum())))
    return np.where(parts[codes] > 1, chats[codes] + ":" + number.astype(str).to_numpy(), chats[codes])
