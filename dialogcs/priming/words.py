"""Priming in words that can be quoted. They follow from the findings."""

from collections.abc import Iterator

import pandas as pd

from dialogcs.accommodation.verdict import Finding
from dialogcs.accommodation.words import speaks_for
from dialogcs.wording import number, p_equals

_WHOSE = {"own_prime": "the speaker's own", "partner_prime": "a partner's"}
_MEANINGS = {
    Finding.PRIMING: "That holds beyond slow drift and repeated words, but a brief shared topic would look the same.",
    Finding.DIVERGENCE: "That holds beyond slow drift.",
    Finding.REPETITION: "That does not show priming: repeating the partner's words could explain it.",
    Finding.ASSOCIATION: "That does not show priming: a slow drift or a topic could explain it.",
}


def priming_in_words(effects: pd.DataFrame) -> str:
    """The two primes of ``effects``, which has a row for each term by its name."""
    if effects["odds_ratio"].isna().all():
        return f"Priming of switches cannot be estimated ({effects['reason'].iloc[0]})."
    claims = effects[effects["finding"].isin(list(_MEANINGS))]
    scope = speaks_for(claims["clusters"].iloc[0]) if len(claims) else []
    return " ".join([*_primes(effects), *scope]) or "The column finding has what may be said of each term."


def _primes(effects: pd.DataFrame) -> Iterator[str]:
    for name, row in effects[effects.index.isin(_WHOSE)].dropna(subset=["odds_ratio", "ci_low"]).iterrows():
        ratio, low, high = (number(row[column], 2) for column in ("odds_ratio", "ci_low", "ci_high"))
        test = f"95% interval {low} to {high}; corrected {p_equals(row['p_holm'])}"
        if row["finding"] not in _MEANINGS:
            yield f"No effect of {_WHOSE[name]} prime is shown (odds ratio {ratio}, {test})."
            continue
        yield f"Right after {_WHOSE[name]} prime, the odds of mixing are {ratio} times those without one ({test})."
        yield _MEANINGS[row["finding"]]
        if row["finding"] == effects["finding"].get("partner_decay") == Finding.PRIMING:
            later = row["odds_ratio"] * effects["odds_ratio"]["partner_decay"] ** 2
            left = f"to {number(later, 2)} times" if later > 1 else "and the model leaves none of it"
            yield f"It fades, {left} when the prime is four utterances back."
