"""The limits on a study of a very large corpus. No analysis knows of them.

Its words are kept only for a random sample of the conversations, and its longest tables are shortened.
"""

from contextlib import suppress

import pandas as pd

from dialogcs.study.analysis import Results
from dialogcs.turns.schema import TURNS

TEXT_LIMIT = 128 * 2**20
"""About how many bytes of text are kept word by word. That is about a million utterances."""
ROW_LIMIT = 1_000_000
"""Above so many rows from one task, a CSV table is shortened."""
ROW_LIMIT_WITHOUT_TESTS = 3_000_000


def share_kept(size: int) -> float:
    """The share of the conversations whose words are kept, in a corpus with so many bytes of text."""
    return TEXT_LIMIT / size if size > TEXT_LIMIT else 1


def drawn(conversations: pd.Series, share: float, seed: int) -> list[str]:
    """About this share of the conversations, drawn by their names, so that it does not matter how they are parted."""
    sixteen_digits = f"{seed:016}"[-16:]
    draws = pd.util.hash_pandas_object(conversations, index=False, hash_key=sixteen_digits) / 2**64
    return conversations[draws < share].tolist()


def compact(turns: pd.DataFrame) -> pd.DataFrame:
    """The same table with its text in Arrow's arrays, which take under half the memory of Python's strings."""
    turns = turns.copy(deep=False)
    for column in TURNS.columns:
        if column.name in turns and (column.merge == "join" or column.holds == "utterance"):
            with suppress(UnicodeEncodeError):  # Half an emoji, as JSON can hold, stays in a Python string.
                turns[column.name] = turns[column.name].astype("string[pyarrow]")
    return turns


def shorten_long_tables(found: Results) -> None:
    """A table that is too long loses the rows that have no test. A much longer one without tests is left out."""
    for name, table in list(found.tables.items()):
        if len(table) <= ROW_LIMIT:
            continue
        tests = table.filter(regex="^p$|_p$")
        if len(tests.columns):
            tested = found.tables[name] = table[tests.notna().any(axis=1)].reset_index(drop=True)
            outcome = f"It has only the {len(tested):,} that have a test, with the same figures"
        elif len(table) > ROW_LIMIT_WITHOUT_TESTS:
            del found.tables[name]
            outcome = "They are left out, and the function in Python gives them"
        else:
            continue
        found.omissions.append(f"{name}.csv would have {len(table):,} rows. {outcome}.")
