"""Groups of speakers, and corpora, compared by how strongly they follow.

The strata are those of ``local``, since a group whose talk drifts more would seem to follow more under ``matched``.
Each stratum's fourfold table gives Mantel and Haenszel's R and S. A statsmodels binomial model of R against S
has the log odds ratio as its linear predictor, so its coefficients are differences between log odds ratios.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from dialogcs.accommodation import AccommodationResult, find_openings
from dialogcs.accommodation.feedback import feedback_weight
from dialogcs.accommodation.verdict import LEAK
from dialogcs.errors import AnalysisError
from dialogcs.reasons import Reason
from dialogcs.social.findings import Claim, findings
from dialogcs.social.fourfold import Fourfold
from dialogcs.stats.across import across_people
from dialogcs.stats.independence import Independence
from dialogcs.stats.inference import estimate
from dialogcs.stats.multiplicity import holm
from dialogcs.stats.randomisation import ALPHA
from dialogcs.stats.solver import NotEstimable
from dialogcs.turns.attributes import (
    MAX_LEVELS,
    PER_UNIT,
    Attribute,
    Whose,
    control_columns,
    folded_name,
    reference_level,
    within_and_between,
)
from dialogcs.wording import listing

__all__ = ["Comparison", "compare_corpora", "compare_groups", "group_table"]

MIN_SPEAKERS = 3
# The default reference has at least this share of the evidence of the best-measured level.
_WELL_MEASURED = 0.25
_TIED = "{name} cannot be told apart from the controls. Drop one."
_SEPARATED = (
    "the model for {name} does not converge: some speakers' triggers tell their answers apart completely. "
    "Use fewer groups or controls, or more data."
)


class Comparison(NamedTuple):
    """A row of ``groups``: one level against the reference."""

    attribute: str
    of: str
    level: str | None = None
    reference: str | None = None
    compares: str | None = None
    control: str | None = None
    finding: str | None = None
    odds_ratio: float = np.nan
    reference_odds_ratio: float = np.nan
    ratio: float = np.nan
    ci_low: float = np.nan
    ci_high: float = np.nan
    p: float = np.nan
    p_holm: float = np.nan
    df: float = np.nan
    speakers: float = np.nan
    triggers: float = np.nan
    reference_speakers: float = np.nan
    reference_triggers: float = np.nan
    missing: float = np.nan
    clusters: str | None = None
    allowance: float = np.nan
    reason: str | None = None


def group_table(rows: list[Comparison]) -> pd.DataFrame:
    """Rows of ``compare_groups`` as one table, with Holm's correction across them."""
    table = pd.DataFrame(rows, columns=Comparison._fields)
    corrected = holm(table["p"].to_numpy(float))
    return table.assign(p_holm=corrected, finding=findings(corrected, table["finding"].to_numpy(str)))


def compare_corpora(results: Mapping[str, AccommodationResult]) -> pd.DataFrame:
    """Compare corpora that were measured apart, against the first. Nobody is taken to be in two of them.

    Args:
        results: For each corpus's name, what ``measure_accommodation`` returned.

    Returns:
        A row for each corpus but the first, as from ``SocialResult.groups``.

    Example:
        >>> from dialogcs import measure_accommodation
        >>> from dialogcs.simulate import simulate_turns
        >>> weak, strong = (simulate_turns(conversations=12, effect=pull, seed=pull) for pull in (1, 2))
        >>> results = {"weak": measure_accommodation(weak), "strong": measure_accommodation(strong)}
        >>> row = compare_corpora(results).iloc[0]
        >>> print(row["level"], row["ci_low"] > 1)
        strong True
    """
    if len(results) < 2:
        raise AnalysisError("`results=` needs at least two corpora to compare, as {name: measure_accommodation(...)}.")
    turns = pd.concat([_corpus_turns(str(name), result) for name, result in results.items()], ignore_index=True)
    openings = find_openings(turns, merge=False)
    fourfold = Fourfold(openings[turns["studied"].to_numpy()[openings.prompt]], "local")
    corpus = turns["corpus"].iloc[fourfold.openings.prompt].astype("category").reset_index(drop=True)
    return group_table(compare_groups(fourfold, Attribute("corpus", Whose.CONVERSATION, corpus, turns["corpus"][0])))


