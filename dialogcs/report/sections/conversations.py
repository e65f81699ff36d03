"""The conversations: a table of them, and a picture of the one with the most marked turns."""

from collections.abc import Iterator

import pandas as pd

from corpora_adapters.interface import language_name
from dialogcs.report.blocks import Block, Figure, Table
from dialogcs.report.plots.conversation import BARS, plot_conversation
from dialogcs.report.report import Report
from dialogcs.study.subjects import Language
from dialogcs.turns.schema import languages_of
from dialogcs.wording import number, percent, shortened

ROWS = 100
_LANGUAGES = 4


def conversations(report: Report) -> Iterator[Block]:
    table, turns = report.study.conversations, report.study.marked_turns(report.lead)
    marked = turns.loc[turns["marked"], "conversation"].astype(object).value_counts()
    counts = marked.reindex(table["conversation"], fill_value=0).to_numpy()
    chosen = table.assign(marked_turns=counts).nlargest(ROWS, ["marked_turns", "turns"])
    if counts.any():
        yield _picture(report, chosen.iloc[0])
    chosen = chosen.sort_index()
    rows = report.table("conversations").loc[chosen.index].assign(marked_turns=chosen["marked_turns"].to_numpy())
    words = languages_of(report.study.turns)[:_LANGUAGES]
    shares = {language_name(code): (f"share_{code}", percent) for code in words.index[words >= words.sum() / 100]}
    columns = {
        "Conversation": "conversation",
        "Speakers": ("speakers", number),
        "Turns": ("turns", number),
        f"Turns with {report.lead.name}": ("marked_turns", number),
        **shares,
    }
    note = f"The {ROWS} of {number(len(table))} with the most such turns; all are in conversations.csv."
    shown = Table.of("The conversations", rows, columns, note=note if len(table) > ROWS else "", most=ROWS)
    yield shown.linked(report.explorer(open=name) for name in rows["conversation"])


def _picture(report: Report, row: pd.Series) -> Figure:
    name, turns = row["conversation"], report.study.turns
    turns = turns[turns["conversation"] == name]
    if report.anonymiser:
        name = report.anonymiser.conversation(name)
        turns = turns.assign(speaker=turns["speaker"].astype(object).map(report.anonymiser.speaker))
    language, bar = None, "a turn with the feature"
    if report.about_language:
        language = report.lead.id if isinstance(report.lead, Language) else row["second_language"]
        bar = "the share of that speaker’s words in the language named"
    caption = (
        f"The conversation with the most turns that have {report.lead.name}. Its two main speakers are "
        f"above and below the line, and a bar is {bar}."
    )
    if len(turns) > 2 * BARS:
        caption += " Each bar covers several turns."
    title = f"Turn by turn in {shortened(name, 40)}"
    return report.figure("conversation", title, caption, plot_conversation, turns, language)
