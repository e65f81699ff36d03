"""The verdict in words that can be quoted. This is the one place where findings become sentences."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from corpora_adapters.interface import language_name
from dialogcs.accommodation.masks import EDGE
from dialogcs.accommodation.sides import ONE_SPEAKER
from dialogcs.accommodation.verdict import RIVALS, Finding, Status
from dialogcs.stats.independence import MIN_CLUSTERS, Level
from dialogcs.stats.inference import Method
from dialogcs.stats.randomisation import ALPHA
from dialogcs.turns.features import OVERALL
from dialogcs.wording import count, number, p_equals, percent, points

__all__ = ["HEADLINES", "Reading", "in_words", "readings", "rivals_in_words", "sentences", "subject_name"]

HEADLINES = {
    Finding.ACCOMMODATION: "speakers accommodate",
    Finding.REPETITION: "speakers repeat each other's words",
    Finding.ASSOCIATION: "partners use it in the same stretches, but a response is not shown",
    Finding.DIVERGENCE: "speakers diverge",
    Finding.NO_EVIDENCE: "no clear evidence of accommodation",
    Finding.TOO_FEW_DATA: "the data are too few to tell",
    Finding.CANNOT_TELL: "these conversations cannot tell",
}
# A side that gives this share of the evidence is what the result is about.
_NEARLY_ALL = 0.8
_RIVALS = {
    "drift": ("Slow drift", "among neighbouring turns"),
    "repeats": ("Repeated words", "with the prompt's words not counted"),
    "wrong_speaker": ("Words given to the wrong speaker", f"without the {EDGE} words each side of a change of speaker"),
}


class Reading(NamedTuple):
    """A finding in words: "Spanish: speakers accommodate.", and the sentences behind that."""

    headline: str
    text: str


def readings(verdict: pd.DataFrame) -> list[Reading]:
    """One for each row of a verdict."""
    worded = [(subject_name(row), *sentences(row)) for _, row in verdict.iterrows()]
    return [Reading(f"{name}: {headline}", " ".join(rest)) for name, headline, *rest in worded]


def in_words(verdict: pd.DataFrame) -> list[str]:
    """A paragraph for each row of a verdict."""
    return [" ".join(reading).strip() for reading in readings(verdict)]


def subject_name(row: pd.Series) -> str:
    """Overall, Spanish, or The feature (its name)."""
    if "language" not in row:
        return "The feature" + ("" if row["feature"] == "the feature" else f" ({row['feature']})")
    return "Overall" if row["language"] == OVERALL else language_name(row["language"])


def sentences(row: pd.Series) -> list[str]:
    """The headline of a row of a verdict, and then what stands behind it."""
    finding = Finding(row["finding"])
    headline = HEADLINES[finding].replace(" it ", f" {_thing(row)} ") + "."
    if finding == Finding.CANNOT_TELL:
        return [headline, *_why_not(row)]
    if finding == Finding.TOO_FEW_DATA:
        return [*_too_few(row, headline), *_what_is_counted(row)]
    found = [*_effect(row), *_what_is_counted(row), *_meaning(row, finding), *_scope(row)]
    return [headline, *found, *_beside_the_paper(row, finding)]


def _thing(row: pd.Series) -> str:
    if "language" not in row:
        return "the feature"
    return "the conversation's second language" if row["language"] == OVERALL else language_name(row["language"])


def _interval(row: pd.Series, test: str = "") -> str:
    return f"95% interval {points(row[f'{test}ci_low'])} to {points(row[f'{test}ci_high'])}"


def _p(row: pd.Series, test: str = "") -> str:
    corrected = p_equals(row[f"{test}p_holm"])
    return corrected if corrected == p_equals(row[f"{test}p"]) else f"{corrected}, corrected for several languages"


def _sample(row: pd.Series) -> str:
    return f"{count(row['informative'], 'turn')} with {_thing(row)}, in {count(row['conversations'], 'conversation')}"


def _effect(row: pd.Series) -> list[str]:
    size = f"{number(abs(100 * row['estimate']), 1)} points {'more' if row['estimate'] >= 0 else 'fewer'}"
    return [
        f"After a turn with {_thing(row)}, {percent(row['observed'])} of full answers have it too: {size} than after "
        f"a comparable turn without ({_interval(row)}; {_p(row)}).",
        f"The test rests on {_sample(row).replace(_thing(row), 'it')}.",
    ]


def _meaning(row: pd.Series, finding: Finding) -> list[str]:
    if finding == Finding.ACCOMMODATION:
        beyond = " and beyond repeating the partner's words" if row["has_words"] else ""
        untested = [] if row["has_words"] or "language" not in row else ["Repeated words could not be tested."]
        return [f"It is taken up from one turn to the next, beyond slow drift{beyond}.", _topics(row), *untested]
    if finding == Finding.REPETITION:
        more = "A response beyond that is neither shown nor ruled out."
        if row["repeats"] == Status.ACCOUNTS_FOR and row["masked_local_ci_high"] > 0:
            most = number(100 * row["masked_local_ci_high"], 1)
            more = f"Beyond that, a response of more than {most} points is ruled out."
        elif row["repeats"] == Status.ACCOUNTS_FOR:
            more = "There is no sign of a response beyond that."
        return ["Once the prompt's own words are not counted, no response from turn to turn is shown.", more]
    if finding == Finding.ASSOCIATION and row["drift"] == Status.RULED_OUT:
        return [
            "The effect lies in the words next to the change of speaker. Words given to the wrong speaker would look "
            "the same, so check those in the transcripts."
        ]
    if finding == Finding.ASSOCIATION:
        return ["Among neighbouring turns it is not confirmed, so it may be a drift that both share, such as a topic."]
    if finding == Finding.NO_EVIDENCE and row["p"] < ALPHA:
        return ["Taken alone the test would be significant, but not as one of several."]
    return []


def _topics(row: pd.Series) -> str:
    if pd.isna(row["topics_ruled_out"]):
        return "A topic that both share for a few turns would look the same, and no length of topic is ruled out."
    return (
        f"Shared topics that last {row['topics_ruled_out']:.0f} turns or more cannot explain all of it; shorter ones "
        "would look the same."
    )


def _what_is_counted(row: pd.Series) -> list[str]:
    said = []
    if row.get("language") == OVERALL and pd.notna(row["marked_language"]):
        said.append(f"Here the second language is {language_name(row['marked_language'])}.")
    if chosen := [f"the {part} has {row[part]}" for part in ("responder", "prompter") if pd.notna(row[part])]:
        said.append(f"Only answers where {' and '.join(chosen)} are counted.")
    return said


def _scope(row: pd.Series) -> list[str]:
    """Whom the result is about."""
    said = []
    if row["leading_share"] >= _NEARLY_ALL:
        said.append(
            f"The answers of {_side(row['leading_side'])} give {percent(row['leading_share'], 0)} of the evidence, so "
            "the result is mostly about them. Choose a side with `responder=`."
        )
    if row["test"] == Method.SHIFTS:
        recordings = "this recording" if row["conversations"] == 1 else "these recordings"
        said.append(f"With fewer than {MIN_CLUSTERS} conversations, this speaks for {recordings} only.")
    elif row["clusters"] != Level.CIRCLES:
        said.append("The same people recur in the conversations, so this speaks for these speakers only.")
    return said


def _side(name: str) -> str:
    return name if name == ONE_SPEAKER else f"the speakers with {name}"


def _why_not(row: pd.Series) -> list[str]:
    who = _side(row["steady_side"]) if pd.notna(row["steady_side"]) else "one side"
    return [
        f"Within a conversation, nearly all the full turns of {who} have {_thing(row)}, or nearly none, as with a "
        "scripted partner. So they make next to no change of language that could be followed, or be a response.",
        "Conversations must be compared with each other instead, as the tables of proximity and usage do (`compare=`).",
    ]


def _too_few(row: pd.Series, headline: str) -> list[str]:
    if not row["triggers"]:
        return [f"there is nothing to test ({row['reason']})."]
    if pd.isna(row["p"]) or pd.isna(row["ci_low"]):
        return [f"{headline[:-1]} ({row['reason']})."]
    outcome = (
        "too few to rely on a p-value"
        if row["p"] < ALPHA
        else f"which leaves a {_interval(row).replace('interval', 'interval of')} points"
    )
    return [headline, f"Only {_sample(row)}, can be set against a comparable turn without, {outcome}."]


def _beside_the_paper(row: pd.Series, finding: Finding) -> list[str]:
    """A sentence, if the paper's baseline leads to another conclusion."""
    paper = np.sign(row["analytic_estimate"]) * (row["analytic_p"] < ALPHA)
    ours = 0 if finding == Finding.NO_EVIDENCE else np.sign(row["estimate"])
    if pd.isna(row["analytic_p"]) or paper == ours:
        return []
    said = {1: "finds accommodation", 0: "finds no clear effect", -1: "finds divergence"}[int(paper)]
    why = "treats turns as independent" if paper else "counts short answers too, and tests only across speakers"
    return [
        f"The paper's analytic baseline disagrees: it {said} ({points(row['analytic_estimate'])} points, "
        f"{p_equals(row['analytic_p'])}). It {why}, so the result above is the one to report."
    ]


