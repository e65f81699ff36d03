"""Where switches fall, out of all the places where they could."""

from collections.abc import Iterator

from dialogcs.advice import as_flags
from dialogcs.mixing.reading import site_in_words
from dialogcs.mixing.sites import ANY
from dialogcs.report.blocks import Block, Folded, Table, Text
from dialogcs.report.plots.sites import plot_switch_sites
from dialogcs.report.report import Report
from dialogcs.report.sections.columns import bounds, in_ratios
from dialogcs.sites import SitesResult
from dialogcs.study import Study
from dialogcs.wording import number, p_value, percent

TITLE = "Where switches fall"


def blocks(report: Report) -> Iterator[Block]:
    found = SitesResult(*(report.table(f"switch_sites{part}") for part in ("", "_groups", "_model")))
    if (switched := found.sites[found.sites["switches"] > 0]).empty:
        return
    yield report.whom(chosen=False)
    yield from (Text(as_flags(paragraph)) for paragraph in found.reading.split("\n\n"))
    if (switched["pos"] != ANY).any():
        caption = "The sites with the most switches, with 95% intervals. In brackets, the number of such boundaries."
        yield report.figure("switch_sites", TITLE, caption, plot_switch_sites, switched)
    counts = {"Switches": ("switches", number), "Boundaries": ("boundaries", number)}
    columns = {"Site": site_in_words} | counts | {"Rate": ("rate", percent), "95% interval": bounds(percent)}
    tables: list[Block] = [Table.of("The sites with the most switches", switched.head(30), columns)]
    if len(found.effects):
        terms = {"Term": "term"} | in_ratios() | {"Corrected p": ("p_holm", p_value)}
        tables.append(Table.of("What makes a switch likelier", found.effects, terms, tests="whether the ratio is 1"))
    yield Folded("In detail", tables)


def method(study: Study) -> Iterator[str]:
    if (sites := study.tables.get("switch_sites")) is None or not sites["switches"].any():
        return
    yield (
        "Switches were counted out of all boundaries between two words of known language inside a sentence, less "
        "those across a marked repair or unclear speech, with clustered intervals after Korn and Graubard (1998)."
    )
    if sites["pos_automatic"].any():
        yield "Missing parts of speech were tagged by a conditional random field, trained on monolingual treebanks."
    if "switch_sites_model" in study.tables:
        yield "Switching was modelled by logistic regression, with an intercept for each speaker and direction."
