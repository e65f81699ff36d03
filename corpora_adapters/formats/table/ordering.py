"""A table's times, and the order in which its rows were spoken."""

import re

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from corpora_adapters.files.parquet import distinct, whole
from corpora_adapters.formats.table.grid import Grid, as_text, strings
from corpora_adapters.formats.table.names import naming
from corpora_adapters.sheets.cells import NO_VALUE, numbers
from corpora_adapters.sheets.headers import header_key
from corpora_adapters.sheets.times import Times, parse_times
from corpora_adapters.tables import run_starts

_DAY = 86400
_DAYS_TO_1970 = 25569
_PER_SECOND = {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}
_MILLISECONDS = re.compile(r"(?i:(?<![a-z.])(ms|msecs?|millis(econds)?)\W*$)|[a-z]Ms$")
_SECONDS = re.compile(r"(?i)(?<![a-z])(s|secs?|seconds)\W*$")
_CALENDAR = ("date", "datetime", "createdat", "sentat", "fecha", "datum")
_ROW_NUMBERS = ("", "line", "row", "rownumber", "no", "nr", "num", "number", "index")  # The first is #.
_UNNAMED = ("column1", "unnamed0")  # The index that pandas or R saved.
_LONG_RUN = 8
_MANY_ROWS = 20


def as_numbers(column: pa.ChunkedArray | pa.Array) -> np.ndarray | None:
    """A column as floats, NaN where it is empty; ``None`` if it holds anything else."""
    if pa.types.is_integer(column.type) or pa.types.is_floating(column.type):
        return whole(column).cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)
    text = as_text(column)
    if pc.all(pc.match_substring_regex(text, r"^(\d{1,19}(\.\d+)?)?$")).as_py():
        return as_numbers(pc.if_else(pc.equal(text, ""), None, text).cast(pa.float64()))
    codes, found = distinct(text)
    values = numbers(found.to_numpy(zero_copy_only=False), decimal=True)
    return None if values is None else values[codes]


def id_numbers(ids: np.ndarray) -> np.ndarray | None:
    """The numbers that ids end in, as ``u12`` and ``kitchen:12`` do; ``None`` unless all do."""
    found = pc.extract_regex(pa.array(ids, pa.large_string()), r"(?:^|\D)(?P<number>\d{1,15})$")
    return None if found.null_count else as_numbers(found.field("number"))


def read_times(grid: Grid, conversation: np.ndarray) -> dict[str, np.ndarray]:
    """``start`` and ``end`` in seconds, where the table has them. ``conversation`` numbers the rows' own."""
    times = {role: found for role in ("start", "end") if role in grid and (found := _times(grid, role, conversation))}
    if "start" not in times or times["start"].dated or "date" not in grid:
        grid.roles.pop("date", None)
    elif (day := _times(grid, "date", conversation)) and day.dated:
        times = {
            role: Times(day.seconds + time.seconds, True, [], None if day.rival is None else day.rival + time.seconds)
            for role, time in times.items()
        }
    seconds = {role: time.seconds for role, time in times.items()}
    if len(times) == 2 and not times["start"].dated and not _SECONDS.search(grid.roles["start"]):
        length = seconds["end"] - seconds["start"]
        length = length[~np.isnan(length)]
        long_and_whole = len(length) and np.median(length) >= 150 and (length == length.round()).all()
        if long_and_whole and as_numbers(grid["start"]) is not None:
            grid.note("time unit", "times were read as milliseconds. If they are not, call the column start_s.")
            seconds = {role: values / 1000 for role, values in seconds.items()}
    rival = times["start"].rival if "start" in times else None
    if rival is not None and "order" not in grid.options.columns:
        order, other = (sorted_rows(conversation, values) for values in (seconds["start"], rival))
        kept = np.argsort(conversation, kind="stable")
        if not np.array_equal(order, other) and not np.array_equal(order, kept):
            raise grid.error("the dates give another order if the day or if the month is first. Give `date_order=`.")
    return seconds


