"""The file formats, and which one a source is in.

A format is a module with two functions:

- ``recognises(source, options) -> bool`` tells it from the other formats with that suffix, by
  ``source.head()``. A format whose suffixes no other has needs none.
- ``read(source, options) -> Document`` raises ``InputError``, with the line, for what it cannot read.
  It may give finished ``Transcripts`` instead, as the project's own Parquet format does.
"""

from importlib import import_module
from types import ModuleType

from corpora_adapters.errors import InputError
from corpora_adapters.files.sources import Source
from corpora_adapters.options import ReadOptions

__all__ = ["FORMATS", "detect", "reader", "without_companions"]

_JSON = (".json", ".jsonl", ".ndjson")

# Module and suffixes, the most easily recognised first.
FORMATS = {
    "chat": ("chat", (".cha", ".cex", ".txt")),
    "bangor-tsv": ("bangor_tsv", (".tsv", ".txt", ".csv")),
    "convokit": ("convokit_folder", (".jsonl",)),
    "dialogcs": ("native", (".parquet",)),
    "elan": ("elan", (".eaf",)),
    "praat": ("praat", (".textgrid", ".txt")),
    "exmaralda": ("exmaralda", (".exb", ".xml")),
    "transcriber": ("transcriber", (".trs", ".xml")),
    "word": ("word", (".docx",)),
    "salt": ("salt", (".slt", ".txt")),
    "noscribe": ("noscribe", (".txt", ".vtt")),
    "subtitles": ("subtitles", (".vtt", ".srt", ".txt")),
    "messenger": ("messenger", (".json",)),
    "telegram": ("telegram", (".json",)),
    "discord": ("discord", (".json",)),
    "slack": ("slack", (".json",)),
    "whisper": ("whisper", (".json",)),
    "chat-model": ("chat_model", (*_JSON, ".parquet")),
    "whatsapp": ("whatsapp", (".txt",)),
    "otter": ("otter", (".txt",)),
    "word-tags": ("slash_tags", (".txt", "")),
    "conll": ("conll", (".conllu", ".conll", ".txt", ".tsv", ".csv", "")),
    "table": ("table", (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", *_JSON, ".parquet")),
    "parliament": ("parliament", (".txt",)),
    "screenplay": ("screenplay", (".pdf", ".fountain", ".fdx", ".txt")),
    "plain": ("plain", (".txt",)),
}
# Their suffixes are also those of much that is no transcript, so in a folder the content must show that it is one.
_GENERAL = ("table", "word")


def reader(format: str) -> ModuleType:
    """The module that reads ``format``."""
    if format not in FORMATS:
        raise InputError(f"unknown format {format!r}. The formats are {', '.join(FORMATS)}.")
    return import_module(f"{__name__}.{FORMATS[format][0]}")


def without_companions(sources: list[Source]) -> list[Source]:
    """Less the files that belong to another: the rest of a ConvoKit dump or a set of tables, a chat's attachments."""
    for format in ("convokit", "table", "whatsapp", "messenger", "slack"):
        if any(source.suffix in FORMATS[format][1] for source in sources):
            sources = reader(format).without_companions(sources)
    return sources


def detect(source: Source, options: ReadOptions) -> str | None:
    """The format of ``source``, or ``None`` if it is in none of them."""
    candidates = [name for name, (_, suffixes) in FORMATS.items() if source.suffix in suffixes]
    if len(candidates) == 1 and source.suffix and (source.named or candidates[0] not in _GENERAL):
        return candidates[0]
    found = next((name for name in candidates if reader(name).recognises(source, options)), None)
    if found is None and source.suffix == ".vtt":
        return "subtitles"
    # A table that the user named is a table even if it is not recognised, and its reader can say what it lacks.
    return found or ("table" if source.named and "table" in candidates and source.suffix != ".txt" else None)
