"""``dialogcs inspect``."""

from typing import TYPE_CHECKING, Annotated

import typer

from dialogcs.advice import as_flags
from dialogcs.cli.common import Inputs, say, show_table
from dialogcs.cli.read_flags import ReadFlags
from dialogcs.cli.results import show_counts, show_losses, show_notes
from dialogcs.cli.study_flags import TurnFlags
from dialogcs.cli.tag_flags import TagFlags

if TYPE_CHECKING:
    import pandas as pd

    from corpora_adapters import Transcripts


_ROWS = 20


def inspect(
    inputs: Inputs,
    choices: TurnFlags,
    reading: ReadFlags,
    tagging: TagFlags,
    everything: Annotated[bool, typer.Option("--all", help=f"Show every row, not the first {_ROWS}.")] = False,
    lines: Annotated[bool, typer.Option("--lines", help="Show the role given to each line of a screenplay.")] = False,
) -> None:
    """Show what was understood: conversations, speakers, languages, unknown tags, and what would be left out."""
    from dialogcs.cli.inspect_script import show_lines, show_near_spellings
    from dialogcs.errors import AnalysisError
    from dialogcs.study import overview
    from dialogcs.study.subjects import subjects_of
    from dialogcs.study.summary import CorpusSummary
    from dialogcs.turns.features import analysed_languages

    if lines:
        show_lines(inputs, reading)
        return
    rows, settings = None if everything else _ROWS, choices.settings()
    transcripts = tagging.apply(reading.read(inputs))
    summary = CorpusSummary.of(transcripts, settings)
    show_losses(transcripts.notes, (transcripts.tokens["kind"] != "other").sum())
    show_counts(overview.counts(summary))
    words = summary.tokens.sort_values(["tokens", "kind"], ascending=False)
    show_table(words.assign(share=words["tokens"] / words["tokens"].sum()), "Tokens")

    languages, obstacle = [], None
    try:
        languages = analysed_languages(summary.turns, settings.marked)
    except AnalysisError as error:
        obstacle = "no conversation has two speakers." if summary.turns.empty else str(error)
    table = overview.conversations(summary.turns, transcripts.conversations, languages, settings.threshold)
    show_table(table.drop(columns="source"), "Conversations in dialogue", rows=rows)
    show_table(_speakers(transcripts), "Speakers", digits=1, rows=rows)
    show_near_spellings(transcripts)
    excluded = overview.exclusions(summary.excluded, table)
    show_table(excluded["reason"].value_counts().reset_index()[["count", "reason"]], "Would be left out")
    if len(excluded):
        say()
        show_table(excluded, rows=rows)
    if len(transcripts.notes):
        say("\nNotes")
        show_notes(transcripts.notes, rows)
    if obstacle:
        say(f"\nLanguage choice cannot be analysed: {as_flags(obstacle)}")
    else:
        say(f"\nWould be analysed: {', '.join(subject.id for subject in subjects_of(summary.turns, settings))}.")


def _speakers(transcripts: "Transcripts") -> "pd.DataFrame":
    speakers = transcripts.speakers.dropna(axis=1, how="all")
    return speakers.assign(utterances=speakers["speaker"].map(transcripts.utterances["speaker"].value_counts()))
