"""For the first screen: an answer on each attribute that speakers were compared by."""

from collections.abc import Iterable, Iterator

import pandas as pd

from dialogcs.choice.reading import most_telling, read_choice, read_labels
from dialogcs.choice.tables import EVERYONE
from dialogcs.report.blocks import Answer, Block, Figure, Text
from dialogcs.report.plots.choice import plot_labels
from dialogcs.report.plots.speakers import plot_groups
from dialogcs.report.plots.usage import plot_people
from dialogcs.report.report import Report
from dialogcs.report.sections.choice import choice_figure
from dialogcs.social import reading as following
from dialogcs.social.findings import Claim
from dialogcs.usage.counts import MIN_WORDS
from dialogcs.usage.groups import PER_UNIT
from dialogcs.usage.reading import outcome_in_words, read_groups, without_mirror
from dialogcs.wording import listing, term

_DIFFERENCES = (Claim.DIFFER, Claim.SOME_DIFFER)


def comparisons(report: Report) -> Iterator[Block]:
    """An attribute is answered from ``labels``, or from ``usage`` and ``groups``, or else from ``choice``."""
    tables = [report.table(name, report.lead) for name in ("usage", "groups", "labels", "choice")]
    attributes = dict.fromkeys(name for table in tables for name in table["attribute"] if name != EVERYONE)
    if not attributes:
        return
    yield Text(f"Do speakers differ by {listing(map(term, attributes), 'or')}?", "question")
    yield report.whom()
    side = report.verdict(report.lead)["steady_side"]
    if "=" in str(side) and not report.study.settings.responder:
        yield Text(f"This pools a side that hardly varies ({side}) with the other. --responder picks one.", "caution")
    for place, attribute in enumerate(attributes, 1):
        use, follow, labels, choices = (table[table["attribute"] == attribute] for table in tables)
        use = without_mirror(use).dropna(subset="p_holm") if report.about_language else use[:0]
        follow = follow.dropna(subset="p_holm") if report.lead in report.tested else follow[:0]
        file, name = f"compared_{place}", term(attribute)
        if len(labels):
            yield _by_label(report, file, name, labels)
        elif len(use) or len(follow):
            yield _by_group(report, file, name, use, follow)
        else:
            yield _by_choice(report, file, name, choices)


def _answer(name: str, claim: str, rows: pd.DataFrame, said: Iterable[str], figure: Figure | None) -> Answer:
    """The ``claim`` is the headline only if one of the rows finds a difference."""
    if rows["finding"].isin(_DIFFERENCES).any():
        return Answer(Claim.DIFFER, claim, list(said), figure)
    outcome = "no difference is shown" if rows["p_holm"].count() else "these data allow no test"
    return Answer("no evidence", f"By {name}, {outcome}", list(said), figure)


def _by_group(report: Report, file: str, name: str, use: pd.DataFrame, follow: pd.DataFrame) -> Answer:
    """The headline is the clearest difference in use; or else one in following."""
    said = [following.read_groups(follow)] if len(follow) else []
    differing = use[use["finding"].isin(_DIFFERENCES)]
    if use.empty or (differing.empty and follow["finding"].isin(_DIFFERENCES).any()):
        caption = "How many times as strong the following is in one group as in another, with 95% intervals."
        figure = report.figure(file, f"Following, by {name}", caption, plot_groups, follow)
        return _answer(name, f"By {name}, speakers differ in how much they follow", follow, said, figure)
    row = differing.loc[differing["p"].idxmin()] if len(differing) else use.iloc[0]
    rows, outcome = use[use["outcome"] == row["outcome"]], outcome_in_words(row["outcome"])
    claim = f"By {name}, speakers differ in their {outcome}"
    if row["level"] == PER_UNIT:
        claim = f"Speakers’ {outcome} {'rises' if row['estimate'] > 0 else 'falls'} with {name}"
    return _answer(name, claim, rows, [read_groups(rows), *said], _people(report, file, rows))


def _by_label(report: Report, file: str, name: str, rows: pd.DataFrame) -> Answer:
    """A label of single utterances, such as the addressee."""
    figure = None
    if len(known := rows.dropna(subset="ci_low")):
        caption = "Each speaker against themselves, with 95% intervals."
        figure = report.figure(file, f"Utterances, by {name}", caption, plot_labels, known)
    return _answer(name, f"Speakers change their use of the languages with {name}", rows, read_labels(rows), figure)


def _by_choice(report: Report, file: str, name: str, rows: pd.DataFrame) -> Answer:
    if rows.empty:
        return _answer(name, "", rows, ["The tables below say why."], None)
    rows, claim = most_telling(rows), f"By {name}, speakers differ in keeping to the prompt’s language"
    return _answer(name, claim, rows, read_choice(rows), choice_figure(report, file, name, rows))


def _people(report: Report, file: str, rows: pd.DataFrame) -> Figure | None:
    attribute, outcome, is_number = rows["attribute"].iloc[0], rows["outcome"].iloc[0], PER_UNIT in set(rows["level"])
    speakers = report.study.results["usage"].extras["speakers"].dropna(subset=[attribute, outcome])
    speakers = speakers[speakers["language_words"] >= MIN_WORDS]
    values = report.levels(attribute, speakers[attribute])
    if is_number and (values := pd.to_numeric(values, errors="coerce")).isna().any():
        return None  # An anonymous page withholds these numbers.
    means = None
    if not is_number:
        means = pd.Series([rows["reference_mean"].iloc[0], *rows["mean"]], [rows["reference"].iloc[0], *rows["level"]])
    caption = "A dot is one speaker in one conversation." + ("" if is_number else " A bar is the mean of the people.")
    title = f"The {outcome_in_words(outcome)}, by {term(attribute)}"
    return report.figure(file, title, caption, plot_people, speakers[outcome], values.rename(attribute), means)
