"""A formula, made into the columns of a regression whose strata hold speakers and conversations fixed."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from dialogcs.errors import AnalysisError
from dialogcs.latency.covariates import Covariates, is_fixed
from dialogcs.reasons import Reason
from dialogcs.stats.formula import MAX_COLUMNS, Formula
from dialogcs.stats.independence import Level
from dialogcs.stats.solver import NotEstimable
from dialogcs.turns.attributes import as_groups, tidy

_CONTROLS = {"length": {"words", "length"}, "position": {"position"}}


class Terms(NamedTuple):
    """The effects to estimate, the trigger's first.

    Attributes:
        columns: For each term, its value at each of the ``rows``.
        rows: The openings that have a value for every variable.
        about: For each term, whose attributes it has: see ``Covariates.about``.
        variables: What the formula names.
        replaces: The controls for which a term stands in.
    """

    columns: dict[str, np.ndarray]
    rows: np.ndarray
    about: dict[str, set[Level]]
    variables: tuple[str, ...] = ()
    replaces: frozenset[str] = frozenset()

    @staticmethod
    def trigger_alone(trigger: np.ndarray) -> "Terms":
        """The terms when there is no formula."""
        return Terms({"trigger": trigger.astype(float)}, np.arange(len(trigger)), {"trigger": set()})


def make_terms(formula: str | None, covariates: Covariates, stratum: np.ndarray) -> Terms:
    """The trigger, and the terms of ``formula``.

    A column that is constant within strata enters as an interaction with the trigger. Interactions are centred
    on their mean over triggers, so that ``trigger`` stays the effect of an average one.

    Raises:
        AnalysisError: If the formula cannot be read, or names what the data lack.
        NotEstimable: If a variable is constant or always missing.
    """
    trigger = covariates.openings.trigger
    if formula is None:
        return Terms.trigger_alone(trigger)
    parsed = Formula(formula, first="trigger")
    variables = tuple(name for name in parsed.variables if name != "trigger")
    data = pd.DataFrame(
        {"trigger": covariates["trigger"]} | {name: _usable(name, covariates[name]) for name in variables}
    )
    for name in set(variables) - parsed.computed:
        if data[name].dtype == float and data[name].nunique() > 2 and covariates.is_code(name):
            data[name] = as_groups(data[name])
    rows = np.flatnonzero(data.notna().all(axis=1))
    data, trigger, stratum = data.iloc[rows].copy(), trigger[rows], stratum[rows]
    for name in variables:
        if isinstance(data[name].dtype, pd.CategoricalDtype):
            data[name] = data[name].cat.remove_unused_categories()
        if data[name].nunique() < 2:
            found = f"is constant ({data[name].iloc[0]})" if len(data) else "is never known with the others"
            raise NotEstimable(f"the covariate {name} {found}, so it can have no effect. Take it out")
    if not trigger.any():
        raise NotEstimable(Reason.NO_TRIGGER)

    terms = Terms.trigger_alone(trigger)._replace(rows=rows, variables=variables)
    for name, values, used in parsed.columns(data):
        if used := used - {"trigger"}:
            name, column = _placed(name, values, trigger, stratum)
            terms.columns[name] = column
            terms.about[name] = set().union(*map(covariates.about, used))
            for control, names in _CONTROLS.items():
                if used <= names and column[~trigger].any():
                    terms = terms._replace(replaces=terms.replaces | {control})
    return terms


def _placed(name: str, column: np.ndarray, trigger: np.ndarray, stratum: np.ndarray) -> tuple[str, np.ndarray]:
    parts = name.split(":")
    if "trigger" in parts or is_fixed(column, stratum):
        name = ":".join(["trigger", *(part for part in parts if part != "trigger")])
    elif column[~trigger].any():
        return name, column
    if np.ptp(column[trigger]) == 0:
        raise NotEstimable(f"the term {name} is constant among the triggers, so it can have no effect. Take it out")
    return name, trigger * (column - column[trigger].mean())


def _usable(name: str, values: pd.Series) -> pd.Series:
    """Numbers as floats, even if typed as text, and anything else as groups, whatever its spacing and case."""
    if values.isna().all():
        raise NotEstimable(f"the covariate {name} is missing for every opening")
    if isinstance(values.dtype, pd.CategoricalDtype):
        return values
    if values.dropna().infer_objects().dtype.kind in "biuf":
        return values.astype(float)
    if (values := tidy(values)).dtype == float:
        return values
    groups = values.cat.categories
    texts = groups[pd.to_numeric(groups, errors="coerce").isna()]
    if 0 < 3 * len(texts) < len(groups):
        raise AnalysisError(
            f"the covariate {name} is mostly numbers, but also {texts[0]!r}. Correct that, or leave it empty."
        )
    if len(groups) > MAX_COLUMNS:
        raise AnalysisError(f"the covariate {name} has more than {MAX_COLUMNS} different values. Group them.")
    return values