def _times(grid: Grid, role: str, conversation: np.ndarray) -> Times | None:
    """A column that mostly holds no times, such as ``time`` with "morning", loses its role."""
    column, name = grid[role], grid.roles[role]
    if pa.types.is_timestamp(column.type) or pa.types.is_duration(column.type):
        counts = whole(column).cast(pa.int64()).to_numpy(zero_copy_only=False)
        return Times(counts / _PER_SECOND[column.type.unit], pa.types.is_timestamp(column.type), [])
    if (values := as_numbers(column)) is not None:
        values = np.where(np.isfinite(values), values, np.nan)
        if not _are_days(values, name, conversation):
            return _scaled(values, name)
        grid.note("time unit", f"{name!r} was read as a spreadsheet's days. If it is seconds, call it {role}_s.")
        dated = bool(np.nanmax(values) > 1)
        return Times(((values - _DAYS_TO_1970 if dated else values) * _DAY).round(3), dated, [])
    text = as_text(column)
    given = ~np.asarray(pc.is_in(pc.utf8_lower(text), pa.array(NO_VALUE, text.type)))
    of_day = "date" in grid or header_key(name) in ("time", "timestamp", "hora", "zeit")
    times = parse_times(pc.if_else(given, text, None), grid.options.date_order, minutes_first=not of_day)
    wrong = given & np.isnan(times.seconds)
    numeric = np.asarray(pc.match_substring_regex(text, r"^\d[\d.,]*$"))
    if 2 * numeric.sum() > given.sum() and 2 * wrong.sum() > given.sum():  # Numbers, but for a few cells.
        wrong = given & ~numeric if (given & ~numeric).any() else wrong
    elif 2 * wrong.sum() > given.sum() and role not in grid.options.columns:
        grid.note("column not read as times", f"{grid.roles.pop(role)!r} holds no times in a known spelling.", wrong)
        return None
    if wrong.any():
        raise grid.error(
            f"{text[int(wrong.argmax())].as_py()!r} in {name!r} is not a time like the others. Correct it, "
            f"or read the table without times: {naming(**{role: ''})}",
            wrong.argmax(),
        )
    grid.notes += [note for note in times.notes if note not in grid.notes]
    if of_day and not times.dated and "date" not in grid:
        return times._replace(seconds=_rising(times.seconds, conversation))
    return times


def _rising(seconds: np.ndarray, conversation: np.ndarray) -> np.ndarray:
    """Clock times that pass midnight, or 12:59 on a clock of twelve hours, as times that rise in each conversation."""
    steps = pd.Series(seconds).groupby(conversation).ffill().groupby(conversation).diff()
    dial = _DAY if ((seconds < 3600) | (seconds >= 13 * 3600)).any() else _DAY / 2
    turns = steps < -dial * 0.75
    unsorted = ((steps < -600) & ~turns).groupby(conversation).transform("any")
    return seconds + dial * (turns & ~unsorted).groupby(conversation).cumsum().to_numpy()


def _are_days(values: np.ndarray, name: str, conversation: np.ndarray) -> bool:
    """Whether numbers are a spreadsheet's dates (days since 1900) or times (parts of a day).

    Read as seconds, those would have people take turns many times a second.
    """
    known = ~np.isnan(values)
    if not known.any() or _SECONDS.search(name) or _MILLISECONDS.search(name):
        return False
    dates = 20_000 < np.median(values[known]) < 80_000
    if not dates and values[known].max() > 1:
        return False
    steps = _steps(values, conversation, np.lexsort((values, conversation)))
    steps = steps[steps > 0]
    too_quick = len(steps) > 0 and np.median(steps) < (0.2 if dates else 0.02)
    return bool(too_quick or (dates and header_key(name) in _CALENDAR))


def _scaled(values: np.ndarray, name: str) -> Times:
    """Numbers as seconds: the header may say milliseconds, and dates show their unit by their size."""
    known = values[~np.isnan(values)]
    middle = np.median(known) if len(known) else 0
    if middle > 1e11:
        return Times(values / (1e3 if middle < 1e14 else 1e6 if middle < 1e17 else 1e9), True, [])
    if _MILLISECONDS.search(name):
        return Times(values / 1e3, False, [])
    return Times(values, bool(middle > 1e8), [])


def sorted_rows(conversation: np.ndarray, *keys: np.ndarray) -> np.ndarray:
    """Rows by conversation and then by the keys. A row without a key stays after the row before it."""
    filled = [pd.Series(key).groupby(conversation).ffill().fillna(-np.inf) for key in keys]
    return np.lexsort((*filled[::-1], conversation))


