"""Whether answers are in the prompt's language, and how speakers change with a label."""

from collections.abc import Iterator

import pandas as pd

from corpora_adapters.interface import language_name
from dialogcs.choice.reading import most_telling, outcome_name, read_choice
from dialogcs.choice.tables import EVERYONE, MIXED
from dialogcs.report.blocks import Block, Columns, Figure, Folded, Table, Text
from dialogcs.report.plots.choice import plot_choice
from dialogcs.report.report import Report
from dialogcs.report.sections.columns import IN_POINTS, TESTED, bounds, was_run
from dialogcs.study import Study
from dialogcs.wording import number, percent

TITLE = "The language of the answer"

_GROUP = {"By": "attribute", "Group": "level"}
_TEST = {"Against": "reference", **TESTED}
_BEFORE = {"other": "another language", "same": "the prompt’s language", "none": "none yet"}
_TESTS = "whether the group differs from the one that it is set against"


def blocks(report: Report) -> Iterator[Block]:
    choices, labels, sequels = map(report.table, ("choice", "labels", "sequels"))
    if choices.empty and labels.empty:
        return
    yield report.whom()
    yield from map(Text, read_choice(choices))
    yield Text("The prompt is the turn that is answered. A turn’s main language has over half of its words.", "aside")
    for place, (name, rows) in enumerate(most_telling(choices).groupby("attribute", sort=False)):
        if name != EVERYONE and len(report.table("usage")):  # Otherwise the first screen has this figure.
            yield choice_figure(report, f"choice_{place}", str(name), rows)
    columns: Columns = {"Prompt": "prompt", "Responder’s last turn": "before", "Answers": ("openings", number)}
    columns |= {"Followed": ("followed", percent), "95% interval": bounds(percent)}
    named = choices.assign(prompt=choices["prompt_language"].map(language_name, na_action="ignore"))
    named["before"] = named["before"].map(_BEFORE)
    tables = [Table.of("Answers in the prompt’s language", named, _GROUP | columns | _TEST, tests=_TESTS, most=80)]

    if len(labels):
        named = labels.assign(outcome=labels["outcome"].map(outcome_name))
        columns = {"Utterances": "outcome", "Share": ("rate", percent), **IN_POINTS}
        title = "Each speaker against themselves"
        tables.append(Table.of(title, named, _GROUP | columns | _TEST, tests=_TESTS, most=80))
    if len(rows := sequels[(sequels["prompt"] == MIXED) | (sequels["prompt_label"] != "language")]):
        columns = {"Turn": "prompt", "By": "prompter", "Answered by": "responder", "With": "answer"}
        columns |= {"Answers": ("answers", number), "Share": ("share", percent), "95% interval": bounds(percent)}
        rows = rows.sort_values("openings", ascending=False, kind="stable")
        is_language = (rows["answer_label"] == "language") & ~rows["answer"].isin([MIXED, "none"])
        rows["answer"] = rows["answer"].mask(is_language, rows["answer"][is_language].map(language_name))
        tables.append(Table.of("What follows a mixed or coded turn", rows, columns))
    yield Folded("In detail", tables)


def choice_figure(report: Report, file: str, name: str, rows: pd.DataFrame) -> Figure:
    return report.figure(file, f"Answers in the prompt’s language, by {name}", "With 95% intervals.", plot_choice, rows)


def method(study: Study) -> Iterator[str]:
    if was_run(study, "choice") or was_run(study, "labels"):
        yield (
            "Rates of answering in the prompt’s main language, or of using a language with a label, were compared by "
            "least squares, within prompts or speakers where these had both levels, with sign flips of clusters and "
            "Holm’s (1979) correction."
        )
