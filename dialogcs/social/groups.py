"""Groups of speakers, and corpora, compared by how strongly they follow.

The strata are those of ``local``, since a group whose talk drifts more would seem to follow more under ``matched``.
Each stratum's fourfold table gives Mantel and Haenszel's R and S. A statsmodels binomial model of R against S
has the log odds ratio as its linear predictor, so its coefficients are differences between log odds ratios.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from dialogcs.accommodation import AccommodationResult, find_openings
from dialogcs.accommodation.feedback import feedback_weight
from dialogcs.accommodation.verdict import LEAK, Finding
from dialogcs.errors import AnalysisError
from dialogcs.reasons import Reason
from dialogcs.social.findings import Claim, corrected_together, findings
from dialogcs.social.fourfold import Fourfold
from dialogcs.social.tables import GROUPS
from dialogcs.stats.across import across_people
from dialogcs.stats.columns import as_declared
from dialogcs.stats.independence import Independence
from dialogcs.stats.inference import estimate
from dialogcs.stats.randomisation import ALPHA
from dialogcs.stats.solver import NotEstimable
from dialogcs.turns.attributes import (
    MAX_LEVELS,
    PER_UNIT,
    Attribute,
    Whose,
    control_columns,
    other_than,
    reference_level,
    within_and_between,
)
from dialogcs.wording import listing

MIN_SPEAKERS = 3
# The default reference has at least this share of the evidence of the best-measured level.
_WELL_MEASURED = 0.25
_UNTESTED = {"finding": Finding.TOO_FEW_DATA.value}
_TIED = "{name} cannot be told apart from the controls. Drop one."
_SEPARATED = (
    "the model for {name} does not converge: some speakers' triggers tell their answers apart completely. "
    "Use fewer groups or controls, or more data."
)


def group_table(comparisons: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """Those of ``compare_groups`` as one table, with Holm's correction across them."""
    table = as_declared(pd.DataFrame([row for rows in comparisons for row in rows.to_dict("records")]), GROUPS)
    return corrected_together({"groups": table.assign(p_holm=table["p"])})["groups"].fillna(_UNTESTED)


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
    return group_table([compare_groups(fourfold, Attribute("corpus", Whose.CONVERSATION, corpus, turns["corpus"][0]))])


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
) -> pd.DataFrame:
    """A row for each level but the ``reference`` (see ``reference_level``), or the slopes of a number.

    Raises:
        AnalysisError: If the attribute is constant, has too many levels or is tied to a control, or the model
            does not converge.
    """
    controls, name = other_than(attribute, controls), attribute.name
    rows = _compared(fourfold, attribute._replace(reference=attribute.reference or reference), controls)
    attribute = attribute._replace(reference=rows["reference"].iloc[0])
    rivals = (
        (finding, _is_borne_out(rows, other, attribute, controls)) for finding, other in fourfold.without_rivals()
    )
    held = listing(one.name for one in controls) or None
    return rows.assign(
        attribute=name,
        of=attribute.of,
        control=held,
        finding=findings(rows["p"].where(rows["ratio"].notna()), Claim.DIFFER, rivals),
    )


def _is_borne_out(rows: pd.DataFrame, other: Fourfold, attribute: Attribute, controls: list[Attribute]) -> np.ndarray:
    """Whether the ``other`` tables show the same differences. As in the verdict, a share of what they add to one can
    leak into the blocks of ``local``, so the nearer end of its interval must be beyond that."""
    try:
        again = _compared(other, attribute, controls).reindex(rows.index)
    except AnalysisError:  # No answer is left.
        return np.zeros(len(rows), dtype=bool)
    own, theirs = np.log(rows["ratio"]), np.log(again["ratio"])
    nearer_end = np.log(rows[["ci_low", "ci_high"]]).abs().min(axis=1)
    return (again["p"] < ALPHA) & (own * theirs > 0) & (nearer_end > LEAK * (theirs.abs() - own.abs()))


def _compared(fourfold: Fourfold, attribute: Attribute, controls: Sequence[Attribute]) -> pd.DataFrame:
    """The rows, each under the name of its term."""
    known = np.logical_and.reduce([one.values.notna().to_numpy() for one in (attribute, *controls)])
    openings, everything = fourfold.openings, fourfold.tables()
    tables = everything[known[everything["row"]] & (everything["R"] + everything["S"] > 0)]
    if not len(tables):
        raise AnalysisError(f"no speaker whose {attribute.name} is known has both triggers and answers to compare.")
    prompt, answer = openings.prompt, openings.prompt + 1
    own, other = (prompt, answer) if attribute.of == Whose.PROMPTER else (answer, prompt)
    person = openings.sequence.independence(own[tables["row"]]).person
    rows, terms, tables = _terms(attribute, tables.assign(person=person))

    kept, figures = tables["row"].to_numpy(), rows.to_dict("index")
    tables = tables.assign(shrinkage=feedback_weight(openings[kept]))
    who, held = openings.sequence.independence(own[kept], other[kept]), control_columns(controls, kept)
    try:
        for term, found in _tested(tables, terms, held, who) if terms else ():
            figures[term] |= found
    except NotEstimable as error:
        raise AnalysisError((_SEPARATED if error.separated else _TIED).format(name=attribute.name)) from None
    table = as_declared(pd.DataFrame(figures.values()), GROUPS).set_axis(rows.index)
    return table.assign(missing=int(everything["triggers"][~known[everything["row"]]].sum()))


