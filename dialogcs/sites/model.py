"""What makes a switch likelier at a boundary, for one and the same speaker."""

from collections.abc import Iterator
from difflib import get_close_matches

import pandas as pd

from dialogcs.accommodation.verdict import Finding
from dialogcs.errors import AnalysisError
from dialogcs.mixing.arrays import key_codes
from dialogcs.mixing.sites import ANY
from dialogcs.sites.tables import MODEL
from dialogcs.social.findings import findings
from dialogcs.stats.formula import Formula
from dialogcs.stats.inference import estimate
from dialogcs.stats.multiplicity import holm
from dialogcs.stats.scores import logistic
from dialogcs.turns.people import People
from dialogcs.wording import listing, number, p_equals

# The outcome itself, and what would put a word or a name into a term.
_NO_TERMS = ["switch", "language", "word", "word_before", "conversation", "utterance", "speaker", "person"]


def fit_switching(boundaries: pd.DataFrame, formula: str, *, seed: int = 0) -> pd.DataFrame:
    """A logistic model of ``switch``, with an intercept for each speaker, conversation and language being spoken.

    It takes the boundaries inside a sentence before a word that has a language. Those across a repair or unclear
    speech are left out, unless the formula names that column; so are those at which one of its columns is missing.

    Args:
        boundaries: Any rows of ``word_boundaries``, such as those before a noun, with any more columns.
        formula: Its terms, such as ``"frequency + pause + cognate_before"``.
        seed: For the randomisation tests.

    Returns:
        A row for each ``term``: its ``odds_ratio``, ``ci_low``, ``ci_high``, ``p``, ``p_holm`` and ``finding``, and
        the numbers of ``boundaries`` and ``switches``.

    Example:
        >>> from dialogcs import word_boundaries
        >>> from dialogcs.simulate import simulate_transcripts
        >>> fit_switching(word_boundaries(simulate_transcripts(conversations=8, turns=40)), "position")["term"].item()
        'position'
    """
    terms = Formula(formula)
    known = boundaries.columns.difference(_NO_TERMS, sort=False)
    for name in terms.variables:
        if name not in known:
            close = "".join(f"Did you mean {one!r}? " for one in get_close_matches(name, known, 1))
            raise AnalysisError(
                f"a switch cannot be predicted from {name!r}. {close}Boundaries have {', '.join(known)}."
            )
    breaks = ["new_sentence", "repair", "unclear"]
    broken = boundaries[[name for name in breaks if name not in terms.variables]].any(axis=1)
    rows = boundaries[~broken].dropna(subset=["language", "last_language", *terms.variables])
    if not rows["switch"].any():
        raise AnalysisError(f"no switch inside a sentence has a value of all that {formula!r} names.")
    variables = rows[list(terms.variables)]
    columns = terms.columns(variables.astype(dict.fromkeys(variables.select_dtypes(bool), float)))
    stratum = key_codes(rows[["conversation", "speaker", "last_language"]])[0]
    models = logistic(rows["switch"].to_numpy(bool), {column.name: column.values for column in columns}, stratum)
    who = People(rows).independence()
    table = pd.DataFrame(
        [{"term": name} | estimate(one, who, seed).as_ratio("odds_ratio") for name, one in models.items()]
    )
    if table.empty:
        raise AnalysisError(f"nothing that {formula!r} names differs from one boundary to another.")
    corrected = holm(table["p"].to_numpy(float))
    table = table.assign(p_holm=corrected, finding=findings(corrected, Finding.ASSOCIATION))
    return MODEL.arranged(table.assign(boundaries=len(rows), switches=rows["switch"].sum()))


def model_in_words(effects: pd.DataFrame) -> Iterator[str]:
    """Sentences on the table ``switch_sites_model``."""
    if effects.empty:
        return
    before = effects["before"].iloc[0]
    where = "" if before == ANY else f" before a word tagged {before}"
    found = [
        f"by {number(row.odds_ratio, 2)} for {row.term} (95% interval {number(row.ci_low, 2)} to "
        f"{number(row.ci_high, 2)}; corrected {p_equals(row.p_holm)})"
        for row in effects[effects["finding"] == Finding.ASSOCIATION].itertuples()
    ]
    if found:
        yield f"For one speaker, a rise of 1 in a term multiplies the odds of a switch{where} {listing(found)}."
    if unfound := effects.loc[effects["finding"] == Finding.NO_EVIDENCE, "term"].tolist():
        yield f"No link with switching{where} was found for {listing(unfound, 'or')}."
    for row in effects[effects["p_holm"].isna()].itertuples():
        yield f"For {row.term} there is no result: {row.reason}."