def rivals_in_words(row: pd.Series) -> pd.DataFrame:
    """For a row of a verdict, each ``rival`` explanation, its ``status`` and the ``words``; none without an effect."""
    rows = []
    if row["drift"] != Status.NO_EFFECT:
        rows = [(name, row[rival], _what_is_left(row, rival, where)) for rival, (name, where) in _RIVALS.items()]
        topics = ("Shared topics", row["topics"], "A topic of any length could leave partners as alike as they are.")
        if row["topics"] == Status.RULED_OUT:
            name = f"Shared topics of {row['topics_ruled_out']:.0f} turns or more"
            why = "Three turns apart, partners are less alike than such topics would leave them (p < 0.05)."
            topics = (name, row["topics"], f"{why} Shorter topics cannot be told.")
        rows.insert(2, topics)
    return pd.DataFrame(rows, columns=["rival", "status", "words"])


def _what_is_left(row: pd.Series, rival: str, where: str) -> str:
    before, after = RIVALS[rival]
    if rival != "drift" and not row["has_words"]:
        return "This needs the words that mark each turn."
    if rival != "drift" and row["drift"] != Status.RULED_OUT:
        return "No effect among neighbouring turns is left to test."
    if pd.isna(row[f"{after}estimate"]):
        return f"Too little is left to test {where}."
    test = f" ({_interval(row, after)}; {_p(row, after)})" if pd.notna(row[f"{after}ci_low"]) else ""
    was, becomes = points(row[f"{before}estimate"]), points(row[f"{after}estimate"])
    left = f"{where.capitalize()}, {was} points become {becomes}{test}."
    if rival == "repeats":
        left = f"{where.capitalize()}, the {was} points among neighbouring turns become {becomes}{test}."
    if rival == "wrong_speaker":
        left = f"{where.capitalize()}, {becomes} points are left{test}. Dropping as many words elsewhere leaves {was}."
    if row[rival] == Status.RULED_OUT:
        return f"{left} It cannot be the whole explanation."
    if rival == "drift" and row["local_p_holm"] < ALPHA and row["local_estimate"] > 0:
        left += " A drift could leave that much."
    if row[rival] == Status.ACCOUNTS_FOR:
        return f"{left} It can account for about {percent(row[f'{rival}_share'], 0)} of the effect."
    return f"{left} It is neither ruled out nor shown to matter."
