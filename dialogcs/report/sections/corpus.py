"""What was read, what was left out, and where the tags come from."""

from collections.abc import Iterator
from pathlib import PurePath

import pandas as pd

from corpora_adapters.interface import language_name
from dialogcs.advice import as_flags
from dialogcs.report.blocks import Block, Folded, Table, Text
from dialogcs.report.report import Report, chosen_sides
from dialogcs.report.sections.conversations import conversations
from dialogcs.report.sections.methods import tags_in_words
from dialogcs.social.reading import some_names
from dialogcs.turns.features import MAIN
from dialogcs.wording import count, number, percent

TITLE = "The corpus"

_KINDS = {
    "ambiguous": "ambiguous between languages",
    "mixed": "mixed within the word",
    "name": "names",
    "untagged": "no language known",
}
_FILES = {
    "skipped file": "could not be read (--skip-bad-files)",
    "copy left out": "speech that is also in another file was read only from there",
}


def blocks(report: Report) -> Iterator[Block]:
    study, counts = report.study, report.study.counts
    files = f" from {count(len(study.inputs), 'file')}" if study.inputs else ""
    yield Text(
        f"{count(counts['utterances_read'], 'utterance')} by {count(counts['speakers_read'], 'speaker')} in "
        f"{count(counts['conversations_read'], 'conversation')} were read{files}. {tags_in_words(study, report.record)}"
    )
    yield from (Text(omission, "caution") for omission in study.omissions)
    notes = report.table("notes")
    if skipped := (notes["topic"] == "skipped file").sum():
        yield Text(f"{count(skipped, 'file')} could not be read. See what was left out, below.", "caution")
    yield _steps(report)
    yield Folded("The conversations", list(conversations(report)))
    yield Folded(
        "What was read, and what was left out", [_words(report.table("words")), *_exclusions(report), *_notes(notes)]
    )


def _steps(report: Report) -> Table:
    """What is left at each step from the corpus to the answer's test. Each row is the one above, less what goes."""
    study, lead, verdict = report.study, report.lead, report.verdict(report.lead)
    analysed, counts = study.marked_turns(lead), study.counts
    full = analysed[analysed["eligible"].astype(bool)] if "eligible" in analysed else analysed
    steps: list[tuple] = [("Read", counts["conversations_read"], None)]
    steps.append(("With speakers who take turns", counts["conversations"], counts["turns"]))
    studied = "the main language" if lead.id == MAIN else lead.name
    kept = {f"In conversations where {studied} can be studied": analysed, "Full turns": full}
    kept[f"Those with {lead.name}"] = full[full["marked"]]
    steps += [(step, turns["thread"].nunique(), len(turns)) for step, turns in kept.items()]
    sides = f", where {chosen_sides(verdict)}" if chosen_sides(verdict) else ""
    steps.append((f"Triggers: those that get a full answer{sides}", None, verdict["triggers"]))
    tested = verdict["conversations"] if len(study.conversations) == counts["conversations"] else None
    steps.append(("Tested: those that have a comparable turn", tested, verdict["informative"]))
    rows = pd.DataFrame(steps, columns=["step", "conversations", "turns"])
    for unit in ("conversations", "turns"):
        rows[f"{unit}_out"] = -rows[unit].dropna().diff()
    columns = {"What is left": "step", "Conversations": ("conversations", number)}
    columns |= {"Conversations left out": ("conversations_out", number), "Turns": ("turns", number)}
    return Table.of("From the corpus to the test", rows, columns | {"Turns left out": ("turns_out", number)})


def _words(words: pd.DataFrame) -> Table:
    words = words[words["kind"] != "other"]
    names = [
        language_name(code) if kind == "word" else _KINDS.get(kind, kind)
        for kind, code in zip(words["kind"], words["language"], strict=True)
    ]
    sums = (
        words.assign(name=names, by_tagger=words["tokens"] * words["automatic"].astype(bool))
        .groupby("name", as_index=False)[["tokens", "by_tagger"]]
        .sum()
        .sort_values("tokens", ascending=False, kind="stable")
    )
    sums["share"] = sums["tokens"] / sums["tokens"].sum()
    sums["automatic"] = (sums["by_tagger"] / sums["tokens"]).where(sums["by_tagger"].any() & (sums["tokens"] > 0))
    columns = {"Words": ("tokens", number), "Share": ("share", percent), "Automatic": ("automatic", percent)}
    return Table.of("The words that were read", sums, {"Language": "name", **columns}, most=12)


def _exclusions(report: Report) -> Iterator[Block]:
    excluded, counts = report.table("excluded"), report.study.counts
    notes, rows = report.table("notes"), []
    for topic, why in _FILES.items():
        if len(files := notes.loc[notes["topic"] == topic, "source"]):
            names = files.map(lambda path: PurePath(path).name)
            rows.append({"why": why, "which": f"{count(len(files), 'file')}: {some_names(names, 3, 'notes.csv')}"})
    if excluded.empty and not rows:
        yield Text("No file, conversation or speaker was left out.")
        return
    for reason, alike in excluded.groupby("reason", sort=False):
        what = "speaker" if alike["speaker"].notna().any() else "conversation"
        part = f"{count(alike['utterances'].sum(), 'utterance')} in " if "chain" in reason else ""
        names = some_names(alike[what].drop_duplicates(), 3, "excluded.csv")
        rows.append({"why": reason, "which": f"{part}{count(len(alike), what)}: {names}"})
    note = ""
    if counts["openings_across_withheld"]:
        note = (
            f"Of {number(counts['openings'])} changes of speaker, {number(counts['openings_across_withheld'])} span "
            "an utterance that was not transcribed."
        )
    yield Table.of("What was left out", pd.DataFrame(rows), {"What": "which", "Why": "why"}, note=note)


def _notes(notes: pd.DataFrame) -> Iterator[Block]:
    if notes.empty:
        return
    first = notes.drop_duplicates("topic").set_index("topic")
    places = [
        PurePath(str(source)).name + (f", line {number(line)}" if line else "")
        for source, line in zip(first["source"], pd.to_numeric(first["line"]).fillna(0), strict=True)
    ]
    table = first.assign(times=notes.groupby("topic")["times"].sum(), place=places).reset_index()
    table["message"] = table.reindex(columns=["message"])["message"].map(as_flags, na_action="ignore")
    yield Table.of(
        f"What the reader skipped, repaired or did not understand ({number(notes['times'].sum())})",
        table,
        {"What": "topic", "Times": ("times", number), "First in": "place", "Note": "message"},
        note="All are listed in notes.csv.",
    )
