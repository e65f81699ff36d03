"""The one lookup of what is known about speakers and conversations."""

import re
from collections.abc import Sequence
from difflib import get_close_matches
from enum import StrEnum
from typing import NamedTuple

import numpy as np
import pandas as pd

from dialogcs.errors import AnalysisError

Places = np.ndarray | slice
_ALL = slice(None)
MAX_LEVELS = 20
PER_UNIT = "per unit"
"""The ``level`` of a number's slope."""
BETWEEN, WITHIN = "between people", "within people"
# Whole numbers that repeat are codes for groups, unless the attribute's name has one of these words.
_AGES = {"age", "ages", "years", "months"}
_CONTROLS = ("control", "baseline", "reference", "ctrl")

_FIRST_ROWS = 1_000  # These are enough to show that a column such as the glosses changes.


class Whose(StrEnum):
    """What an attribute describes. The last three are parts played in an opening."""

    SPEAKER = "speaker"
    CONVERSATION = "conversation"
    ROW = "row"
    RESPONDER = "responder"
    PROMPTER = "prompter"
    PAIR = "pair"


SOURCES = (Whose.SPEAKER, Whose.CONVERSATION, Whose.ROW)


class Attribute(NamedTuple):
    """An attribute's ``values``, as ``tidy`` gives them, whom it is ``of``, and any ``reference`` that was named."""

    name: str
    of: Whose
    values: pd.Series
    reference: str | None = None


