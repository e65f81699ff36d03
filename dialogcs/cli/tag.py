"""``dialogcs tag``."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from corpora_adapters import InputError
from dialogcs.cli.common import Inputs, say, show_table
from dialogcs.cli.read_flags import ReadFlags
from dialogcs.cli.results import show_losses, show_notes
from dialogcs.cli.tag_flags import TagFlags
from dialogcs.cli.tag_outputs import Overwrite, check_names, check_nothing_is_lost

if TYPE_CHECKING:
    from corpora_adapters import Transcripts


def tag(
    inputs: Inputs,
    tagging: TagFlags,
    reading: ReadFlags,
    out: Annotated[
        Path | None,
        typer.Option(help="Write a word a row to a .csv, .tsv, .xlsx or .parquet file, or a folder.", metavar="PATH"),
    ] = None,
    uncertain: Annotated[
        Path | None, typer.Option(help="Write the uncertain words that mark most turns, to correct.", metavar="FILE")
    ] = None,
    top: Annotated[int, typer.Option(help="How many uncertain words to write.", min=1)] = 200,
    below: Annotated[float, typer.Option(help="The confidence below which a tag is uncertain.", min=0, max=1)] = 0.9,
    show: Annotated[int, typer.Option(help="How many utterances to print with their tags.", min=0)] = 10,
    overwrite: Overwrite = False,
) -> None:
    """Give each untagged word a language. Tags that a transcriber gave are kept."""
    from corpora_adapters.interface import plan, read_options, write_table
    from dialogcs.lid import tag_counts, uncertain_words, word_table
    from dialogcs.lid.review import count_corrections
    from dialogcs.wording import count

    if tagging.asked or not (tagging.overrides or tagging.pos or tagging.treebank):
        tagging.build()  # Bad settings are refused before any reading.
    if out is not None and (out.is_dir() or not out.suffix):
        out = out / "words.csv"
    files = plan(inputs, reading.format, read_options(**reading.options()))
    check_names([out, uncertain], [*files.files, *tagging.files()])
    filled = count_corrections(uncertain) if uncertain and not overwrite else None
    if filled:
        raise InputError(
            f"this holds your corrections ({filled:,}). To apply them, give it as --overrides, and another name "
            "for --uncertain. --overwrite replaces it.",
            uncertain,
        )
    transcripts = tagging.apply(files.read())
    tables = {out: word_table(transcripts)} if out else {}
    if uncertain is not None:
        tables[uncertain] = uncertain_words(transcripts, below, top)
    for path, table in tables.items():
        if not (overwrite or (path == uncertain and filled == 0)):
            check_nothing_is_lost(table, path)
    show_losses(transcripts.notes, (transcripts.tokens["kind"] != "other").sum())
    show_notes(transcripts.notes, rows=1)
    _show_utterances(transcripts, show)
    counts = tag_counts(transcripts, below)
    show_table(counts, "Words")
    if tagging.asked and not counts["automatic"].any():
        say("\nEvery word had a tag already. --retag replaces those.")
    for path, table in tables.items():
        write_table(table, path)
    say(f"\nThe tagged words are in {out}." if out else "\n--out FILE writes every word with its tag.")
    if uncertain is not None:
        way_on = " Fill in 'correction', and give it as --overrides." if len(tables[uncertain]) else ""
        say(f"{uncertain} has {count(len(tables[uncertain]), 'uncertain word')}.{way_on}")


def _show_utterances(transcripts: "Transcripts", count: int) -> None:
    tokens = transcripts.tokens[transcripts.tokens["utterance"].isin(transcripts.utterances["utterance"][:count])]
    labels = tokens["language"].where(tokens["kind"] == "word", tokens["kind"])
    shown = tokens["text"].where(labels == "other", tokens["text"] + "/" + labels)
    speakers = transcripts.utterances[:count].set_index("utterance")["speaker"]
    for utterance, words in shown.groupby(tokens["utterance"], sort=False):
        say(f"{speakers[utterance]}: {' '.join(words[:60])}{' ...' if len(words) > 60 else ''}")
