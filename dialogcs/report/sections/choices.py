"""How far the answer depends on the analyst's choices."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from dialogcs.report.blocks import Block, Figures, Folded, Table, Text
from dialogcs.report.phrases import findings_explained
from dialogcs.report.plots.intervals import with_interval
from dialogcs.report.plots.sensitivity import estimated, plot_sensitivity, sensitivity_height
from dialogcs.report.plots.style import subject_names
from dialogcs.report.report import Report
from dialogcs.report.sections.columns import in_points
from dialogcs.stats.independence import MIN_CLUSTERS
from dialogcs.study.sensitivity import AS_ANALYSED, EFFECTS, FEW_CONVERSATIONS
from dialogcs.wording import count, listing, number, p_value, points

__all__ = ["TITLE", "blocks", "robustness"]

TITLE = "The analyst’s choices"

_PHRASES = {
    "threshold": "a marked language of {}",
    "minimum length": "a shortest turn of {}",
    "tau": "a share of the turn {}",
    "vocalisations": "vocalisations {}",
    "uncertain lone words": "uncertain lone words {}",
    "conversations": "conversations of {}",
}
_SPECIAL = {"default list": "the default list of vocalisations", "dyads only": "dyads only"}
_DAGGER = (
    f"† Fewer than {MIN_CLUSTERS} conversations can be compared, so the test is made within them: it speaks "
    "for those conversations only, and its p can be smaller than that of the test across more."
)


def _setting(row: Any) -> str:
    return _SPECIAL.get(row.setting) or _PHRASES.get(row.choice, "{}").format(row.setting)


def robustness(rows: pd.DataFrame) -> str:
    """Sentences from one subject's rows of ``sensitivity``; none if there is nothing to compare.

    A setting that leaves the data as they were is no evidence that the finding is firm.
    """
    tried = with_interval(rows)[1:].dropna(subset="finding")
    if tried["estimate"].isna().all() or (len(tried) < 2 and not tried["changed"].any()):
        return ""
    idle = tried["same_data"] & ~tried["changed"]
    others = tried[~idle].dropna(subset="estimate")
    changed, lost = others["changed"].sum(), (~idle).sum() - len(others)
    those = f"the {count(len(others), 'other setting')} that changed the data"
    if others.empty:
        said = "No other setting shows how firm this is."
    elif changed:
        said = f"This depends on the analyst’s choices: the conclusion changes under {changed} of {those}."
        first = next(others[others["changed"]].itertuples())
        said += f" With {_setting(first)}, {'for one, ' if changed > 1 else ''}the finding is “{first.finding}”."
    elif rows["finding"].iloc[0] in EFFECTS:
        said = f"The finding is the same under {those}."
    else:
        said = f"Nor is an effect established under {those}."
    rest = []
    if idle.any():
        rest.append(f"{idle.sum()} compared the same turns")
    if lost:
        rest.append(f"{lost} left too little to test")
    return f"{said} Of the {len(tried)} tried, {listing(rest)}." if rest else said


def _in_words(title: str, rows: pd.DataFrame) -> str:
    own, others = rows.iloc[0], rows[1:].dropna(subset="estimate")
    if others.empty:
        return f"{title}: no other setting gives an estimate."
    low, high = points(others["estimate"].min()), points(others["estimate"].max())
    spread = f"is {low}" if low == high else f"runs from {low} to {high}"
    sentences = [f"{title}: under other settings the estimate {spread} points."]
    changed = others[others["changed"]]
    outcomes = ("find " + changed["finding"]).where(changed["finding"].isin(EFFECTS), "not establish an effect")
    for outcome, alike in changed.groupby(outcomes, sort=False):
        sentences.append(f"The test would {outcome} with {listing(map(_setting, alike.itertuples()), 'or')}.")
    for row in others[others["choice"] == "vocalisations"].itertuples():
        if (moved := row.added + row.removed) and not pd.isna(own["estimate"]):
            before, after = points(own["estimate"]), points(row.estimate)
            change = f"stays at {after}" if before == after else f"goes from {before} to {after}"
            sentences.append(
                f"The list of vocalisations alone moves {count(moved, 'conversation')} across the line of markedness: "
                f"with {_setting(row)}, the estimate {change} points."
            )
    return " ".join(sentences)


def blocks(report: Report) -> Iterator[Block]:
    table = estimated(report.table("sensitivity"))
    table = table[table[report.study.key].isin([subject.id for subject in report.tested])]
    if (table["choice"] == AS_ANALYSED).all():
        return
    firmness = robustness(report.table("sensitivity", report.lead)) if report.lead in report.tested else ""
    yield Text(
        "The test behind the answer was run again with one choice changed at a time. That is no menu: a setting "
        f"picked for its result voids the test. {firmness}".strip()
    )
    yield Folded("The results under each setting", list(_detail(report, table)))


def _detail(report: Report, table: pd.DataFrame) -> Iterator[Block]:
    settings = report.study.settings
    for subject in report.tested:
        if len(rows := table[table[report.study.key] == subject.id]):
            yield Text(_in_words(subject.title, rows))
    used = ["dyads only" if settings.dyads_only else "conversations of any size"]
    if report.about_language:
        sounds = "such as mm and uh count for no language" if settings.vocalisations else "count as words"
        used = [
            f"a language is marked at up to {100 * settings.threshold:g}% of a conversation",
            f"the shortest marked turn has {count(settings.min_words, 'word')}",
            f"τ = {settings.taus[0]:g}",
            f"vocalisations {sounds}",
            *used,
        ]
    caption = (
        "Accommodation in the next turn, with 95% intervals. A filled mark is a significant difference; the table "
        "says which finding it leads to. The dotted lines carry the study’s own estimates. As analysed: "
        f"{'; '.join(used)}."
    )
    few = (table["test"] == FEW_CONVERSATIONS) & table["estimate"].notna()
    dagger = _DAGGER if few.any() else ""
    title, caption, height = "The answer under other settings", f"{caption} {dagger}".strip(), sensitivity_height(table)
    yield Figures([report.figure("sensitivity", title, caption, plot_sensitivity, table, height=height)])
    rows = table.assign(name=subject_names(table), what=list(map(_setting, table.itertuples())))
    rows["what"] += few.map({True: " †", False: ""})
    rows["data"] = rows["same_data"].map({True: "the same", False: "changed"}).where(rows["choice"] != AS_ANALYSED)
    rows = rows.iloc[pd.factorize(rows["name"])[0].argsort(kind="stable")]
    columns = {
        **({"Language": "name"} if report.about_language else {}),
        "Setting": "what",
        "Data": "data",
        "Finding": "finding",
        **in_points(),
        "Corrected p": ("p_holm", p_value),
        "Triggers": ("informative", number),
        "Conversations": ("conversations", number),
    }
    note = f"{findings_explained(rows['finding'].dropna())} {dagger}".strip()
    yield Table.of("The numbers under each setting", rows, columns, note=note, most=120)
