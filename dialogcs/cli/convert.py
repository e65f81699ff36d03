"""``dialogcs convert``."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from corpora_adapters import InputError
from dialogcs.cli.common import Inputs, progress, say
from dialogcs.cli.read_flags import ReadFlags
from dialogcs.cli.results import show_losses
from dialogcs.cli.tag_flags import TagFlags

if TYPE_CHECKING:
    from corpora_adapters import Transcripts
    from corpora_adapters.interface import Plan


_PART_BYTES = 32 * 2**20
_SHARD_UTTERANCES = 100_000


class Form(StrEnum):
    parquet = "parquet"
    convokit = "convokit"
    tables = "tables"
    xlsx = "xlsx"
    csv = "csv"
    tsv = "tsv"
    chat = "chat"
    elan = "elan"


_FILES = {f".{form}": form for form in (Form.parquet, Form.xlsx, Form.csv, Form.tsv)}
_FILES |= {".cha": Form.chat, ".eaf": Form.elan}
# What each form writes in a folder. CHAT and ELAN files are named for their conversations.
_PATTERNS = {
    Form.parquet: ["part-[0-9][0-9][0-9][0-9][0-9].parquet"],
    Form.convokit: ["utterances.jsonl", "speakers.json", "conversations.json", "corpus.json", "index.json"],
    Form.tables: ["utterances.csv", "tokens.csv", "speakers.csv", "conversations.csv", "notes.csv"],
    Form.chat: [],
    Form.elan: [],
}


def convert(
    inputs: Inputs,
    reading: ReadFlags,
    tagging: TagFlags,
    out: Annotated[
        Path,
        typer.Option(
            help="A .parquet, .xlsx, .csv, .tsv, .cha or .eaf file, or a folder.", metavar="PATH", show_default=False
        ),
    ],
    to: Annotated[
        Form | None, typer.Option(help="What to write. A file's suffix says it too.", case_sensitive=False)
    ] = None,
    shard_size: Annotated[
        int | None,
        typer.Option(help=f"Utterances in each Parquet file of a folder ({_SHARD_UTTERANCES:,}).", min=1, metavar="N"),
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace an earlier conversion.")] = False,
) -> None:
    """Write transcripts as Parquet, a ConvoKit corpus, tables, CHAT or ELAN, all of which can be read again."""
    from corpora_adapters.interface import plan, read_options, stacked, staged

    form = _form(out, to, shard_size)
    old = [path for pattern in _PATTERNS[form] for path in sorted(out.glob(pattern))] if _is_folder(out) else [out]
    files = plan(inputs, reading.format, read_options(**reading.options()))
    _check_replacing(old, files, overwrite)

    counts: Counter[str] = Counter()
    notes, words = [], 0
    with staged(out if _is_folder(out) else out.parent, stale=old) as scratch:
        if form is Form.parquet and _is_folder(out):
            parts = _shards(files, tagging, shard_size or _SHARD_UTTERANCES)
        else:
            parts = iter([tagging.apply(files.read())])
        for number, part in enumerate(parts, 1):
            _write(part, form, scratch, None if _is_folder(out) else out.name, number)
            counts.update({table: len(getattr(part, table)) for table in ("conversations", "utterances", "tokens")})
            notes.append(part.notes)
            words += (part.tokens["kind"] != "other").sum()
        if _is_folder(out):
            _check_replacing([out / path.name for path in scratch.iterdir()], files, overwrite)
    show_losses(stacked(notes), words)
    say(f"Wrote {', '.join(f'{count:,} {table}' for table, count in counts.items())} to {out}.")
    if topics := dict.fromkeys(stacked(notes)["topic"]):
        say(f"Notes on reading: {', '.join(topics)}. See them with: dialogcs inspect")


def _check_replacing(paths: list[Path], files: "Plan", overwrite: bool) -> None:
    from corpora_adapters.interface import refuse_inputs

    refuse_inputs(paths, files.files)
    if (there := sorted(filter(os.path.lexists, paths))) and not overwrite:
        raise InputError("this is there already. Give another --out, or --overwrite to replace it.", there[0])


def _is_folder(out: Path) -> bool:
    return out.suffix.lower() not in _FILES


def _form(out: Path, to: Form | None, shard_size: int | None) -> Form:
    if shard_size and not (_is_folder(out) and to in (None, Form.parquet)):
        raise InputError("--shard-size is for --to parquet with a folder as --out.")
    if _is_folder(out):
        form: Form | None = Form.parquet if shard_size else Form.tables if to is Form.csv else to
        like_a_file = out.suffix.lower() in (".json", ".jsonl", ".txt", ".xls") and not out.is_dir()
        if form is None or form not in _PATTERNS or out.is_file() or like_a_file:
            advice = f"give a file that ends in {', '.join(_FILES)}; or a folder, with --to {', '.join(_PATTERNS)}."
            raise InputError(advice, out)
        return form
    form = _FILES[out.suffix.lower()]
    if out.is_dir():
        raise InputError("this is a folder, though it is named like a file. Give another --out.", out)
    if to not in (None, form) and not (to is Form.tables and form in (Form.xlsx, Form.csv, Form.tsv)):
        raise InputError(f"its suffix does not suit --to {to}. Give a folder, or leave out --to.", out)
    return form


def _shards(files: "Plan", tagging: TagFlags, size: int) -> Iterator["Transcripts"]:
    """The corpus in shards, read part by part. The last gets the notes that only the end can tell."""
    from corpora_adapters.interface import shards, with_notes

    while files.whole.compare:  # Copies must be found before anything is written.
        checks = [part.check() for part in progress(files.parts(_PART_BYTES), "Checking")]
        files = files.revised(checks) or replace(files, whole=replace(files.whole, compare=False))
    reads, last = [], None
    for part in progress(files.parts(_PART_BYTES), "Converting"):
        found = part.read()
        reads.append(replace(found, transcripts=None))
        for shard in shards(tagging.apply(found.transcripts), size) if found.transcripts else ():
            if last is not None:
                yield last
            last = shard
    notes = files.closing_notes(reads)
    assert last is not None
    yield with_notes(last, notes)


def _write(transcripts: "Transcripts", form: Form, folder: Path, name: str | None, number: int) -> None:
    """Write one file of this name in the folder; or, without a name, the files of the form."""
    from corpora_adapters.interface import (
        flat_table,
        write_chat,
        write_convokit,
        write_elan,
        write_parquet,
        write_table,
        write_tables,
    )

    if form is Form.parquet:
        write_parquet(transcripts, folder / (name or f"part-{number:05}.parquet"))
    elif form in (Form.chat, Form.elan):
        if name and len(transcripts.conversations) != 1:
            count = len(transcripts.conversations)
            raise InputError(
                f"a file holds one conversation, and there are {count:,}. Give a folder, with --to {form}.", name
            )
        (write_chat if form is Form.chat else write_elan)(transcripts, folder)
        if name:
            next(folder.iterdir()).rename(folder / name)
    elif form is Form.convokit:
        write_convokit(transcripts, folder)
    elif form in (Form.tables, Form.xlsx):
        write_tables(transcripts, folder / name if name else folder)
    else:
        write_table(flat_table(transcripts), folder / str(name))
