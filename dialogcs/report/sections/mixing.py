"""Mixing indices, types of switch and the matrix language."""

from collections.abc import Iterator

import pandas as pd

from corpora_adapters.interface import language_name
from dialogcs.advice import as_flags
from dialogcs.mixing import Topic
from dialogcs.mixing.reading import kinds_in_words, level_in_words
from dialogcs.report.blocks import Block, Figure, Folded, Link, Table, Text
from dialogcs.report.plots import plot_matrix_language, plot_mixing, plot_spans, plot_switch_types
from dialogcs.report.plots.mixing import MIXING_DOTS
from dialogcs.report.report import Report
from dialogcs.study import Study
from dialogcs.wording import count, listing, number, percent

TITLE = "How mixed"

_INDICES = {
    "cmi": ("CMI", 1, "The percentage of an utterance’s words outside its main language, averaged over utterances."),
    "cmi_mixed": ("CMI, mixed", 1, "The same, over mixed utterances only."),
    "cc": ("Cc", 1, "Overall mixing, from CMI, switches and mixed utterances, after Gambäck and Das."),
    "m_index": ("M-index", 3, "How evenly the languages are used: 0 for one alone, 1 for equal shares."),
    "i_index": ("I-index", 3, "The chance that a word is in another language than the one before."),
    "burstiness": ("Burstiness", 3, "−1 if switches come at regular intervals, towards 1 if they come in bursts."),
    "memory": ("Memory", 3, "Above 0, a long span in one language tends to be followed by a long one."),
    "span_mean": ("Mean span", 1, "Words in a row in one language."),
}
_LONE_WORDS = 10


def blocks(report: Report) -> Iterator[Block]:
    corpus = report.table("mixing")
    if corpus.empty or not corpus["language_words"].iloc[0]:
        return
    row = corpus.iloc[0]
    yield report.whom(chosen=False)
    yield Text(
        f"{level_in_words(row)}{_by_role(report)} A mixed utterance has more than one language. This section covers "
        "all that was read, even sounds such as “mm” and conversations with one speaker."
    )
    if row["switches"]:
        yield Text(f"{kinds_in_words(report.table('switch_types'))} The kinds are told by rule, so check a sample.")
        yield Link("Read the switches", report.explorer(view="switches"))
    yield Folded("Indices, types of switch and the matrix language", list(_detail(report, row)))


def _by_role(report: Report) -> str:
    """The share for each role, since the whole may pool bots with people, or children with adults."""
    speakers = report.study.tables["mixing_speakers"]
    roles = report.levels("role", speakers.reindex(columns=["role"])["role"])
    sums = speakers[["mixed_utterances", "utterances"]].groupby(roles).sum().nlargest(4, "utterances")
    shares = [f"{percent(mixed / size)} for {role}" for role, mixed, size in sums.itertuples() if size]
    return f" By role, that is {listing(shares)}." if len(shares) > 1 else ""


def _notes(report: Report, topics: list[Topic]) -> Iterator[Block]:
    notes = report.study.results["mixing"].extras["notes"]
    yield from (Text(as_flags(note.text).replace("C_c", "Cc"), "aside") for note in notes if note.topic in topics)


def _detail(report: Report, row: pd.Series) -> Iterator[Block]:
    rows = [(name, number(row[column], digits), meaning) for column, (name, digits, meaning) in _INDICES.items()]
    table = pd.DataFrame(rows, columns=["name", "value", "meaning"])
    yield Table.of("Mixing indices", table, {"Index": "name", "Value": ("value", str), "What it measures": "meaning"})
    yield from _notes(report, [Topic.AMBIGUOUS])
    if row["switches"]:
        yield from _figures(report)
        yield from _notes(report, [Topic.NO_MIXED_SENTENCE])
    yield from _finite_verbs(report.table("matrix_verbs"))
    if not report.anonymiser:
        yield from _lone_words(report.study.quoted.get("lone_words", pd.DataFrame()))


