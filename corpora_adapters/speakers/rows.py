"""The rows of a user's speaker table: whom each is about, and what it says."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from corpora_adapters.errors import InputError, Note
from corpora_adapters.files.parquet import read_parquet
from corpora_adapters.files.sources import Source
from corpora_adapters.sheets.cells import typed
from corpora_adapters.sheets.headers import column_names, header_key
from corpora_adapters.sheets.loading import read_sheet
from corpora_adapters.sheets.workbooks import WORKBOOK_SUFFIXES, cell_text, workbook_rows
from corpora_adapters.speakers.names import one_spelling

_SPELLINGS = {
    "speaker": "speaker speaker_id speakers participant participant_id character author user user_id sender "
    "informant subject tier hablante sprecher locuteur",
    "code": "code speaker_code participant_code",
    "id": "id",
    "name": "name speaker_name participant_name character_name pseudonym nombre",
    "file": "file file_name conversation conversation_id film movie script transcript recording source",
    "person": "person person_id link link_to global_id",
    "rename": "rename rename_to renamed new_name same_as merge merge_into merge_with alias_of canonical canonical_name",
    "age": "age",
    "sex": "sex",
    "role": "role",
    "gender": "gender",
}
_MEANING = {header_key(name): meaning for meaning, names in _SPELLINGS.items() for name in names.split()}
# The columns of `draft_speaker_table` that only help whoever corrects it.
_OF_A_DRAFT = {"in_doubt", "evidence"}


class Row(NamedTuple):
    """``who`` is an id, a code or a name. The others are ``""`` where the row does not give them."""

    line: int
    who: str
    file: str
    rename: str
    person: str


def speaker_rows(
    given: Source | pd.DataFrame, place: str, encoding: str | None, notes: list[Note]
) -> tuple[list[Row], pd.DataFrame]:
    """The rows, and their attributes with numbers typed. ``place`` names the table in messages."""
    if isinstance(given, Source) and given.suffix == ".parquet":
        given = read_parquet(given).to_pandas(ignore_metadata=True)
    if isinstance(given, Source):
        frame = read_sheet(given, _MEANING, encoding, speaker_sheet(given), respell=False)
        notes += frame.attrs.pop("notes") + given.notes
    else:
        frame = given.rename_axis(given.index.name or "speaker").reset_index() if _has_key_in_index(given) else given
        frame = frame.set_axis(range(1, len(frame) + 1)).set_axis(column_names(list(map(str, frame))), axis=1)
    if set(frame) >= _OF_A_DRAFT:
        frame = frame.drop(columns=list(_OF_A_DRAFT))
    meanings = _meanings(list(frame))
    texts = {meaning: _texts(frame[name]) for meaning, name in meanings.items()}
    key = _key(texts)
    if key is None:
        raise InputError(
            f"no column says who a row is about. Call one 'speaker'; it has {', '.join(frame.columns)}.", place
        )
    if frame.empty:
        raise InputError("the speaker table has a header and no rows.", place)
    none = [""] * len(frame)
    others = (texts.get(meaning, none) for meaning in ("file", "rename", "person"))
    rows = list(map(Row, frame.index, texts[key], *others))
    used = [meanings[meaning] for meaning in (key, "file", "rename", "person") if meaning in meanings]
    names = {name: meaning for meaning, name in meanings.items() if meaning in ("name", "age", "sex", "role", "gender")}
    kept = frame.drop(columns=used).rename(columns=names | {"speaker": "table_speaker"})
    attributes = {name: _attribute(column, name, notes) for name, column in kept.items()}
    return rows, pd.DataFrame(attributes, index=range(len(rows)))


def speaker_sheet(source: Source, names: list[str] | None = None) -> str | None:
    """The sheet called ``speakers``, in a workbook that has others too. ``names`` are its sheets, if known."""
    if names is None:
        names = [name for name, rows in workbook_rows(source) if rows] if source.suffix in WORKBOOK_SUFFIXES else []
    found = (name for name in names if header_key(name) in ("speakers", "participants", "people"))
    return next(found, None) if len(names) > 1 else None


def _has_key_in_index(frame: pd.DataFrame) -> bool:
    """Whether the index is a column that was set aside, or holds the names that no column does."""
    if frame.index.name is not None:
        return frame.index.name not in frame.columns
    identified = {"speaker", "code", "id", "name"} & _meanings(list(map(str, frame))).keys()
    return frame.index.nlevels == 1 and frame.index.dtype == object and not identified


def _meanings(names: list[str]) -> dict[str, str]:
    """For each meaning, the column with its most usual spelling."""
    keys = {header_key(name): name for name in reversed(names)}
    return {meaning: keys[key] for key, meaning in reversed(_MEANING.items()) if key in keys}


def _key(texts: dict[str, list[str]]) -> str | None:
    """The column that says whom a row is about."""
    if "file" in texts and "code" in texts and all(texts["code"]):
        return "code"
    if "name" in texts and all(who.isdigit() for who in texts.get("id", ())):  # Such an id numbers the rows.
        return next(meaning for meaning in ("speaker", "code", "name") if meaning in texts)
    return next((meaning for meaning in ("speaker", "code", "id") if meaning in texts), None)


def _texts(column: pd.Series) -> list[str]:
    return [cell_text(value).strip() for value in column.astype(object).where(column.notna(), None)]


def _attribute(column: pd.Series, name: str, notes: list[Note]) -> np.ndarray:
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "biuf":
        return column.to_numpy()
    texts = np.array(_texts(column), dtype=object)
    if name == "name":
        return np.where(texts == "", np.array(None), texts)
    return one_spelling(typed(texts, name, notes))[0]
