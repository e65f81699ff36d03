"""``measure_development`` and its result."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from corpora_adapters import Transcripts
from corpora_adapters.interface import language_name
from dialogcs.accommodation.verdict import Finding
from dialogcs.development.people import describe_speakers
from dialogcs.development.recordings import count_recordings
from dialogcs.development.tables import DEVELOPMENT, ENOUGH_UTTERANCES
from dialogcs.development.trends import find_dominance, find_trends
from dialogcs.mixing.rereading import count_tags, tagging_needed
from dialogcs.result import Result
from dialogcs.stats.randomisation import ALPHA
from dialogcs.turns.direction import Who
from dialogcs.wording import count, listing, number, p_equals

_MOST_NAMED = 10


@dataclass(frozen=True, repr=False, eq=False)
class DevelopmentResult(Result):
    """What ``measure_development`` finds: the figures of the ``recordings``, the ``tests`` and the ``dominance``."""

    recordings: pd.DataFrame
    tests: pd.DataFrame
    dominance: pd.DataFrame

    shown = ("person", "conversation", "age", "language", "share", "mixed_share", "utterances", "mlu", "diversity")
    figure = "plot_development"

    @property
    def summary(self) -> pd.DataFrame:
        return self.recordings

    @property
    def reading(self) -> str:
        return "\n\n".join(read_development(self.tests, self.dominance))

    def tables(self) -> dict[str, pd.DataFrame]:
        return {"development": self.recordings, "development_tests": self.tests, "dominance": self.dominance}


def measure_development(
    transcripts: Transcripts, *, responder: Who = None, leave_untagged: bool = False
) -> DevelopmentResult:
    """Each speaker's share, mixing, MLU and vocabulary in each recording and language, and their change with age.

    MLU is the mean number of words in the utterances that are intelligible and wholly in the language, less retraced
    words. The tests compare each person with themselves.

    Args:
        transcripts: With language tags, and ages or dates; or a ConvoKit corpus.
        responder: Whom to track, such as ``"role=learner"``. By default the target children; or else the children; or
            else everyone. Each needs three recordings, over three months or more.
        leave_untagged: In a partly tagged corpus, do not tag the rest in the corpus's own languages.

    Returns:
        The table ``development``, with everyone; the ``tests``; and the ``dominance`` by the MLU differential.

    Example:
        >>> from corpora_adapters import read
        >>> recordings = measure_development(read("examples/mia.csv")).summary
        >>> recordings.query("tracked and language == 'spa'")["mlu"].round(1).tolist()
        [1.0, 1.5, 2.0, 3.0, 3.5]
    """
    transcripts = Transcripts.of(transcripts)
    if not leave_untagged and (tag := tagging_needed([count_tags(transcripts)])):
        transcripts = tag(transcripts)
    table = count_recordings(transcripts)
    rows = transcripts.utterances.iloc[table["row"]]
    table = table.join(describe_speakers(rows, transcripts.speakers, transcripts.conversations, responder))

    sums = table[["words", "language_words", "mixed_utterances", "all_utterances"]]
    given = sums.mul(table["is_input"], axis=0)
    heard = given.groupby([table["conversation"], table["language"]]).transform("sum") - given
    for prefix, counts in (("", sums), ("input_", heard)):
        table[f"{prefix}share"] = counts["words"] / counts["language_words"]
        table[f"{prefix}mixed_share"] = counts["mixed_utterances"] / counts["all_utterances"]
    table = DEVELOPMENT.arranged(table)
    return DevelopmentResult(table, find_trends(table), find_dominance(table))


def outcome_name(outcome: str, language: object = None) -> str:
    """``English MLU``, or ``the share of mixed utterances``."""
    names = {"share": "the share of {}", "mlu": "{} MLU", "diversity": "the diversity of {} words"}
    return names[outcome].format(language_name(str(language))) if outcome in names else "the share of mixed utterances"


def read_development(tests: pd.DataFrame, dominance: pd.DataFrame) -> Iterator[str]:
    """A paragraph on the tests, and one on dominance."""
    yield " ".join(_read_tests(tests))
    if 0 < len(dominance) <= _MOST_NAMED:
        for (language, other), rows in dominance.groupby(["language", "other"]):
            gaps = listing(f"{number(row.differential, 2)} for {row.person}" for row in rows.itertuples())
            said = f"The MLU differential, {language_name(language)} less {language_name(other)}, is {gaps}."
            if rows["at_same_ages"].notna().any():
                said += f" At the same ages it is {listing(number(gap, 2) for gap in rows['at_same_ages'])}."
            yield f"{said} It is given for those who have a recording with {ENOUGH_UTTERANCES} utterances in each."


def _read_tests(tests: pd.DataFrame) -> Iterator[str]:
    tested = tests.dropna(subset="p")
    if tested.empty:
        yield "Change with age cannot be tested: too few recordings of the same people have an age or a date."
        return
    people, recordings = count(tested["people"].max(), "person", "people"), number(tested["recordings"].max())
    yield f"Each person is compared with themselves ({people}, {recordings} recordings)."
    unclear = tested[(tested["term"] == "years") & (tested["p"] >= ALPHA)]
    yield from (_slope(row, len(tested)) for _, row in tested.drop(unclear.index).iterrows())
    untested = tests[(tests["term"] == "years") & tests["p"].isna()]
    for rows, opening in ((unclear, "No clear change over time is found in"), (untested, "The data allow no test of")):
        if len(rows):
            yield f"{opening} {listing(map(outcome_name, rows['outcome'], rows['language']), 'or')}."
    if (untested["outcome"] == "mlu").any():
        yield f"A recording counts for MLU only with {ENOUGH_UTTERANCES} utterances in the language."
    if (tested["clusters"] != "people").any():
        yield "This speaks for these people only."


def _slope(row: pd.Series, tests: int) -> str:
    scale, unit = (1, "words a year") if row["outcome"] == "mlu" else (100, "points a year")
    if row["term"] != "years":
        scale, unit = 1, "points for each point of the input’s share in the same recording"
    size, low, high = (number(scale * row[column], 2) for column in ("estimate", "ci_low", "ci_high"))
    test = "is significant" if row["finding"] == Finding.ASSOCIATION else "is not significant"
    return (
        f"The slope of {outcome_name(row['outcome'], row['language'])} is {size} {unit} (95% interval {low} to "
        f"{high}), which {test} as one of {count(tests, 'test')} ({p_equals(row['p_holm'])})."
    )
