"""How ``analyze`` and ``demo`` end: the files, what was read, and the answer."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from dialogcs.advice import as_flags
from dialogcs.cli.common import flag_in, say, show_table, wrapped

if TYPE_CHECKING:
    import pandas as pd

    from dialogcs.study import Study


_flag = flag_in("Output")
_PAGES = ("report.html", "explore.html", "tables.xlsx")


@dataclass
class OutputFlags:
    tables_only: Annotated[
        bool, _flag("Be quick: write the tables, but no pages, workbook or slow models.", "--tables-only")
    ] = False
    extras: Annotated[
        bool | None,
        _flag("Write tables.xlsx, and fit the Weibull, log-normal and matrix-language models.", "--extras/--no-extras"),
    ] = None
    anonymous: Annotated[bool, _flag("Quote no text and number the names, in every file.", "--anonymous")] = False
    figures: Annotated[Literal["svg", "pdf"], _flag("The format of the figures' files. Default: svg.")] = "svg"

    @property
    def with_extras(self) -> bool:
        return not self.tables_only if self.extras is None else self.extras

    def finish(self, study: "Study", out: Path, record: dict[str, Any], media: Path | None = None) -> None:
        from dialogcs.cli.answer import show_answer
        from dialogcs.saving import save_study
        from dialogcs.saving.files import ALWAYS_WRITTEN
        from dialogcs.wording import count

        earlier = [name for name in (*ALWAYS_WRITTEN, *_PAGES) if (out / name).is_file()]
        files = save_study(
            study,
            out,
            report=not self.tables_only,
            workbook=self.with_extras,
            anonymous=self.anonymous,
            figures=self.figures,
            media=media,
            record=record,
        )
        show_losses(study.corpus.transcripts.notes, study.corpus.tokens.query("kind != 'other'")["tokens"].sum())
        show_counts(study.counts)
        for reason, alike in study.excluded.groupby("reason", sort=False):
            utterances = alike["utterances"].sum()
            what = count(len(alike), "speaker" if alike["speaker"].notna().all() else "conversation")
            say(f"  Left out ({what}{f'; {utterances:,} utterances' if utterances else ''}): {reason}")
        show_notes(study.corpus.transcripts.notes, rows=3)

        for found in study.results.values():
            for title, table in found.printed.items():
                show_table(table.dropna(axis=1, how="all"), title)
        for note in [note for found in study.results.values() for note in found.notes] + study.omissions:
            say(f"\n{wrapped(as_flags(note))}")
        show_answer(study)
        replaced = any(name in files for name in earlier)
        gone = [name for name in earlier if not (out / name).exists()]
        say(f"\nThe results are in {out}{', in place of an earlier run’s' if gone or replaced else ''}.")
        if gone:
            say(f"  Removed with that run: {', '.join(gone)}.")
        if self.anonymous:
            say(
                "  The files are anonymous, but this printout is not. Keep it as your key: its rows are in their order."
            )
        for page, purpose in (("report.html", "the report"), ("explore.html", "the talk behind it")):
            if page in files:
                say(f"  Open {out / page} for {purpose}.")


def show_counts(counts: dict[str, int]) -> None:
    say(
        "Read {conversations_read:,} conversation(s), {speakers_read:,} speaker(s) and "
        "{utterances_read:,} utterance(s).\n"
        "In dialogue: {conversations:,} conversation(s), {speakers:,} speaker(s), {turns:,} turns and "
        "{language_words:,} language words.".format(**counts)
    )
    if counts["gaps"]:
        say("  {gaps:,} turn(s) reply to an utterance that is missing, and are taken for no answer.".format(**counts))
    if counts["openings_across_withheld"]:
        say("  {openings_across_withheld:,} of {openings:,} openings span a withheld utterance.".format(**counts))


def show_losses(notes: "pd.DataFrame", words_read: int) -> None:
    """Say so, if the readers left out a speaker or more than a few percent of the words."""
    from corpora_adapters.interface import losses

    if sentence := losses(notes, words_read):
        say(sentence)


def show_notes(notes: "pd.DataFrame", rows: int | None) -> None:
    """The readers' notes by topic, with the first ``rows`` of each."""
    for topic, alike in notes.groupby("topic", sort=False):
        say(f"  Note, {topic} ({alike['times'].sum():,}):")
        shown = alike if rows is None else alike.head(rows)
        for source, line, message in zip(shown["source"], shown["line"].fillna(0), shown["message"], strict=True):
            say(f"    {source}{f', line {line}' if line else ''}: {as_flags(message)}")
        if len(shown) < len(alike):
            say(f"    ... and {len(alike) - len(shown):,} more notes like these")
