"""Bangor's word tables: a word a row, with its ``surface``, ``langid`` and ``auto`` gloss."""

import re

import numpy as np
import pandas as pd

from corpora_adapters.building.document import Document
from corpora_adapters.errors import InputError, Note
from corpora_adapters.files.sources import Source
from corpora_adapters.formats.chat.languages import unknown_tag
from corpora_adapters.formats.chat.words import WORD, parse_item
from corpora_adapters.language.parts_of_speech import NO_GLOSS, aut_gloss, tag_in_context
from corpora_adapters.language.tags import meaning_in_file
from corpora_adapters.options import ReadOptions
from corpora_adapters.sheets.loading import read_sheet
from corpora_adapters.tables import run_starts

_REQUIRED = ("utterance_id", "surface", "speaker", "langid")


def recognises(source: Source, options: ReadOptions) -> bool:
    top = source.head(options.encoding).lower().split("\n", 30)[:30]
    return any(all(name in line for name in _REQUIRED) for line in top)


def read(source: Source, options: ReadOptions) -> Document:
    notes: list[Note] = []
    rows = _rows(source, options, notes)
    if "filename" in rows and rows["filename"].nunique() > 1:
        conversation = rows["filename"].map(source.qualify).to_numpy()
    else:
        conversation = np.full(len(rows), source.label.removesuffix("_cgwords"), dtype=object)
    code = rows["speaker"].str.normalize("NFKC").str.upper().str.rstrip(".:").to_numpy()
    surface = rows["surface"].to_numpy()
    starts = run_starts(conversation, rows["utterance_id"].to_numpy(), code)
    row, first = np.cumsum(starts) - 1, np.flatnonzero(starts)

    kept = rows.drop(columns=["utterance_id", "surface", "speaker", "langid", "filename"], errors="ignore")
    tokens = {name: column.to_numpy() for name, column in kept.items() if (column != "").any()}
    tokens |= {"row": row, "text": surface, "tag": rows["langid"].to_numpy()} | _languages(rows, options, notes)
    if "auto" in rows:
        glosses = list(map(aut_gloss, rows["auto"]))
        tokens["pos"] = np.array(list(map(tag_in_context, glosses, surface, [*glosses[1:], NO_GLOSS])), dtype=object)
        tokens["finite"] = np.array([gloss.finite for gloss in glosses], dtype=object)
        tokens["gender"] = np.array([gloss.gender for gloss in glosses], dtype=object)

    spoken = np.bincount(row, tokens["kind"] != "other") > 0
    speaker = conversation[first] + ":" + code[first]
    utterances = {
        "conversation": conversation[first],
        "speaker": speaker,
        "text": [" ".join(words) for words in np.split(surface, first[1:])],
        "utterance_id": rows["utterance_id"].to_numpy()[first],
        "line": rows.index.to_numpy()[first],
        "withheld": (np.bincount(row, surface == "www") > 0) & ~spoken,
    }
    return Document(utterances, tokens, {"speaker": speaker, "name": code[first], "code": code[first]}, notes=notes)


def _rows(source: Source, options: ReadOptions, notes: list[Note]) -> pd.DataFrame:
    rows = read_sheet(source, _REQUIRED, encoding=options.encoding).rename(columns=str.lower)
    if missing := [name for name in _REQUIRED if name not in rows]:
        raise InputError(f"a Bangor word table needs the column {missing[0]!r}.", source)
    if len(rows) and (count := re.fullmatch(r"\(([0-9]{1,12}) rows?\)", rows.iat[-1, 0])):
        rows = rows.iloc[:-1]
        if int(count[1]) != len(rows):
            notes.append(Note("row count", f"the file says {count[1]} rows, and has {len(rows)}."))
    if rows.empty:
        raise InputError("it has a header and no words.", source)
    lacking = (rows[["utterance_id", "speaker"]] == "").any(axis=1)
    if lacking.any():
        raise InputError("this row has no utterance_id or no speaker. Fill it in.", source, lacking.idxmax())
    return rows


def _languages(rows: pd.DataFrame, options: ReadOptions, notes: list[Note]) -> dict[str, np.ndarray]:
    codes, tags = pd.factorize(rows["langid"])
    meanings, uses = [], np.bincount(codes)
    for at, tag in enumerate(tags):
        meaning = meaning_in_file(tag, options.tags)
        if meaning is None:
            meaning, note = unknown_tag(tag, int(rows.index[np.argmax(codes == at)]), int(uses[at]))
            notes.append(note)
        meanings.append(meaning)
    language, kind = np.array(meanings, dtype=object)[codes].T
    codes, forms = pd.factorize(rows["surface"])
    unspoken = np.array([parse_item(form).role != WORD for form in forms], dtype=bool)[codes]
    language[unspoken], kind[unspoken] = None, "other"
    return {"language": language, "kind": kind}
