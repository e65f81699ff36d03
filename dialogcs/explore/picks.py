"""The ways to say which utterances make an example."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

import pandas as pd

from corpora_adapters import Transcripts
from corpora_adapters.interface import PathLike, read_sheet
from dialogcs.errors import AnalysisError, InputError
from dialogcs.explore.hits import POINTERS, episodes_in, rows_of, switches_in
from dialogcs.explore.talk import Talk

Picks: TypeAlias = pd.DataFrame | Iterable[str | Sequence[str]]

_HEADERS = ("utterance", *POINTERS, "example", "language", "marked_language", "feature", "to_language")


def read_picks(path: PathLike) -> pd.DataFrame:
    """Read a list of examples: the one that the explorer saves, or rows of ``episodes`` or ``switches``.

    Args:
        path: A CSV, TSV, workbook or Parquet file with a column ``utterance`` or ``trigger_utterance``.

    Returns:
        The table, for ``format_examples`` and ``write_examples``.

    Example:
        >>> from pathlib import Path
        >>> _ = Path("picks.csv").write_text("example,utterance\\n1,kitchen:1\\n1,kitchen:2\\n")
        >>> read_picks("picks.csv")["utterance"].tolist()
        ['kitchen:1', 'kitchen:2']
    """
    if str(path).lower().endswith(".parquet"):
        try:
            table = pd.read_parquet(path)
        except ValueError:
            raise InputError("this is not a whole Parquet file.", path) from None
    else:
        table = read_sheet(path, _HEADERS)
    pointer = "trigger_utterance" if "trigger_utterance" in table else "utterance"
    if pointer not in table:
        raise InputError("a list of examples needs a column 'utterance', or 'trigger_utterance' for episodes.", path)
    if len(empty := table.index[table[pointer].eq("")]):
        raise InputError(f"this row has no {pointer!r}. Fill it in, or remove the row.", path, empty[0])
    return table


def _stretch(transcripts: Transcripts, known: pd.Index, text: str) -> list[int]:
    """The rows of one id, or of ``first..last``."""
    if text in known:
        return [known.get_loc(text)]
    ends = [end.strip() for end in text.split("..", 1)]
    if not all(ends):
        raise AnalysisError(f"{text!r} is no example. Give an utterance's id, or two with '..' between them.")
    rows = rows_of(transcripts, pd.Series(ends))
    return list(range(min(rows), max(rows) + 1))


def _rows_of_table(talk: Talk, transcripts: Transcripts, table: pd.DataFrame) -> list[list[int]]:
    if "trigger_utterance" in table:
        return [episode.rows for episode in episodes_in(talk, transcripts, table)]
    if "utterance" not in table or table["utterance"].isna().any():
        raise AnalysisError("each row of `examples=` needs an 'utterance', or a 'trigger_utterance' for episodes.")
    if "to_language" in table:
        switches = switches_in(talk, transcripts, table.assign(position=0))
        distinct = {tuple(switch.rows): switch.rows for switch in switches}  # A switch and its return are one.
        return list(distinct.values())
    rows = pd.Series(rows_of(transcripts, table["utterance"]))
    if "example" not in table:
        return [[row] for row in rows]
    return [group.tolist() for _, group in rows.groupby(table["example"].to_numpy(), sort=False, dropna=False)]


def picked_rows(talk: Talk, transcripts: Transcripts, picks: Picks) -> list[list[int]]:
    """The rows of each example, in spoken order."""
    if isinstance(picks, pd.DataFrame):
        examples = _rows_of_table(talk, transcripts, picks)
    else:
        known = pd.Index(transcripts.utterances["utterance"].astype(str))
        picks = [picks] if isinstance(picks, str) else picks
        parts = [[pick] if isinstance(pick, str) else pick for pick in picks]
        examples = [[row for text in own for row in _stretch(transcripts, known, str(text))] for own in parts]
    examples = [sorted(set(rows)) for rows in examples]
    if not examples or not all(examples):
        raise AnalysisError("there is no example to write. Name an utterance for each.")
    for number, rows in enumerate(examples, 1):
        first, last = talk.conversation_of(rows[0]), talk.conversation_of(rows[-1])
        if first is not last:
            raise AnalysisError(f"example {number} runs from {first.id} into {last.id}. Keep it to one conversation.")
    return examples
