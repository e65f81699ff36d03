"""The verdict in words that can be quoted. This is the one place where findings become sentences."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from corpora_adapters.interface import language_name
from dialogcs.accommodation.masks import EDGE
from dialogcs.accommodation.sides import ONE_SPEAKER
from dialogcs.accommodation.verdict import FEW_TRIGGERS, RIVALS, Finding, Status
from dialogcs.stats.independence import MIN_CLUSTERS, Level
from dialogcs.stats.randomisation import ALPHA
from dialogcs.turns.features import MAIN, MOST_WORDS, OVERALL
from dialogcs.wording import count, number, p_equals, percent, points

HEADLINES = {
    Finding.ACCOMMODATION: "speakers accommodate",
    Finding.REPETITION: "speakers repeat each other's words",
    Finding.ASSOCIATION: "partners use it in the same stretches, but a response is not shown",
    Finding.DIVERGENCE: "speakers diverge",
    Finding.NO_EVIDENCE: "no clear evidence of accommodation",
    Finding.TOO_FEW_DATA: "the data are too few to tell",
    Finding.CANNOT_TELL: "these conversations cannot tell",
}
# While topics as short as the corpus's own could be the cause, the headline says only what was observed.
_OBSERVED = "answers tend to match the turn before them"
_APART = "answers tend to differ from the turn before them, but a response is not shown"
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
    return {OVERALL: "Overall", MAIN: "Main language"}.get(row["language"]) or language_name(row["language"])


def sentences(row: pd.Series) -> list[str]:
    """The headline of a row of a verdict, and then what stands behind it."""
    finding = Finding(row["finding"])
    headline = _headline(row, finding) + "."
    if finding == Finding.CANNOT_TELL:
        return [headline, *_why_not(row)]
    if finding == Finding.TOO_FEW_DATA:
        return [*_too_few(row, headline), *_what_is_counted(row)]
    found = [*_effect(row), *_what_is_counted(row), *_meaning(row, finding), *_scope(row, finding)]
    return [headline, *found, *asides(row)]


def asides(row: pd.Series) -> list[str]:
    """The last of the ``sentences``, which are for a referee: the E-value, and what simpler methods say."""
    finding = Finding(row["finding"])
    if finding in (Finding.CANNOT_TELL, Finding.TOO_FEW_DATA):
        return []
    hidden = _hidden_cause(row) if finding in (Finding.ACCOMMODATION, Finding.DIVERGENCE) else []
    return [*hidden, *_beside_the_paper(row, finding), *_beside_the_usual_model(row)]


def _headline(row: pd.Series, finding: Finding) -> str:
    headline = HEADLINES[finding].replace(" it ", f" {_thing(row)} ")
    if finding == Finding.ACCOMMODATION and row["topics"] != Status.RULED_OUT:
        headline = _OBSERVED
    if finding == Finding.ASSOCIATION and row["estimate"] < 0:
        headline = _APART
    if row["drift"] == Status.NO_EFFECT or finding == Finding.CANNOT_TELL or row["clusters"] == Level.CIRCLES:
        return headline
    return f"in {_recordings(row['conversations'])}, {headline}"


def _recordings(conversations: float) -> str:
    return "this recording" if conversations == 1 else "these recordings"


def speaks_for(clusters: str | None, conversations: float = 2) -> list[str]:
    """A sentence on whom a test speaks for, unless that is people like these in general."""
    if clusters == Level.CIRCLES:
        return []
    if pd.isna(clusters):
        return [f"With fewer than {MIN_CLUSTERS} conversations, this speaks for {_recordings(conversations)} only."]
    return ["The same people recur in the conversations, so this speaks for these speakers only."]


def _thing(row: pd.Series) -> str:
    if "language" not in row:
        return "the feature"
    is_second = row["language"] in (OVERALL, MAIN)
    return "the conversation's second language" if is_second else language_name(row["language"])


def _with(row: pd.Series, thing: str | None = None) -> str:
    """With Spanish; or mainly in it."""
    return f"{'mainly in' if row.get('language') == MAIN else 'with'} {thing or _thing(row)}"


def _interval(row: pd.Series, test: str = "") -> str:
    return f"95% interval {points(row[f'{test}ci_low'])} to {points(row[f'{test}ci_high'])}"


def _p(row: pd.Series, test: str = "") -> str:
    corrected = p_equals(row[f"{test}p_holm"])
    return corrected if corrected == p_equals(row[f"{test}p"]) else f"{corrected}, corrected for several tests"


def _sample(row: pd.Series, thing: str | None = None) -> str:
    return f"{count(row['informative'], 'turn')} {_with(row, thing)}, in {count(row['conversations'], 'conversation')}"


def _effect(row: pd.Series) -> list[str]:
    size, is_more = f"{number(abs(100 * row['estimate']), 1)} points", row["estimate"] >= 0
    answers, do_so = ("answers", "are mainly in it") if row.get("language") == MAIN else ("full answers", "have it")
    rate, caution = f"{percent(row['observed'])} of {answers} {do_so} too: {size} {'more' if is_more else 'fewer'}", []
    if pd.isna(row["expected"]):  # Taking the one from the other would give no possible rate.
        rate = f"the share of {answers} that {do_so} is {size} {'higher' if is_more else 'lower'}"
        caution = ["That size is partly extrapolated and may be too large, as the turns differ in position or length."]
    is_few = min(row["in_kind"], row["informative"] - row["in_kind"]) < FEW_TRIGGERS
    few = f"; {number(row['in_kind'])} of them were answered in kind" if is_few else ""
    return [
        f"After a turn {_with(row)}, {rate} than after a comparable turn without ({_interval(row)}; {_p(row)}).",
        *caution,
        f"The test rests on {_sample(row, 'it')}{few}.",
    ]


def _meaning(row: pd.Series, finding: Finding) -> list[str]:
    beyond = "It holds from one turn to the next, and is not just a slow drift"
    untested = [] if row["has_words"] or "language" not in row else ["Repeated words could not be tested."]
    if finding == Finding.ACCOMMODATION:
        beyond += ", nor just repeating the partner's words" if row["has_words"] else ""
        return [f"{beyond}.", _topics(row), *untested]
    if finding == Finding.DIVERGENCE:
        kinds = "Kinds of turn that alternate, such as question and answer, would look the same (`within=`)."
        return [f"{beyond}.", *([kinds] if pd.isna(row["within"]) else []), *untested]
    if finding == Finding.REPETITION:
        return [
            "Once words repeated from the turn before are not counted, no response from turn to turn is shown.",
            "It is not ruled out either, since a real response can reuse those words.",
        ]
    if finding == Finding.ASSOCIATION and row["drift"] != Status.RULED_OUT:
        return ["Among neighbouring turns it is not confirmed, so it may be a slow drift, such as a change of topic."]
    if finding == Finding.ASSOCIATION and row["repeats"] != Status.RULED_OUT:
        return ["It is not confirmed once repeated words are left aside, so speakers may only avoid those."]
    if finding == Finding.ASSOCIATION:
        return [
            "The effect lies in the words next to the change of speaker. Words given to the wrong speaker would look "
            "the same, so check those in the transcripts."
        ]
    return ["Taken alone the test would be significant, but not as one of several."] if row["p"] < ALPHA else []


def _topics(row: pd.Series) -> str:
    length = count(np.round(row["topic_length"]), "turn")
    own = f"Turns here go on sharing content words for about {length}"
    if row["topics"] == Status.RULED_OUT:
        return f"{own}, and the effect fades too fast for topics that long to explain all of it."
    if pd.isna(row["topic_length"]):
        return "A topic that both share for a few turns would look the same, and cannot be told from a response."
    return f"{own}. A topic that long could give the same pattern, and cannot be told from a response."


def _hidden_cause(row: pd.Series) -> list[str]:
    if pd.isna(row["e_value"]):
        return []
    return [
        "To explain the whole effect, something unmeasured would have to change the chances of both turns by a factor "
        f"of {number(row['e_value'], 1)} (the E-value)."
    ]


def _what_is_counted(row: pd.Series) -> list[str]:
    said = []
    if row.get("language") in (OVERALL, MAIN) and pd.notna(row["marked_language"]):
        said.append(f"Here the second language is {language_name(row['marked_language'])}.")
    if chosen := [f"the {part} has {row[part]}" for part in ("responder", "prompter") if pd.notna(row[part])]:
        said.append(f"Only answers where {' and '.join(chosen)} are counted.")
    if pd.notna(row["within"]) and row["triggers"]:
        said.append(f"Only answers with the same {row['within']} are compared.")
    if row["uncoded_share"] > 0:
        said.append(f"{percent(row['uncoded_share'])} of the answers have no value there, and count as one kind.")
    return said


def _scope(row: pd.Series, finding: Finding) -> list[str]:
    """Whom the result is about."""
    said = []
    if row["leading_share"] >= _NEARLY_ALL:
        said.append(
            f"The answers of {_side(row['leading_side'])} give {percent(row['leading_share'], 0)} of the evidence, so "
            "the result is mostly about them. Choose a side with `responder=`."
        )
    if row["group_share"] > 0.5 and row["topics"] != Status.NO_EFFECT and pd.isna(row["within"]):
        said.append("Most of the talk is among three or more, so a shared addressee could explain it (`within=`).")
    if pd.isna(row["general_p"]) or finding == Finding.NO_EVIDENCE:
        return said + speaks_for(row["clusters"], row["conversations"])
    holds = row["general_p"] < ALPHA and row["general_estimate"] * row["estimate"] > 0
    return [
        *said,
        f"These people form only {number(row['circles'])} separate pairs or groups. With each counted once, "
        f"the effect is {points(row['general_estimate'])} points "
        f"({_interval(row, 'general_')}; {p_equals(row['general_p'])}), so it "
        f"{'does extend' if holds else 'is not shown to extend'} to other people like them.",
    ]


def _side(name: str) -> str:
    return name if name == ONE_SPEAKER else f"the speakers with {name}"


def _why_not(row: pd.Series) -> list[str]:
    if pd.notna(row["turn_lengths"]):
        why = "are so short that most of them do not count"
        if row["turn_lengths"] == "long":
            why = f"have over {MOST_WORDS} words on average, so one word of a language may be only a name or a term"
        return [f"Many speakers' turns {why}.", "The verdict on a turn's main language suits them."]
    who = _side(row["steady_side"]) if pd.notna(row["steady_side"]) else "one side"
    if pd.notna(row["within"]):
        return [
            f"Among answers with the same {row['within']}, nearly all the full turns of {who} have {_thing(row)}, or "
            "nearly none. So next to no choice is left that could be a response."
        ]
    return [
        f"Within a conversation, nearly all the full turns of {who} have {_thing(row)}, or nearly none, as with a "
        "scripted partner. So they make next to no change of language that could be followed, or be a response.",
        "What is left is to compare whole conversations, such as by condition (`compare=`).",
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
        f"Bawa et al.'s simpler, analytic baseline disagrees: it {said} ({points(row['analytic_estimate'])} points, "
        f"{p_equals(row['analytic_p'])}). It {why}, so the result above is the one to report."
    ]


def _beside_the_usual_model(row: pd.Series) -> list[str]:
    """The plain logistic model, for readers who know only that."""
    if pd.isna(row["logistic_odds_ratio"]):
        return []
    ratio, low, high = (number(row[f"logistic_{name}"], 2) for name in ("odds_ratio", "ci_low", "ci_high"))
    return [
        f"For comparison, a plain logistic model gives an odds ratio of {ratio} (95% interval {low} to {high}). "
        "That model allows for no rival explanation, so it is no test of a response."
    ]


def rivals_in_words(row: pd.Series) -> pd.DataFrame:
    """For a row of a verdict, each ``rival`` explanation, its ``status`` and the ``words``; none without an effect."""
    rows = []
    if row["drift"] != Status.NO_EFFECT:
        rows = [(name, row[rival], _what_is_left(row, rival, where)) for rival, (name, where) in _RIVALS.items()]
    if row["topics"] != Status.NO_EFFECT:
        longer = f" It would have to be under {row['topics_ruled_out']:.0f} turns long to explain all of the effect."
        is_said = row["topics"] == Status.RULED_OUT or pd.isna(row["topics_ruled_out"])
        rows.insert(2, ("Shared topics", row["topics"], _topics(row) + ("" if is_said else longer)))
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
    if rival == "drift" and row["local_p_holm"] < ALPHA and row["local_estimate"] * row["estimate"] > 0:
        left += " A drift could leave that much."
    if row[rival] == Status.ACCOUNTS_FOR:
        return f"{left} It can account for about {percent(row[f'{rival}_share'], 0)} of the effect."
    return f"{left} It is neither ruled out nor shown to matter."
