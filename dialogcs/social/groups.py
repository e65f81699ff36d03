"""Groups of speakers, and corpora, compared by how strongly they follow.

Each stratum's fourfold table gives Mantel and Haenszel's R and S. A statsmodels binomial model of R against S
has the log odds ratio as its linear predictor, so its coefficients are differences between log odds ratios.
"""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from dialogcs.accommodation import AccommodationResult, find_openings
from dialogcs.accommodation.feedback import feedback_weight
from dialogcs.errors import AnalysisError
from dialogcs.reasons import Reason
from dialogcs.social.fourfold import Fourfold
from dialogcs.stats.clustered import Clustered, Sandwich
from dialogcs.stats.grouping import circles, combine
from dialogcs.stats.multiplicity import holm
from dialogcs.stats.randomisation import ALPHA
from dialogcs.stats.scores import Effect
from dialogcs.turns.attributes import MAX_LEVELS, Attribute, Whose, reference_level
from dialogcs.turns.schema import without_text

__all__ = ["Comparison", "compare_corpora", "compare_groups", "group_table"]

MIN_SPEAKERS = 3
# The default reference has at least this share of the evidence of the best-measured level.
_WELL_MEASURED = 0.25


class Comparison(NamedTuple):
    """A row of ``groups``: one level against the reference."""

    attribute: str
    of: str
    level: str | None = None
    reference: str | None = None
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
    return table.assign(p_holm=holm(table["p"].to_numpy(float)))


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
    parts = []
    for at, (name, result) in enumerate(results.items()):
        sequence = result.openings.sequence
        ids = {
            key: getattr(sequence, key).codes * np.int64(len(results)) + at
            for key in ("conversation", "thread", "speaker")
        }
        flags = {key: getattr(sequence, key) for key in ("marked", "eligible", "after_gap")}
        flags["studied"] = np.isin(np.arange(len(sequence.marked)), result.openings.prompt)
        parts.append(without_text(sequence.turns).assign(**ids, **flags, corpus=str(name)))
    turns = pd.concat(parts, ignore_index=True)
    if "words" in turns:  # A corpus without lengths has the same length throughout, which controls for nothing.
        turns["words"] = turns["words"].fillna(0)
    openings = find_openings(turns, merge=False)
    fourfold = Fourfold(openings[turns["studied"].to_numpy()[openings.prompt]])
    corpus = fourfold.openings.sequence.turns["corpus"].iloc[fourfold.openings.prompt].reset_index(drop=True)
    reference = str(next(iter(results)))
    return group_table(
        compare_groups(
            fourfold, Attribute("corpus", Whose.CONVERSATION, corpus.astype("category")), reference=reference
        )
    )


def compare_groups(
    fourfold: Fourfold, attribute: Attribute, controls: Sequence[Attribute] = (), reference: str | None = None
) -> list[Comparison]:
    """A row for each level but the ``reference`` (see ``reference_level``), or one for a number.

    Raises:
        AnalysisError: If the attribute is constant, has too many levels or is tied to a control, or the model
            does not converge.
    """
    known = np.logical_and.reduce([one.values.notna().to_numpy() for one in (attribute, *controls)])
    role = "prompter" if attribute.of == "prompter" else "responder"
    everything = fourfold.tables()
    missing = int(everything["triggers"][~known[everything["row"]]].sum())
    tables = everything[known[everything["row"]] & (everything["R"] + everything["S"] > 0)]
    if not len(tables):
        raise AnalysisError(f"no speaker whose {attribute.name} is known has both triggers and answers to compare.")

    rows, design, tables = _design(attribute, controls, tables, role, attribute.reference or reference)
    fitted = [at for at, row in enumerate(rows) if not row.reason]
    if fitted:
        coefficients, sandwich = _fit(design, tables, attribute.name)
        variance, freedom, by_circle = _clustered(sandwich, tables, role)
        allowance = _allowance(fourfold, tables, design, coefficients)
        for term, at in enumerate(fitted, 1):
            row = rows[at]._replace(clusters="circles" if by_circle[term] else "speakers, dyads and conversations")
            rows[at] = _tested(row, coefficients[0], coefficients[term], variance[term], freedom[term], allowance[term])
    return [row._replace(missing=missing) for row in rows]


def _design(
    attribute: Attribute, controls: Sequence[Attribute], tables: pd.DataFrame, role: str, reference: str | None
) -> tuple[list[Comparison], np.ndarray, pd.DataFrame]:
    """The rows to report, the design, and the tables that are left. A row with a reason has no column."""
    values, name = attribute.values.to_numpy()[tables["row"]], attribute.name
    if len(pd.unique(values)) < 2:
        only = f"{values[0]:g}" if values.dtype == float else values[0]
        raise AnalysisError(f"{name} is {only} wherever there are triggers and answers: nothing to compare.")
    if values.dtype == float:
        centre = round(float(np.mean(values)), 2)
        sizes = {"speakers": tables[role].nunique(), "triggers": int(tables["triggers"].sum())}
        rows = [Comparison(name, attribute.of.value, "per unit", f"{centre:g}", **sizes)]
        columns = [values - centre]
    else:
        rows = _levels(attribute, tables.groupby(attribute.values.array[tables["row"]], observed=True), role, reference)
        levels = [row.level for row in rows if not row.reason]
        kept = pd.Series(values).isin([*levels, rows[0].reference]).to_numpy()
        tables, columns = tables[kept], [values[kept] == level for level in levels]
    for control in controls:
        held = control.values.iloc[tables["row"]]
        if held.dtype != float:
            _count_levels(control.name, held.nunique())
            held = pd.get_dummies(held.astype(object), drop_first=True, dtype=float)
        columns += list(pd.DataFrame(held - held.mean()).to_numpy().T)
    return rows, np.column_stack([np.ones(len(tables)), *columns]), tables


