"""How far the answer depends on the analyst's choices."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from dialogcs.report.blocks import Block, Folded, Table, Text
from dialogcs.report.plots.intervals import with_interval
from dialogcs.report.plots.sensitivity import CHOICES, estimated, plot_sensitivity
from dialogcs.report.plots.style import subject_names
from dialogcs.report.report import UNTOLD, Report
from dialogcs.report.sections.columns import IN_POINTS
from dialogcs.stats.independence import MIN_CLUSTERS
from dialogcs.study import Study
from dialogcs.study.sensitivity import AS_ANALYSED, EFFECTS, FEW_CONVERSATIONS
from dialogcs.wording import count, listing, number, p_value

TITLE = "The analyst’s choices"

_DAGGER = (
    f"† Fewer than {MIN_CLUSTERS} conversations can be compared, so the test is made within them: it speaks "
    "for those conversations only, and its p can be smaller than that of the test across more."
)


def _setting(row: Any) -> str:
    return f"{CHOICES[row.choice].lower()}: {row.setting}" if row.choice in CHOICES else row.setting


def _informative(rows: pd.DataFrame) -> pd.DataFrame:
    """The other settings that allow a finding. One that leaves the data as they were says nothing new."""
    tried = with_interval(rows)[1:].dropna(subset=["finding", "estimate"])
    return tried[~tried["finding"].isin(UNTOLD) & (~tried["same_data"] | tried["changed"])]


def fragility(rows: pd.DataFrame) -> str:
    """A warning, if a subject's finding changes under most of the other settings in its rows of ``sensitivity``."""
    changed = _informative(rows)["changed"]
    if 2 * changed.sum() <= len(changed):
        return ""
    return f"This finding changes under {changed.sum()} of {count(len(changed), 'other setting')}."


def robustness(rows: pd.DataFrame) -> str:
    """Sentences from one subject's rows of ``sensitivity``; none if there is nothing to compare."""
    tried = with_interval(rows)[1:].dropna(subset="finding")
    if tried["estimate"].isna().all() or (len(tried) < 2 and not tried["changed"].any()):
        return ""
    idle, others = tried["same_data"] & ~tried["changed"], _informative(rows)
    changed, lost = others["changed"].sum(), (~idle).sum() - len(others)
    those = f"the {count(len(others), 'other setting')} that changed the data"
    if others.empty:
        said = "No other setting shows how firm this is."
    elif changed:
        said = f"This depends on the analyst’s choices: the conclusion changes under {changed} of {those}."
        first = next(others[others["changed"]].itertuples())
        said += f" With “{_setting(first)}”, {'for one, ' if changed > 1 else ''}the finding is “{first.finding}”."
    elif rows["finding"].iloc[0] in EFFECTS:
        said = f"The finding is the same under {those}."
    else:
        said = f"No effect is established, either as analysed or under {those}."
    rest = []
    if idle.any():
        rest.append(f"{idle.sum()} compared the same turns")
    if lost:
        rest.append(f"{lost} left too little to test")
    return f"{said} Of the {len(tried)} tried, {listing(rest)}." if rest else said


def blocks(report: Report) -> Iterator[Block]:
    table = estimated(report.table("sensitivity"))
    table = table[table[report.study.key].isin([subject.id for subject in report.tested])]
    if (table["choice"] == AS_ANALYSED).all():
        return
    yield Text(
        "The test behind the answer was run again with one choice changed at a time. Report them all: a setting that "
        "is picked for its result makes p meaningless."
    )
    for subject in report.tested:
        if said := robustness(report.table("sensitivity", subject)):
            yield Text(f"{subject.title}. {said}" if report.tested != [report.lead] else said)
    yield Folded("The results under each setting", [report.whom(), *_detail(report, table)])


def _detail(report: Report, table: pd.DataFrame) -> Iterator[Block]:
    caption = (
        "The difference in the next turn, with 95% intervals. A mark is filled where the finding is accommodation or "
        "divergence. The dotted lines carry the study’s own estimates, whose settings are in the methods."
    )
    few = (table["test"] == FEW_CONVERSATIONS) & table["estimate"].notna()
    dagger = _DAGGER if few.any() else ""
    caption = f"{caption} {dagger}".strip()
    yield report.figure("sensitivity", "The answer under other settings", caption, plot_sensitivity, table)
    rows = table.assign(name=subject_names(table), what=list(map(_setting, table.itertuples())))
    rows["what"] += few.map({True: " †", False: ""})
    rows["data"] = rows["same_data"].map({True: "the same", False: "changed"}).where(rows["choice"] != AS_ANALYSED)
    rows = rows.iloc[pd.factorize(rows["name"])[0].argsort(kind="stable")]
    columns = {
        **({"Language": "name"} if report.about_language else {}),
        "Setting": "what",
        "Data": "data",
        "Finding": "finding",
        **IN_POINTS,
        "Corrected p": ("p_holm", p_value),
        "Triggers": ("informative", number),
        "Conversations": ("conversations", number),
    }
    tests = "whether the difference in points is 0"
    yield Table.of("The numbers under each setting", rows, columns, note=dagger, tests=tests, most=120)


def method(study: Study) -> Iterator[str]:
    told = study.verdict.loc[~study.verdict["finding"].isin(UNTOLD), study.key]
    rows = study.sensitivity.dropna(subset="estimate")
    tried = rows.loc[rows[study.key].isin(told), "choice"]
    if len(choices := tried[tried != AS_ANALYSED].replace(CHOICES).str.lower().unique()):
        yield f"As a sensitivity analysis, the test was repeated with one choice changed at a time: {listing(choices)}."