def spoken_order(
    grid: Grid, conversation: np.ndarray, speaker: np.ndarray, start: np.ndarray | None
) -> tuple[np.ndarray, np.ndarray | None]:
    """The rows' positions in spoken order, one conversation after another; and the numbers that say so.

    That is by the order column if there is one, else by time, else by ids that count the utterances, else as in
    the file.
    """
    kept = np.argsort(conversation, kind="stable")
    told = grid.options.columns.get("order", "usual")
    keys: dict[str, np.ndarray] = {}
    if "order" in grid:
        values = start if grid.roles["order"] == grid.roles.get("start") else as_numbers(grid["order"])
        if values is None:
            raise grid.error(f"the order column {grid.roles['order']!r} should hold numbers.")
        order = sorted_rows(conversation, values)
        shared = ~run_starts(conversation[order], values[order]) & (np.abs(np.diff(order, prepend=0)) > 1)
        if told == "usual" and (shared & run_starts(speaker[order])).any():
            if start is None and not np.array_equal(order, kept):
                message = f"the numbers in {grid.roles['order']!r} start again within a conversation."
                grid.note("order column ignored", message)
        else:
            if told == "usual" and not run_starts(conversation[order], values[order]).all():
                _refuse_restart(grid, kept, conversation, speaker, values, f"numbers in {grid.roles['order']!r}")
            keys[grid.roles["order"]] = values
    if start is not None and told:
        if not keys:
            _refuse_restart(grid, kept, conversation, speaker, start, "times")
        keys[grid.roles["start"]] = start
    if told and "utterance" in grid:
        numbers = id_numbers(strings(grid["utterance"]))
        if numbers is not None and _counts(numbers, conversation):
            keys[grid.roles["utterance"]] = numbers
    if told and not keys and "reply_to" not in grid:
        keys = _row_numbers(grid, kept, conversation)
    if not keys:
        if told:
            _refuse_sorted(grid, kept, conversation, speaker)
        return kept, None
    steps = _steps(next(iter(keys.values())), conversation, kept)
    if (steps < 0).any() and not (steps > 0).any():  # Newest first, also among rows of the same minute.
        keys["the rows"] = -np.arange(len(grid), dtype=float)
    order = sorted_rows(conversation, *keys.values())
    moved = np.zeros(len(grid), dtype=bool)
    moved[order[order != kept]] = True
    message = f"rows were put in the order of {next(iter(keys))!r}. To keep the file's: {naming(order='')}"
    grid.note("rows reordered", message, moved)
    return order, next(iter(keys.values()))


def _steps(values: np.ndarray, conversation: np.ndarray, order: np.ndarray) -> np.ndarray:
    """By how much the values change from row to row within conversations, with the rows in that order."""
    return np.diff(values[order])[~run_starts(conversation[order])[1:]]


def _counts(numbers: np.ndarray, conversation: np.ndarray) -> bool:
    """Whether the numbers count 1, 2, 3 when sorted. A filter may have left some holes."""
    steps = _steps(numbers, conversation, sorted_rows(conversation, numbers))
    return bool(len(steps) and steps.min() > 0 and 2 * (steps == 1).sum() > len(steps))


def _row_numbers(grid: Grid, kept: np.ndarray, conversation: np.ndarray) -> dict[str, np.ndarray]:
    """A column such as ``line`` or ``#``, if it counts the rows in another order than the file's."""
    for name in grid.others():
        if header_key(name) not in _ROW_NUMBERS + _UNNAMED:
            continue
        numbers = as_numbers(grid.table[name])
        if numbers is None or not _counts(numbers, conversation):
            continue
        if np.array_equal(sorted_rows(conversation, numbers), kept):
            continue
        if header_key(name) in _UNNAMED:  # It may be older than the sorting that put the rows right.
            raise grid.error(
                "the first column numbers the rows in another order, as if they were sorted. Say which is the "
                f"spoken one: {naming(order=name)} for the numbers', or {naming(order='')} for the file's."
            )
        return {name: numbers}
    return {}