def _count_levels(name: str, count: int) -> None:
    if count > MAX_LEVELS:
        raise AnalysisError(
            f"{name} has {count:,} different values, and at most {MAX_LEVELS} groups can be compared. Group them "
            "in the speaker table or, if they are numbers, clear the cells that are not."
        )


def _levels(attribute: Attribute, groups: Any, role: str, reference: str | None) -> list[Comparison]:
    _count_levels(attribute.name, groups.ngroups)
    sums = groups[["R", "S", "triggers"]].sum().rename(str)
    speakers = groups[role].nunique().rename(str)
    faults = dict.fromkeys(sums.index[(sums["R"] == 0) | (sums["S"] == 0)], Reason.SEPARATED_GROUP)
    faults |= dict.fromkeys(speakers.index[speakers < MIN_SPEAKERS], Reason.SMALL_GROUP)
    reasons = {level: fault.format(level=level, least=MIN_SPEAKERS) for level, fault in faults.items()}
    evidence = (sums["R"] * sums["S"] / (sums["R"] + sums["S"])).where(~sums.index.isin(list(reasons)), 0)
    well_measured = evidence >= _WELL_MEASURED * evidence.max()
    reference = reference_level(speakers[well_measured] if reference is None else speakers, reference)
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


def _allowance(fourfold: Fourfold, tables: pd.DataFrame, design: np.ndarray, coefficients: np.ndarray) -> np.ndarray:
    """How much of each coefficient could come from the lengths of the groups' conversations alone.

    Short conversations shrink a log odds ratio, so film scenes would otherwise differ from long talks for no reason.
    """
    root = np.sqrt((tables["R"] + tables["S"]).to_numpy())
    shrinkage = feedback_weight(fourfold.openings[tables["row"].to_numpy()])
    pull = np.abs(coefficients[0] + coefficients).clip(abs(coefficients[0]))
    return pull * np.abs(np.linalg.lstsq(design * root[:, None], shrinkage * root)[0])


def _fit(design: np.ndarray, tables: pd.DataFrame, name: str) -> tuple[np.ndarray, Sandwich]:
    from statsmodels.genmod.families import Binomial
    from statsmodels.genmod.generalized_linear_model import GLM

    scale = np.abs(design).max(axis=0).clip(1e-12)
    if np.linalg.matrix_rank(design / scale) < design.shape[1]:
        raise AnalysisError(f"{name} cannot be told apart from the controls, or one of them is constant. Drop it.")
    weight = (tables["R"] + tables["S"]).to_numpy()
    share = tables["R"].to_numpy() / weight
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Separation is told from the fit itself.
        fit = GLM(share, design / scale, Binomial(), var_weights=weight).fit(tol=1e-10)
    variance = fit.mu * (1 - fit.mu)
    if not fit.converged or variance.min() < 1e-7:
        raise AnalysisError(
            f"the model for {name} does not converge: some speakers' triggers tell their answers apart "
            "completely. Use fewer groups or controls, or more data."
        )
    root = np.sqrt(weight * variance)
    return fit.params / scale, Sandwich(design * root[:, None], weight * (share - fit.mu) / root)


def _clustered(sandwich: Sandwich, tables: pd.DataFrame, role: str) -> Clustered:
    thread, prompter, responder = (tables[name].to_numpy() for name in ("thread", "prompter", "responder"))
    own, other = (prompter, responder) if role == "prompter" else (responder, prompter)
    dyad = combine(np.minimum(own, other), np.maximum(own, other))
    return sandwich.by_circle(circles(thread, prompter, responder), own, other, dyad, thread)


def _tested(
    row: Comparison, base: float, difference: float, variance: float, freedom: float, allowance: float
) -> Comparison:
    """The row with its ratios, and Student's test of the ``difference`` less the ``allowance``."""
    row = row._replace(df=freedom, allowance=np.exp(allowance))
    if freedom < 1 or variance < 1e-20 * difference**2 or not variance:
        return row._replace(reason=Reason.FEW_PEOPLE)
    se = np.sqrt(variance)
    margin = allowance + se * special.stdtrit(freedom, 1 - ALPHA / 2)
    p = 2 * special.stdtr(freedom, -max(abs(difference) - allowance, 0) / se)
    effect = Effect(difference, difference - margin, difference + margin, p).unless_too_wide()
    own, reference, ratio, low, high = np.exp(
        [base + effect.estimate, base, effect.estimate, effect.ci_low, effect.ci_high]
    )
    row = row._replace(odds_ratio=own, reference_odds_ratio=reference, ratio=ratio)
    return row._replace(ci_low=low, ci_high=high, p=p, reason=effect.reason)
