"""``dialogcs tag``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from corpora_adapters.errors import InputError
from dialogcs.cli.common import Inputs, say, show_table
from dialogcs.cli.read_flags import ReadFlags
from dialogcs.cli.results import show_notes
from dialogcs.cli.tag_flags import TagFlags

if TYPE_CHECKING:
    from corpora_adapters import Transcripts

__all__ = ["tag"]

_TABLES = (".csv", ".tsv", ".xlsx", ".parquet")


def tag(
    inputs: Inputs,
    tagging: TagFlags,
    reading: ReadFlags,
    out: Annotated[
        Path | None,
        typer.Option(help="Write a word a row to a .csv, .tsv, .xlsx or .parquet file, or a folder.", metavar="PATH"),
    ] = None,
    uncertain: Annotated[
        Path | None, typer.Option(help="Write the most frequent uncertain words, to correct.", metavar="FILE")
    ] = None,
    top: Annotated[int, typer.Option(help="How many uncertain words to write.", min=1)] = 200,
    below: Annotated[float, typer.Option(help="The confidence below which a tag is uncertain.", min=0, max=1)] = 0.9,
    show: Annotated[int, typer.Option(help="How many utterances to print with their tags.", min=0)] = 10,
) -> None:
    """Give each untagged word a language. Tags that a transcriber gave are kept."""
    from corpora_adapters.writing import write_table
    from dialogcs.lid import tag_counts, uncertain_words, word_table

    tagging.build()  # Bad settings are refused before any reading.
    if out is not None and (out.is_dir() or not out.suffix):
        out = out / "words.csv"
    _check_outputs([path for path in (out, uncertain) if path], [*inputs, tagging.names, tagging.overrides])
    transcripts = tagging.apply(reading.read(inputs))
    show_notes(transcripts.notes, rows=1)
    _show_utterances(transcripts, show)
    counts = tag_counts(transcripts, below)
    show_table(counts, "Words")
    if not counts["automatic"].any():
        say("\nEvery word had a tag already. --retag replaces those.")
    if out is not None:
        write_table(word_table(transcripts), out)
    say(f"\nThe tagged words are in {out}." if out else "\n--out FILE writes every word with its tag.")
    if uncertain is not None:
        words = uncertain_words(transcripts, below, top)
        write_table(words, uncertain)
        say(f"{len(words):,} uncertain words are in {uncertain}. Fill in 'correction', and give it as --overrides.")


def _check_outputs(outputs: list[Path], inputs: list[Path | None]) -> None:
    taken = {path.resolve() for path in inputs if path}
    for path in outputs:
        if path.suffix.lower() not in _TABLES:
            raise InputError(f"give a name that ends in {', '.join(_TABLES)}. `dialogcs convert` writes others.", path)
        if path.resolve() in taken:
            raise InputError("this run uses that file already, and would overwrite it. Give another name.", path)
        taken.add(path.resolve())


def _show_utterances(transcripts: "Transcripts", count: int) -> None:
    tokens = transcripts.tokens[transcripts.tokens["utterance"].isin(transcripts.utterances["utterance"][:count])]
    labels = tokens["language"].where(tokens["kind"] == "word", tokens["kind"])
    shown = tokens["text"].where(labels == "other", tokens["text"] + "/" + labels)
    speakers = transcripts.utterances[:count].set_index("utterance")["speaker"]
    for utterance, words in shown.groupby(tokens["utterance"], sort=False):
        say(f"{speakers[utterance]}: {' '.join(words[:60])}{' ...' * (len(words) > 60)}")