def _corpus_turns(name: str, result: AccommodationResult) -> pd.DataFrame:
    """What a comparison needs of one corpus's turns, with ids that no other corpus has."""
    sequence = result.openings.sequence
    turns = pd.DataFrame({key: getattr(sequence, key) for key in ("marked", "eligible", "after_gap")})
    for key in ("conversation", "thread", "speaker"):
        turns[key] = pd.Series(getattr(sequence, key).codes).astype(str) + f" of {name}"
    turns["person"] = pd.Series(sequence.independence().person).astype(str) + f" of {name}"
    turns["words"] = 0 if sequence.words is None else sequence.words  # One length throughout controls for nothing.
    return turns.assign(studied=turns.index.isin(result.openings.prompt), corpus=name)


def compare_groups(
    fourfold: Fourfold, attribute: Attribute, controls: Sequence[Attribute] = (), reference: str | None = None
) -> list[Comparison]:
    """A row for each level but the ``reference`` (see ``reference_level``), or the slopes of a number.

    Raises:
        AnalysisError: If the attribute is constant, has too many levels or is tied to a control, or the model
            does not converge.
    """
    controls = [one for one in controls if folded_name(one.name) != folded_name(attribute.name)]
    attribute = attribute._replace(reference=attribute.reference or reference)
    rows = _compared(fourfold, attribute, controls)
    rows = [row._replace(finding=Claim.DIFFER, control=listing(one.name for one in controls) or None) for row in rows]
    for finding, other in fourfold.without_rivals() if any(row.p < ALPHA for row in rows) else ():
        try:
            again = _compared(other, attribute._replace(reference=rows[0].reference), controls)
        except AnalysisError:  # No answer is left.
            again = []
        same = {(row.level, row.compares): row for row in again}
        for at, row in enumerate(rows):
            if row.finding == Claim.DIFFER and not _is_borne_out(row, same.get((row.level, row.compares))):
                rows[at] = row._replace(finding=finding)
    return rows


def _is_borne_out(row: Comparison, again: Comparison | None) -> bool:
    """Whether other tables show the same difference. As in the verdict, a share of what they add to it can leak into
    the blocks of ``local``, so the nearer end of the interval must be beyond that."""
    if again is None or not (again.p < ALPHA and row.p < ALPHA) or (again.ratio > 1) != (row.ratio > 1):
        return False
    own, other, *ends = np.abs(np.log([row.ratio, again.ratio, row.ci_low, row.ci_high]))
    return bool(min(ends) > LEAK * (other - own))


def _compared(fourfold: Fourfold, attribute: Attribute, controls: Sequence[Attribute]) -> list[Comparison]:
    known = np.logical_and.reduce([one.values.notna().to_numpy() for one in (attribute, *controls)])
    prompt, everything = fourfold.openings.prompt, fourfold.tables()
    own, other = (prompt, prompt + 1) if attribute.of == Whose.PROMPTER else (prompt + 1, prompt)
    missing = int(everything["triggers"][~known[everything["row"]]].sum())
    tables = everything[known[everything["row"]] & (everything["R"] + everything["S"] > 0)]
    if not len(tables):
        raise AnalysisError(f"no speaker whose {attribute.name} is known has both triggers and answers to compare.")

    sequence = fourfold.openings.sequence
    rows, terms, tables = _terms(attribute, tables.assign(person=sequence.independence(own[tables["row"]]).person))
    if terms:
        kept = tables["row"].to_numpy()
        who, held = sequence.independence(own[kept], other[kept]), control_columns(controls, kept)
        tested = _tested(tables, terms, held, who, feedback_weight(fourfold.openings[kept]), attribute.name)
        rows = [row._replace(**tested.get(str(row.compares or row.level), {})) for row in rows]
    return [row._replace(missing=missing) for row in rows]


