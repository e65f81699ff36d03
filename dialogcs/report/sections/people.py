"""A table in which any speaker can be looked up, by the id or the name that the explorer shows."""

from collections.abc import Iterator

from dialogcs.accommodation.verdict import Finding
from dialogcs.report.blocks import Block, Folded, Table
from dialogcs.report.plots.intervals import by_finding
from dialogcs.report.plots.speakers import next_turn
from dialogcs.report.report import Report
from dialogcs.report.sections.columns import ONE_PERSON, ONE_PERSON_TESTS
from dialogcs.wording import number, percent

TITLE = "Look up a speaker"

ROWS = 5000


def blocks(report: Report) -> Iterator[Block]:
    study, lead = report.study, report.lead
    rows = study.data.speakers.reindex(columns=["speaker", "name", "person"]).set_index("speaker")
    rows["person"] = rows["person"].fillna(rows.index.to_series())
    rows["turns"] = study.turns["speaker"].value_counts().reindex(rows.index, fill_value=0)
    if "mixing_speakers" in study.tables:
        rows["mixed_share"] = study.tables["mixing_speakers"].set_index("speaker")["mixed_share"]
    rows = rows.reset_index().nlargest(ROWS, "turns").sort_index()
    if report.anonymiser:
        rows = rows.assign(**rows[["speaker", "person"]].map(report.anonymiser.speaker), name=None)
    if lead in report.tested and len(tested := report.table("speakers", lead)):
        found = by_finding(next_turn(tested)).set_index("speaker")  # That table's speakers are people.
        rows = rows.join(found[["finding", "informative", "estimate", "ci_low", "ci_high", "q"]], on="person")
        rows["finding"] = rows["finding"].fillna(Finding.TOO_FEW_DATA.value)
    for other_name in ("name", "person"):
        rows[other_name] = rows[other_name].where(rows[other_name] != rows["speaker"])
    columns = {"Speaker": "speaker", "Name": "name", "Person": "person", "Turns": ("turns", number)}
    columns |= {"Mixed utterances": ("mixed_share", percent), **(ONE_PERSON if "finding" in rows else {})}
    note = f"The {number(ROWS)} with the most turns. " if len(study.data.speakers) > ROWS else ""
    if "finding" in rows:
        note += f"The finding is about their own answers to {lead.name}."
        note += " Speakers who are one person share a finding, from all their talk." if rows["person"].count() else ""
    table = Table.of("The speakers", rows, columns, note=note, tests=ONE_PERSON_TESTS, most=ROWS)
    has_episodes = rows.reindex(columns=["informative"])["informative"] > 0
    links = [
        report.episodes(lead, speaker=one) if tested else report.explorer(view="utterances", speaker=one)
        for one, tested in zip(rows["speaker"], has_episodes, strict=True)
    ]
    title = "Every speaker, with a link to their talk" if links[0] else "Every speaker"
    yield Folded(title, [report.whom(chosen="finding" in rows), table.linked(links)])