def _terms(attribute: Attribute, tables: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, np.ndarray], pd.DataFrame]:
    """The rows to report, a term for each that can be tested, and the tables that are left."""
    values = attribute.values.to_numpy()[tables["row"]]
    if len(pd.unique(values)) < 2:
        only = f"{values[0]:g}" if values.dtype == float else values[0]
        raise AnalysisError(f"{attribute.name} is {only} wherever there are triggers and answers: nothing to compare.")
    if values.dtype == float:
        centre, person = round(float(np.mean(values)), 2), tables["person"].to_numpy()
        slopes = within_and_between(values - centre, person, np.ones(len(values)))
        rows = pd.DataFrame({"level": PER_UNIT, "reference": f"{centre:g}", "compares": list(slopes)}, list(slopes))
        rows = rows.assign(
            speakers=len(set(person)), triggers=int(tables["triggers"].sum()), reason=Reason.FEW_CLUSTERS
        )
        return rows, {compares: term for compares, term in slopes.items() if np.ptp(term)}, tables
    rows = _levels(attribute, tables.groupby(attribute.values.array[tables["row"]], observed=True))
    levels = rows["level"][rows["reason"].isna()]
    kept = pd.Series(values).isin([*levels, *rows["reference"]]).to_numpy()
    return rows, {term: values[kept] == level for term, level in levels.items()}, tables[kept]


def _levels(attribute: Attribute, groups: Any) -> pd.DataFrame:
    if groups.ngroups > MAX_LEVELS:
        raise AnalysisError(
            f"{attribute.name} has {groups.ngroups:,} different values, and at most {MAX_LEVELS} groups can be "
            "compared. Group them in the speaker table or, if they are numbers, clear the cells that are not."
        )
    sums = groups[["R", "S", "triggers"]].sum().assign(speakers=groups["person"].nunique()).rename(str)
    faults = dict.fromkeys(sums.index[(sums["R"] == 0) | (sums["S"] == 0)], Reason.SEPARATED_GROUP)
    faults |= dict.fromkeys(sums.index[sums["speakers"] < MIN_SPEAKERS], Reason.SMALL_GROUP)
    reasons = {level: fault.format(level=level, least=MIN_SPEAKERS) for level, fault in faults.items()}
    evidence = (sums["R"] * sums["S"] / (sums["R"] + sums["S"])).where(~sums.index.isin(list(reasons)), 0)
    eligible = (evidence >= _WELL_MEASURED * evidence.max()) | (attribute.reference is not None)
    reference = reference_level(sums["speakers"][eligible], attribute.reference)
    sizes = sums[["speakers", "triggers"]].astype(int)
    rows = sizes.drop(reference).assign(reference=reference, **sizes.loc[reference].add_prefix("reference_"))
    rows = rows.assign(level=rows.index, reason=[reasons.get(level, reasons.get(reference)) for level in rows.index])
    return rows.rename("level {}".format)


def _tested(
    tables: pd.DataFrame, terms: dict[str, np.ndarray], held: list[np.ndarray], who: Independence
) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each term with its figures.

    Short conversations shrink a log odds ratio, so film scenes would differ from long talks for no reason. The test
    allows for as much of a difference as the lengths of the groups' conversations could make.
    """
    weight = (tables["R"] + tables["S"]).to_numpy()
    fit = across_people(tables["R"].to_numpy() / weight, terms, held, weight, logistic=True)
    shrinkage, base = across_people(tables["shrinkage"].to_numpy(), terms, held, weight), fit["intercept"].estimate
    for term in terms:
        allowance = max(abs(base), abs(base + fit[term].estimate)) * abs(shrinkage[term].estimate)
        found = estimate(fit[term], who, bias=allowance)
        figures = {"reason": found.reason, "df": found.df, "allowance": np.exp(allowance)}
        if not found.reason:
            figures |= found.as_ratio("ratio")
            figures |= {"odds_ratio": np.exp(base) * figures["ratio"], "reference_odds_ratio": np.exp(base)}
        yield term, figures