class Attributes:
    """The attributes of each row of a table of turns or utterances, by name, whatever its letter case.

    A name is sought among the columns of ``speakers``, then of ``conversations``, then of the rows themselves.

    Args:
        rows: Any table with ``speaker`` and ``conversation``. The chains of a ``thread`` have its attributes.
        speakers, conversations: Tables with a column ``speaker`` or ``conversation``.

    Raises:
        AnalysisError: If a table has no column of ids, repeats an id, or matches no row.

    Example:
        >>> turns = pd.DataFrame({"conversation": 1, "speaker": ["Ana", "Ben", "Ana"]})
        >>> people = pd.DataFrame({"speaker": ["Ana", "Ben"], "Role": ["human", "bot"]})
        >>> Attributes(turns, people).find("role").values.tolist()
        ['human', 'bot', 'human']
    """

    def __init__(
        self, rows: pd.DataFrame, speakers: pd.DataFrame | None = None, conversations: pd.DataFrame | None = None
    ) -> None:
        self._rows, self._tables, self._places = rows, {Whose.ROW: rows}, {}
        for source, table in ((Whose.SPEAKER, speakers), (Whose.CONVERSATION, conversations)):
            if table is not None:
                self._tables[source], self._places[source] = _joined(table, source.value, rows)

    def table(self, source: Whose) -> pd.DataFrame:
        """The speakers' or conversations' table without its ids; empty if none was given."""
        return self._tables.get(source, pd.DataFrame())

    def locate(self, name: str, among: Sequence[Whose] = SOURCES) -> tuple[Whose, str] | None:
        """The table that has the attribute, and its column there."""
        if folded_name(name) == "corpus":  # CHAT gives speakers a corpus too, often only a label.
            among = sorted(among, key=lambda source: source != Whose.CONVERSATION)
        for source in among:
            columns = [column for column in self.table(source) if column not in ("speaker", "conversation")]
            for column in [name] if name in columns else columns:
                if folded_name(column) == folded_name(name):
                    return source, column
        return None

    def values(self, source: Whose, column: str, at: Places = _ALL) -> pd.Series:
        """A column as it was typed, for the rows ``at`` these positions. It is missing for the undescribed."""
        own = self._tables[source][column]
        return (own.iloc[at] if source == Whose.ROW else own.reindex(self._places[source][at])).reset_index(drop=True)

    def is_steady(self, column: str) -> bool:
        """Whether each speaker keeps one value of a column of the rows throughout a conversation."""
        return _is_steady(self._rows.head(_FIRST_ROWS), column) and _is_steady(self._rows, column)

    def is_label(self, name: str) -> bool:
        """Whether it is a column of the rows that changes while a speaker talks, such as an addressee."""
        found = self.locate(_read_name(name)[0])
        return found is not None and found[0] == Whose.ROW and not self.is_steady(found[1])

    def label(self, name: str) -> Attribute:
        """Each row's value of such a column, as a category. Where there is only one, the rows without it are `none`."""
        if not self.is_label(name):
            found = self.find(name)
        else:
            name, _, reference = _read_name(name)
            found = Attribute(name, Whose.ROW, tidy(self.values(*self.locate(name) or ())), reference)
        values = as_groups(found.values) if found.values.dtype == float else found.values
        return found._replace(values=tidy(values.astype(object).fillna("none")) if values.nunique() == 1 else values)

    def find(self, name: str, among: Sequence[Whose] = SOURCES) -> Attribute:
        """Each row's value of an attribute of its speaker or its conversation.

        Numbers that are codes for groups come as categories, unless the name is written ``I(level)``.
        ``condition=control`` also names the reference level.

        Raises:
            AnalysisError: If there is no such attribute, or it changes while a speaker talks.
        """
        name, as_number, reference = _read_name(name)
        if not (found := self.locate(name, among)):
            known = list(dict.fromkeys(str(column) for source in SOURCES[:2] for column in self.table(source)))
            close = "".join(f"Did you mean {one!r}? " for one in get_close_matches(name, known, 1))
            raise AnalysisError(
                f"no speaker or conversation has an attribute {name!r}. {close}"
                + (f"They have {', '.join(known)}. " if known else "")
                + "A speaker table (`speakers=`) adds more."
            )
        source, column = found
        if source == Whose.ROW and not self.is_steady(column):
            raise AnalysisError(
                f"{column!r} changes from one of a speaker's turns to the next, so it cannot group speakers. "
                "compare_labels sets each speaker against themselves, and fit_latency takes covariates of turns."
            )
        values = tidy(self.values(source, column))
        if as_number and values.dtype != float:
            raise AnalysisError(f"I({name}) asks for a slope, but {name} is not all numbers.")
        if not as_number and self.is_code(source, column):
            values = as_groups(values)
        return Attribute(name, Whose.SPEAKER if source == Whose.ROW else source, values, reference)

    def is_code(self, source: Whose, column: str) -> bool:
        """Whether a column's numbers stand for groups, as 1, 2, 3 or postcodes do, and so have no slope.

        They do if there are only two; or if they are whole, at most 20, and each occurs twice on average. An age is
        always a quantity.
        """
        values = tidy(self._tables[source][column])
        if values.dtype != float:
            return False
        distinct, described = values.dropna().unique(), values.count()
        if source == Whose.ROW:
            described = len(self._rows[["speaker", column]].dropna().drop_duplicates())
        repeated = (distinct % 1 == 0).all() and len(distinct) <= min(MAX_LEVELS, described / 2)
        return bool(len(distinct) <= 2 or (repeated and _AGES.isdisjoint(re.split(r"[\W_]", folded_name(column)))))

    def between(self, name: str, prompt: np.ndarray, answer: np.ndarray) -> Attribute:
        """For pairs of rows: ``sex`` (the responder's), ``prompter_sex``, ``same_sex``, or a conversation's."""
        name, as_number, reference = _read_name(name)
        prefix, _, rest = folded_name(name).partition("_")
        among: Sequence[Whose] = (Whose.CONVERSATION if prefix == "conversation" else Whose.SPEAKER, Whose.ROW)
        if self.locate(name) or prefix not in ("responder", "prompter", "same", "conversation"):
            prefix, rest, among = "", name, SOURCES
        found = self.find(f"I({rest})" if as_number else rest, among)
        prompter, responder = (found.values.iloc[at].reset_index(drop=True) for at in (prompt, answer))
        if prefix == "same":
            same = pd.Series(np.where(prompter == responder, "same", "different"), dtype="category")
            return Attribute(name, Whose.PAIR, same.where(prompter.notna() & responder.notna()), reference)
        whose = Whose(prefix or ("responder" if found.of == Whose.SPEAKER else "conversation"))
        return Attribute(name, whose, prompter if whose == Whose.PROMPTER else responder, reference)


def folded_name(name: object) -> str:
    """The spelling under which attributes are matched: ``Home language`` is ``home_language``."""
    return "_".join(str(name).casefold().split())


def _read_name(text: str) -> tuple[str, bool, str | None]:
    """The attribute's name, whether it is written ``I(name)``, and the level that follows ``=``."""
    name, _, reference = (part.strip() for part in str(text).partition("="))
    as_number = name.startswith("I(") and name.endswith(")")
    return name[2:-1].strip() if as_number else name, as_number, reference or None


def reference_level(speakers: pd.Series, wanted: object = None) -> str:
    """The level that the others are compared with, given the number of ``speakers`` at each.

    It is the one ``wanted``; or else one that is called control, baseline or reference; or else the largest.
    """
    levels = {folded_name(level): level for level in speakers.index}
    if wanted is None:
        return next((levels[name] for name in _CONTROLS if name in levels), speakers.idxmax())
    if folded_name(wanted) not in levels:
        raise AnalysisError(
            f"there are no data for the reference {wanted!r}. The levels are {', '.join(speakers.index)}."
        )
    return levels[folded_name(wanted)]