def _terms(attribute: Attribute, tables: pd.DataFrame) -> tuple[list[Comparison], dict[str, np.ndarray], pd.DataFrame]:
    """The rows to report, a term for each that has no reason, and the tables that are left."""
    values, name = attribute.values.to_numpy()[tables["row"]], attribute.name
    if len(pd.unique(values)) < 2:
        only = f"{values[0]:g}" if values.dtype == float else values[0]
        raise AnalysisError(f"{name} is {only} wherever there are triggers and answers: nothing to compare.")
    if values.dtype == float:
        centre, person = round(float(np.mean(values)), 2), tables["person"].to_numpy()
        slopes = within_and_between(values - centre, person, np.ones(len(values)))
        sizes = {"speakers": len(np.unique(person)), "triggers": int(tables["triggers"].sum())}
        common = Comparison(name, attribute.of.value, PER_UNIT, f"{centre:g}", reason=Reason.FEW_CLUSTERS, **sizes)
        terms = {compares: term for compares, term in slopes.items() if np.ptp(term)}
        return [common._replace(compares=compares) for compares in slopes], terms, tables
    rows = _levels(attribute, tables.groupby(attribute.values.array[tables["row"]], observed=True))
    levels = [str(row.level) for row in rows if not row.reason]
    kept = pd.Series(values).isin([*levels, rows[0].reference]).to_numpy()
    return rows, {level: values[kept] == level for level in levels}, tables[kept]


def _levels(attribute: Attribute, groups: Any) -> list[Comparison]:
    if groups.ngroups > MAX_LEVELS:
        raise AnalysisError(
            f"{attribute.name} has {groups.ngroups:,} different values, and at most {MAX_LEVELS} groups can be "
            "compared. Group them in the speaker table or, if they are numbers, clear the cells that are not."
        )
    sums = groups[["R", "S", "triggers"]].sum().rename(str)
    speakers = groups["person"].nunique().rename(str)
    faults = dict.fromkeys(sums.index[(sums["R"] == 0) | (sums["S"] == 0)], Reason.SEPARATED_GROUP)
    faults |= dict.fromkeys(speakers.index[speakers < MIN_SPEAKERS], Reason.SMALL_GROUP)
    reasons = {level: fault.format(level=level, least=MIN_SPEAKERS) for level, fault in faults.items()}
    evidence = (sums["R"] * sums["S"] / (sums["R"] + sums["S"])).where(~sums.index.isin(list(reasons)), 0)
    well_measured = evidence >= _WELL_MEASURED * evidence.max()
    reference = reference_level(
        speakers[well_measured] if attribute.reference is None else speakers, attribute.reference
    )
    common = Comparison(
        attribute.name,
        attribute.of.value,
        reference=reference,
        reference_speakers=speakers[reference],
        reference_triggers=int(sums["triggers"][reference]),
    )
    return [
        common._replace(
            level=level,
            speakers=speakers[level],
            triggers=int(sums["triggers"][level]),
            reason=reasons.get(level, reasons.get(reference)),
        )
        for level in speakers.index.drop(reference)
    ]


def _tested(
    tables: pd.DataFrame,
    terms: dict[str, np.ndarray],
    held: list[np.ndarray],
    who: Independence,
    shrunk: np.ndarray,
    name: str,
) -> dict[str, dict[str, Any]]:
    """For each term, its figures in a ``Comparison``.

    In short conversations a log odds ratio is ``shrunk``, and film scenes would differ from long talks for no reason.
    The test allows for as much of a difference as the lengths of the groups' conversations could make.
    """
    weight = (tables["R"] + tables["S"]).to_numpy()
    columns = {f"level {level}": column for level, column in terms.items()}
    try:
        fit = across_people(tables["R"].to_numpy() / weight, columns, held, weight, logistic=True)
    except NotEstimable as error:
        raise AnalysisError((_SEPARATED if error.separated else _TIED).format(name=name)) from None
    shrinkage, base = across_people(shrunk, columns, held, weight), fit["intercept"].estimate
    figures = {}
    for level, column in zip(terms, columns, strict=True):
        pull = max(abs(base), abs(base + fit[column].estimate))
        allowance = pull * abs(shrinkage[column].estimate)
        found = estimate(fit[column], who, bias=allowance)
        own = {"reason": found.reason, "df": found.df, "allowance": np.exp(allowance)}
        if not found.reason:
            own |= found.as_ratio("ratio")
            own |= {"odds_ratio": np.exp(base) * own["ratio"], "reference_odds_ratio": np.exp(base)}
        figures[level] = {field: value for field, value in own.items() if field in Comparison._fields}
    return figures