def method(study: Study) -> Iterator[str]:
    tables = study.tables
    if "mixing" not in tables or not tables["mixing"]["language_words"].any():
        return
    yield (
        "Mixing was measured over all the transcripts, vocalisations included, by the code-mixing indices of "
        "Gambäck and Das (2016), the M-index (Barnett et al., 2000), the I-index (Guzmán et al., 2017), and "
        "burstiness and memory (Goh & Barabási, 2008). Words of undetermined language were not counted as mixing."
    )
    if "switch_types" in tables and len(tables["switch_types"]):
        yield (
            "Switches were classed by their place, following Kanishcheva and Shvedova (n.d.), and those within "
            "sentences by rule as insertions, alternations or tags, after Muysken (2000)."
        )
    if "matrix_language" in tables and tables["matrix_language"]["sentences"].any():
        yield "The matrix language of mixed sentences follows Bullock et al. (2018)."


def _finite_verbs(table: pd.DataFrame) -> Iterator[Block]:
    if len(table) and (row := table.iloc[0])["with_verb"]:
        shares = row.filter(regex="^matrix_").sort_values(ascending=False)
        told = [f"{language_name(name.removeprefix('matrix_'))} in {percent(share)}" for name, share in shares.items()]
        yield Text(
            f"Of {count(row['clauses'], 'mixed clause')}, {number(row['with_verb'])} have a finite verb. "
            f"That verb, and so the matrix language, is {listing(told)}."
        )


def _lone_words(table: pd.DataFrame) -> Iterator[Block]:
    # A word that occurs once would be in the first ten only by the alphabet.
    if table.empty or (recurrent := table[table["times"] > 1]).empty:
        return
    rows = recurrent.head(_LONE_WORDS).assign(host=lambda rows: rows["host"].map(language_name))
    columns = {
        "Word": "word",
        "Inserted into": "host",
        "Times": ("times", number),
        "Speakers": ("speakers", number),
        "Spread": "spread",
    }
    note = (
        "A word is widespread if ten speakers use it or the host language’s word list has it. That is evidence on "
        "borrowing, not proof. The table lone_words has them all, with those that occur once."
    )
    yield Table.of("The lone words that most speakers insert", rows, columns, note=note)


def _figures(report: Report) -> Iterator[Figure]:
    conversations, matrix = report.table("mixing_conversations"), report.table("matrix_language")
    if (size := len(conversations.dropna(subset=["m_index", "i_index"]))) > 1:
        which = f"of the {number(MIXING_DOTS)} longest conversations" if size > MIXING_DOTS else "conversation"
        caption = (
            f"A dot for each {which}. To the right the languages are more balanced; higher up, switches more frequent."
        )
        yield report.figure("mixing", "Balance and switching", caption, plot_mixing, conversations)
    if len(spans := report.table("span_lengths")):
        caption = "A span is a run of words in one language. A curve that drops at once is mostly lone insertions."
        yield report.figure("spans", "How long each language is kept up", caption, plot_spans, spans)
    if len(types := report.table("switch_types")):
        caption = (
            "An insertion is a word or phrase in a clause of the other language. In an alternation, each language has "
            "its own clause or adjunct. A tag is a filler such as “you know”. Switches between speakers count too."
        )
        yield report.figure("switch_types", "Types of switch", caption, plot_switch_types, types)
    if len(matrix) and matrix["sentences"].iloc[0]:
        tagged = matrix["with_pos"].iloc[0]
        caption = (
            f"The matrix language frames a mixed sentence. Here it is the language of most words, in "
            f"{count(matrix['sentences'].iloc[0], 'sentence')} with words of two languages. "
        )
        if tagged:
            caption += f"It is also found from verbs and function words in the {number(tagged)} with parts of speech."
        else:
            caption += "Finding it from verbs or function words needs parts of speech, which this corpus lacks."
        yield report.figure("matrix_language", "The matrix language", caption, plot_matrix_language, matrix)