def within_and_between(values: np.ndarray, person: np.ndarray, weight: np.ndarray) -> dict[str, np.ndarray]:
    """A number such as age as two terms: each person's mean, and how far each of their rows is from that.

    That the old mix less does not show that anyone mixes less as they age. The second term is left out unless people
    have three further values among them.
    """
    person = pd.factorize(person)[0]
    means = (np.bincount(person, weight * values) / np.bincount(person, weight))[person]
    further_values = pd.Series(values).groupby(person).nunique().sub(1).sum()
    return {BETWEEN: means.round(10)} | ({WITHIN: (values - means).round(10)} if further_values >= 3 else {})


def other_than(attribute: Attribute, controls: Sequence[Attribute]) -> list[Attribute]:
    """The controls of an attribute. It is not held fixed itself."""
    return [one for one in controls if folded_name(one.name) != folded_name(attribute.name)]


def control_columns(controls: Sequence[Attribute], rows: np.ndarray) -> list[np.ndarray]:
    """Columns that hold these attributes fixed in a model of some rows. One that is the same in all needs none."""
    columns: list[np.ndarray] = []
    for control in controls:
        values = control.values.iloc[rows]
        if values.dtype != float:
            if values.nunique() > MAX_LEVELS:
                raise AnalysisError(f"{control.name} has over {MAX_LEVELS} values, too many to hold fixed. Group them.")
            values = pd.get_dummies(values.astype(object), drop_first=True, dtype=float)
        columns += [one for one in pd.DataFrame(values - values.mean()).to_numpy().T if np.ptp(one)]
    return columns


def as_groups(numbers: pd.Series) -> pd.Series:
    """Numbers as categories, in their order and spelt as people type them: 1, not 1.0."""
    return numbers.astype("category").cat.rename_categories(lambda number: f"{number:.15g}")


def _is_steady(rows: pd.DataFrame, column: str) -> bool:
    counts = tidy(rows[column]).groupby([rows[key].to_numpy() for key in ("conversation", "speaker")]).nunique(False)
    return bool((counts <= 1).all())


def tidy(values: pd.Series) -> pd.Series:
    """Floats if all values are numbers, even typed as text; otherwise categories, whatever their case and spacing."""
    if isinstance(values.dtype, pd.CategoricalDtype):
        return values.cat.rename_categories(str)
    if values.dtype.kind in "iuf":
        return values.astype(float)
    codes, distinct = pd.factorize(values.astype("string"))
    labels = pd.Series([str(value).strip() or None for value in distinct] + [None], dtype=object)  # Last: missing.
    numbers = pd.to_numeric(labels, errors="coerce").astype(float)
    if np.isfinite(numbers).sum() == labels.count():
        return pd.Series(numbers.to_numpy()[codes], values.index)
    group = pd.factorize(labels.str.casefold(), sort=True)[0]
    spellings = labels.groupby(group).first().drop(-1)
    return pd.Series(pd.Categorical.from_codes(group[codes], spellings.tolist()), values.index)


def _joined(table: pd.DataFrame, key: str, rows: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    """The table's attributes, and each row's place in it, or -1."""
    if not isinstance(table, pd.DataFrame) or key not in (*table.columns, table.index.name):
        raise AnalysisError(f"`{key}s=` must be a DataFrame with a column {key!r}, as transcripts.{key}s is.")
    table = table.reset_index(drop=key in table)
    ids = pd.Index(table[key].astype(str))
    if not ids.is_unique:
        raise AnalysisError(f"the table of {key}s has two rows for {ids[ids.duplicated()][0]!r}. Keep one.")
    places = np.full(len(rows), -1, dtype=np.int32)
    for column in [key, "thread"] if key == "conversation" and "thread" in rows else [key]:
        codes, names = pd.factorize(rows[column], use_na_sentinel=False)
        places = np.where(places < 0, ids.get_indexer(names.astype(str)).astype(np.int32)[codes], places)
    if len(rows) and places.max() < 0:
        theirs, ours = ", ".join(ids[:3]) or "no rows", ", ".join(map(str, rows[key].unique()[:3]))
        raise AnalysisError(f"the table of {key}s matches no {key} in the turns: it has {theirs}, and they {ours}.")
    return table.drop(columns=key), places
