"""A table's utterance ids and replies."""

import numpy as np
import pandas as pd

from corpora_adapters.formats.table.grid import Grid, strings
from corpora_adapters.formats.table.names import naming
from corpora_adapters.formats.table.ordering import as_numbers
from corpora_adapters.sheets.cells import NO_VALUE
from corpora_adapters.sheets.headers import header_key
from corpora_adapters.tables import places_in_runs, run_starts


def threads(grid: Grid, conversation: np.ndarray) -> tuple[np.ndarray | None, np.ndarray | None]:
    """Each row's id, and the position of the row that it answers (-1 for none), where the table gives them.

    ``conversation`` numbers the rows' conversations. A column of ids that do not tell the rows apart loses its
    role, unless replies need it.
    """
    if "reply_to" in grid and _only_quotes(grid, conversation):
        name = grid.roles.pop("reply_to")
        message = f"{name!r} marks quotations in a chat, which stays in its order. If it is threaded: "
        grid.note("quoted replies", message + naming(reply_to=name))
    if "utterance" not in grid:
        if "reply_to" in grid:
            raise grid.error(f"{grid.roles['reply_to']!r} needs ids to refer to. Give {naming(utterance='NAME')}.")
        return None, None
    ids = strings(grid["utterance"])
    codes, found = pd.factorize(ids)
    keys = pd.Index(conversation * len(found) + codes)
    wrong = (ids == "") | keys.duplicated()
    if "reply_to" not in grid:
        if wrong.any():
            del grid.roles["utterance"]
        return None if wrong.any() else ids, None
    if wrong.any():
        cause = f"the id {ids[wrong.argmax()]!r} is used twice" if ids[wrong.argmax()] else "the id is missing"
        raise grid.error(f"{cause}, so replies cannot be followed. Give each row its own.", wrong.argmax())
    answered, known = strings(grid["reply_to"]), pd.Index(found)
    target = known.get_indexer(answered)
    # An id column with gaps is saved as 3.0, and Reddit writes t1_abc for a reply to abc.
    lost = np.flatnonzero((target < 0) & (answered != ""))
    spelt = pd.Series(answered[lost], dtype=object)
    target[lost] = known.get_indexer(spelt.str.replace(r"^t[13]_|\.0$", "", regex=True))
    parent = np.where(target < 0, -1, keys.get_indexer(conversation * len(found) + target))
    parent[parent == np.arange(len(parent))] = -1
    dangling = (parent < 0) & (answered != "") & (target != codes)
    dangling[lost[_no_parent(answered[lost])]] = False
    outcome = "is taken for no answer" if grid.own else "starts a thread"
    grid.note("missing parent", f"a reply to something outside its conversation {outcome}.", dangling)
    circular = parent[roots(parent)] >= 0
    if circular.any():
        raise grid.error("replies go round in a circle from here. Correct the ids.", circular.argmax())
    return ids, parent


def _only_quotes(grid: Grid, conversation: np.ndarray) -> bool:
    """Whether the table is a chat, where a few people write in turn and only some messages quote an earlier one."""
    if grid.own or "reply_to" in grid.options.columns:
        return False
    without_parent = _no_parent(strings(grid["reply_to"])).sum() - (conversation.max() + 1)
    few_people = "speaker" in grid and 2 * len(set(strings(grid["speaker"]))) <= len(grid)
    return bool(2 * without_parent > len(grid) - (conversation.max() + 1) and few_people)


def _no_parent(answered: np.ndarray) -> np.ndarray:
    return pd.Series(answered, dtype=object).str.lower().isin({*NO_VALUE, "0", "-1", "root"}).to_numpy()


def replies(grid: Grid, ids: np.ndarray, parent: np.ndarray) -> np.ndarray:
    """For each row, the id that it answers, or ``None``. In a table of dialogcs, that of a removed row marks a gap."""
    found = np.append(ids, np.array([None]))[parent]
    if grid.own:
        answered = strings(grid["reply_to"])
        found = np.where((parent < 0) & ~_no_parent(answered), answered, found)
    return found


def _after_gaps(grid: Grid, numbers: np.ndarray, conversation: np.ndarray) -> np.ndarray:
    """Which rows, in spoken order, follow a hole in their numbers, as a filter leaves.

    In another program's table, the numbers must be of turns and not of lines, and mostly go up by one.
    """
    steps = np.where(run_starts(conversation), 0, np.diff(numbers, prepend=0))
    holes = steps > 1
    if grid.own or not holes.any():
        return holes
    of_turns = not header_key(grid.roles["order"]).startswith(("line", "position"))
    elsewhere = grid.options.rows or grid.source.joined
    if not of_turns or elsewhere or grid.roles["order"] == grid.roles.get("start") or not (steps == 1).any():
        return np.zeros_like(holes)
    if pd.Index(numbers).is_unique:  # One count may run through conversations that took place at once.
        holes &= ~np.isin(numbers - 1, numbers)
    return holes & (np.count_nonzero(steps == 1) >= holes.sum() / 4)


def across_gaps(grid: Grid, ids: np.ndarray | None, conversation: np.ndarray, order: np.ndarray) -> dict:
    """The columns ``utterance`` and ``reply_to``, if the order column shows that utterances were removed."""
    numbers, conversation, back = as_numbers(grid["order"]), conversation[order], np.argsort(order)
    if numbers is None or not (after_gap := _after_gaps(grid, numbers[order], conversation)).any():
        return {}
    message = "the utterance before this one was removed, so this is taken for no answer."
    grid.note("missing rows", message if grid.own else f"{message} If none was: {naming(order='')}", after_gap[back])
    starts = run_starts(conversation)
    ids = (places_in_runs(starts) + 1).astype(str).astype(object) if ids is None else ids[order]
    answered = np.where(after_gap, "before " + ids, np.roll(ids, 1))  # The one after a gap answers no row.
    answered[starts] = None
    return {"utterance": ids[back], "reply_to": answered[back]}


def roots(parent: np.ndarray) -> np.ndarray:
    """For each row, the row that starts its thread."""
    root = np.where(parent < 0, np.arange(len(parent)), parent)
    for _ in range(len(parent).bit_length()):
        root = root[root]
    return root
