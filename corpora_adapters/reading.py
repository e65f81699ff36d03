"""``read``: from paths to ``Transcripts``, whole or part by part."""

from collections.abc import Iterable
from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any

import pandas as pd

from corpora_adapters.assembly import assemble
from corpora_adapters.errors import InputError, Note
from corpora_adapters.formats import FORMATS, detect, reader
from corpora_adapters.options import ReadOptions
from corpora_adapters.sources import PathLike, Source, find_sources
from corpora_adapters.transcripts import Transcripts

if TYPE_CHECKING:
    from convokit import Corpus

__all__ = ["Part", "load_corpus", "plan", "read"]

Inputs = PathLike | Iterable[PathLike]


@dataclass
class Part:
    """Some sources, each with its format, that are read together."""

    sources: list[tuple[Source, str]]
    options: ReadOptions
    notes: list[tuple[str, Note]] = field(default_factory=list)

    def read(self) -> Transcripts:
        documents, notes = [], list(self.notes)
        for source, format in self.sources:
            try:
                documents.append((str(source), reader(format).read(source, self.options)))
            except InputError as error:
                notes.append(_skipped(source, error, self.options))
        if not documents:
            raise InputError(f"no file could be read. The last: {notes[-1][0]}: {notes[-1][1].message}")
        return assemble(documents, self.options.tags, notes)


def _skipped(source: Source, error: InputError, options: ReadOptions) -> tuple[str, Note]:
    if not options.skip_bad_files:
        raise error
    return str(source), Note("skipped file", error.message, error.line)


def plan(paths: Inputs, format: str | None, options: ReadOptions) -> Part:
    """Find the files and their formats, without reading them through."""
    part = Part([], options)
    suffixes = reader(format) and FORMATS[format][1] if format else ()
    sources = find_sources(paths)
    for source in sources:
        try:
            wanted = source.named or source.suffix in suffixes
            found = (format if wanted else None) if format else detect(source, options)
            if found:
                part.sources.append((source, found))
            elif source.named:
                raise InputError(
                    f"the format is not recognised. Name it with --format: {', '.join(FORMATS)}.", source
                )
            else:
                part.notes.append((str(source), Note("ignored file", "not a transcript in a known format.")))
        except InputError as error:
            part.notes.append(_skipped(source, error, options))
    if not part.sources:
        raise InputError(
            f"none of the {len(sources)} files is a transcript in a known format ({', '.join(FORMATS)}). "
            "Name the format with --format, or give another folder.",
            sources[0].path.parent,
        )
    if len(part.sources) == 1:
        part.sources = [(replace(source, alone=True), found) for source, found in part.sources]
    return part


def read(path_or_paths: Inputs | pd.DataFrame, format: str | None = None, **options: Any) -> Transcripts:
    """Read files, folders, zips or a DataFrame.

    ``format`` is a key of ``FORMATS``; by default each file's is recognised. The keyword options are the
    attributes of ``ReadOptions``. What was left out is listed in the result's ``notes``.

    Raises:
        InputError: For input that cannot be read, with its file and line.
    """
    known = [option.name for option in fields(ReadOptions)]
    if unknown := sorted(set(options) - set(known)):
        raise TypeError(f"unknown option {unknown[0]!r}. The options are {', '.join(known)}.")
    settings = ReadOptions(**options)
    if isinstance(path_or_paths, pd.DataFrame):
        return assemble([("DataFrame", reader("table").read_frame(path_or_paths, settings))], settings.tags)
    return plan(path_or_paths, format, settings).read()


def load_corpus(path_or_paths: Inputs | pd.DataFrame, format: str | None = None, **options: Any) -> "Corpus":
    """As ``read``, but give a ConvoKit corpus."""
    return read(path_or_paths, format, **options).to_corpus()
