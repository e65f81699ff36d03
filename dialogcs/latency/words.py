"""Latency in words that can be quoted. They follow from the findings."""

import pandas as pd

from dialogcs.accommodation.verdict import Finding
from dialogcs.accommodation.words import speaks_for
from dialogcs.wording import number, p_equals

_MEANINGS = {
    Finding.ACCOMMODATION: "Answers in kind come sooner after a trigger.",
    Finding.DIVERGENCE: "Answers in kind come later after a trigger.",
    Finding.REPETITION: "That does not show a response: repeating the partner's words could explain it.",
    Finding.ASSOCIATION: "That does not show a response: a slow drift that partners share could explain it.",
}


def hazard_in_words(trigger: pd.Series) -> str:
    """The trigger's row of ``effects``."""
    if pd.isna(trigger["hazard_ratio"]):
        return f"No hazard ratio can be estimated: {str(trigger['reason']).rstrip('.')}."
    ratio, low, high = (number(trigger[name], 2) for name in ("hazard_ratio", "ci_low", "ci_high"))
    p = p_equals(trigger["p_holm"])
    corrected = "" if p == p_equals(trigger["p"]) else "corrected "
    said = f"The hazard ratio is {ratio} (95% interval {low} to {high}; {corrected}{p})."
    if trigger["finding"] not in _MEANINGS:
        return f"{said} That cannot be told from chance."
    return " ".join([said, _MEANINGS[trigger["finding"]], *speaks_for(trigger["clusters"], trigger["conversations"])])


def duration_in_words(row: pd.Series, verdict: str) -> str:
    """``persistence_in_words``, but only where the ``verdict`` finds that there is a pull."""
    if verdict != Finding.ACCOMMODATION:
        return ""
    return persistence_in_words(row) if row["lasts"] else "These data cannot tell how long the pull lasts."


def persistence_in_words(row: pd.Series) -> str:
    """Say how long the pull lasts.

    Args:
        row: A ``LatencyResult``'s ``persistence``, or a row of ``latency_persistence.csv``.

    Returns:
        One to three sentences.

    Example:
        >>> from dialogcs import fit_latency
        >>> from dialogcs.simulate import simulate_turns
        >>> persistence_in_words(fit_latency(simulate_turns(conversations=12, effect=1.5), max_lag=2).persistence)
        "The pull shows in the responder's next turn, and is not shown to last longer."
    """
    lasts, with_drift = int(row["lasts"]), int(row["lasts_with_drift"])
    if not row["tested"] or not lasts:
        return f"How long the pull lasts cannot be told: {row['reason']}."
    if lasts == row["tested"] == 1:
        return "The pull shows in the responder's next turn; these data cannot tell whether it lasts longer."
    if lasts == 1:
        sentences = ["The pull shows in the responder's next turn, and is not shown to last longer."]
    else:
        least = "at least " if lasts == row["tested"] else ""
        sentences = [f"The pull can be traced for {least}{lasts} of the responder's own turns."]
    if with_drift > lasts:
        sentences.append(
            f"The odds stay raised for {with_drift} turns, but that may be a slow drift that partners share."
        )
    if not pd.isna(row["half_life"]):
        sentences.append(
            f"Its half-life is {row['half_life']:.1f} turns (95% interval {row['ci_low']:.1f} to {row['ci_high']:.1f})."
        )
    elif lasts > 1:
        sentences.append(f"No half-life can be estimated: {row['reason']}.")
    return " ".join(sentences)
