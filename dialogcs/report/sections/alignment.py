"""Whether answers take up their prompts' words, syntax and length."""

from collections.abc import Iterator

from dialogcs.alignment.reading import FEATURES, read_alignment
from dialogcs.report.blocks import Block, Columns, Folded, Table, Text
from dialogcs.report.report import Report
from dialogcs.report.sections.columns import TESTED, bounds, decimals, was_run
from dialogcs.social.reading import read_convergence
from dialogcs.study import Study

TITLE = "Taking up each other’s words"


def blocks(report: Report) -> Iterator[Block]:
    summary, dynamics = report.table("alignment"), report.table("alignment_dynamics")
    if summary["estimate"].isna().all():
        return
    yield Text(
        "Does an answer take up the wording or the length of the turn that it answers? To tell, it is also compared "
        "with the same partner’s other turns of like language and length."
    )
    yield report.whom()
    yield Text(" ".join(read_alignment(summary)))
    for feature in report.study.settings.align:
        if said := " ".join(read_convergence(dynamics[dynamics["aligned"] == feature], f"values of {feature}")):
            yield Text(said)
    columns: Columns = {"Likeness in": "aligned", "Baseline": "baseline"}
    columns |= {name.capitalize(): (name, decimals(3)) for name in ("observed", "expected", "estimate")}
    columns |= {"95% interval": bounds(decimals(3)), **TESTED}
    note = (
        "The likeness of words and syntax runs from 0 to 1. That of a number is minus the gap between the two turns: "
        "for length, −2 means that one is about four times as long. The finding rests on the matched baseline. Local "
        "uses nearby turns only. Surrogate uses strangers’ turns, and so takes a shared language for alignment."
    )
    rows = summary.assign(aligned=summary["aligned"].replace(FEATURES)).dropna(subset="observed")
    yield Folded("In detail", [Table.of("Alignment", rows, columns, note=note, tests="whether the estimate is 0")])


def method(study: Study) -> Iterator[str]:
    if was_run(study, "alignment"):
        yield (
            "Alignment was the similarity of adjacent turns (for words and syntax, the cosines of Duran et al., 2019), "
            "less the answer’s similarity to other turns of the same partner that were matched on language and length."
        )