def _refuse_sorted(grid: Grid, kept: np.ndarray, conversation: np.ndarray, speaker: np.ndarray) -> None:
    """Where nothing but the rows' order says who answers whom, that must not come from sorting."""
    within = ~run_starts(conversation[kept])[1:]
    if within.sum() < _MANY_ROWS or len(set(speaker)) < 2 or "text" not in grid or "reply_to" in grid:
        return
    initials = strings(pc.utf8_lower(pc.utf8_slice_codeunits(as_text(grid["text"]), 0, 1)))[kept]
    changes = within & (initials[1:] != initials[:-1])
    rising = (initials[1:] > initials[:-1])[changes]
    advice = f"Give the table as it was before, or a column 'order'. To read it as it is: {naming(order='')}"
    if changes.sum() >= _MANY_ROWS / 2 and not 0.1 < rising.mean() < 0.9:
        raise grid.error(f"the rows are sorted by their text, so who answers whom is lost. {advice}")
    lengths = pc.count_substring(as_text(grid["text"]), " "), pc.utf8_length(as_text(grid["text"]))
    for length in lengths:
        steps = _steps(np.asarray(length), conversation, kept)
        if np.count_nonzero(steps) >= _MANY_ROWS / 2 and ((steps >= 0).all() or (steps <= 0).all()):
            raise grid.error(f"the rows are sorted by their length, so who answers whom is lost. {advice}")
    if "tags" in grid and _in_blocks(strings(grid["tags"])[kept], conversation[kept], speaker[kept]):
        raise grid.error(f"the rows seem sorted by {grid.roles['tags']!r}, so who answers whom is lost. {advice}")
    unrepeated = conversation[~pd.DataFrame({"in": conversation, "text": strings(grid["text"])}).duplicated()]
    scattered = np.bincount(unrepeated[run_starts(unrepeated)]) > 1
    if scattered.sum() > max(len(scattered) / 2, 1):
        both = naming(conversation="NAME+" + grid.roles["conversation"])
        raise grid.error(
            f"the conversations' rows are mixed. If each pair, say, numbers its own, name both columns: {both}. "
            f"Otherwise the table was sorted or shuffled. {advice}"
        )
    spoken = pd.DataFrame({"conversation": conversation, "speaker": speaker}).value_counts()
    runs = run_starts(conversation[kept], speaker[kept]).sum()
    if runs == len(spoken) > conversation.max() + 1 and spoken.median() >= _MANY_ROWS / 2:
        grid.note("sorted by speaker", "each speaker's rows are together, so hardly any is an answer to another.")


def _in_blocks(values: np.ndarray, conversation: np.ndarray, speaker: np.ndarray) -> bool:
    """Whether each value's rows are together in every conversation, too many for chance, and of several speakers."""
    starts = run_starts(conversation, values)
    blocks = np.flatnonzero(starts)
    if pd.DataFrame({"conversation": conversation[blocks], "value": values[blocks]}).duplicated().any():
        return False
    sizes = pd.Series(np.diff(blocks, append=len(values))).groupby(conversation[blocks])
    talk = (run_starts(speaker) & ~starts).sum() >= _MANY_ROWS / 2
    beside_largest = sizes.sum() - sizes.max()
    return bool(talk and (beside_largest - sizes.size() + 1).sum() >= _MANY_ROWS / 2)


def _refuse_restart(
    grid: Grid, kept: np.ndarray, conversation: np.ndarray, speaker: np.ndarray, start: np.ndarray, what: str
) -> None:
    """Sorting would shuffle two recordings into each other, if each has its own clock."""
    kept = kept[~np.isnan(start[kept])]
    time, first = start[kept], run_starts(conversation[kept])
    edges = np.append(np.flatnonzero(first | (np.diff(time, prepend=0) < 0)), len(kept))
    sizes, owner = np.diff(edges), conversation[kept[edges[:-1]]]
    few = np.bincount(owner, sizes - 3) >= -2  # Shuffled rows rise in runs of two, on average.
    long = (sizes >= _LONG_RUN) | few[owner]
    for run in np.flatnonzero(long[:-1] & long[1:] & ~first[edges[1:-1]]):
        before, at, after = edges[run : run + 3]
        middle = (time[before] + time[at - 1]) / 2
        talk = min(len(set(speaker[kept[before:at]])), len(set(speaker[kept[at:after]]))) > 1
        if talk and time[at] < middle and time[after - 1] > time[before]:
            raise grid.error(
                f"the {what} start again here, within one conversation. Name the column that tells the recordings "
                f"apart, as in {naming(conversation='NAME')}; or, if rows were pasted in again or are in order as they "
                f"stand, give {naming(order='')}",
                kept[at],
            )
