"""The same models as lifelines' and statsmodels' own objects. Both are slow to import.

Those libraries' standard errors take the rows for independent, which they are not.
"""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from dialogcs.errors import AnalysisError
from dialogcs.latency.cox import CoxDesign
from dialogcs.latency.curves import curve_weights
from dialogcs.latency.distributions import Intervals
from dialogcs.latency.lags import LagDesign
from dialogcs.latency.spells import Spells
from dialogcs.stats.likelihoods import Columns, Cox, Logistic
from dialogcs.stats.solver import RIDGE

_MAX_CELLS = 50_000_000


def kaplan_meier_fitter(spells: Spells, curve: str, unit: str) -> Any:
    """A fitted ``lifelines.KaplanMeierFitter``."""
    from lifelines import KaplanMeierFitter
    from lifelines.exceptions import StatisticalWarning

    weights = curve_weights(spells, unit)
    if curve not in weights:
        raise AnalysisError(f"`curve=` is one of {', '.join(weights)}, not {curve!r}.")
    rows = weights[curve] > 0
    if not rows.any():
        raise AnalysisError(f"the curve {curve!r} has no openings in {unit}.")
    with warnings.catch_warnings(action="ignore", category=StatisticalWarning):
        return KaplanMeierFitter(label=curve).fit(
            spells.time(unit)[rows], spells.event[rows], weights=weights[curve][rows]
        )


def cox_fitter(design: CoxDesign, terms: list[str]) -> Any:
    """A fitted ``lifelines.CoxPHFitter``, with the same slight penalty on the controls."""
    from lifelines import CoxPHFitter
    from lifelines.exceptions import ConvergenceWarning

    model = Cox(design.x, design.duration, design.event, design.stratum)
    table = _columns(design.x, model.x, terms)
    table[terms] *= design.scale
    penalty = RIDGE / len(table) / table.var().to_numpy() * ~table.columns.isin(terms)
    table = table.assign(duration=design.duration, event=design.event, stratum=design.stratum)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning), np.errstate(all="ignore"):
        return CoxPHFitter(penalizer=penalty).fit(table, "duration", "event", strata="stratum")


def lag_glm(design: LagDesign) -> Any:
    """A fitted ``statsmodels`` binomial GLM with a dummy for each stratum, corrected as ``Logistic`` is."""
    from statsmodels.genmod import families
    from statsmodels.genmod.generalized_linear_model import GLM
    from statsmodels.tools.sm_exceptions import ModelWarning

    model = Logistic(design.x, design.event, design.stratum)
    if len(model.starts) * len(model.rows) > _MAX_CELLS:
        raise AnalysisError(
            f"statsmodels would need {len(model.starts):,} dummies for {len(model.rows):,} rows. Use .lags, which "
            "has the same estimates, or take fewer conversations."
        )
    dummies = pd.get_dummies(model.spread(np.arange(len(model.starts))), prefix="stratum", dtype=float)
    table = _columns(model.x * model.inflation, model.x, ["trigger"]).join(dummies)
    with warnings.catch_warnings(action="ignore", category=ModelWarning), np.errstate(all="ignore"):
        return GLM(model.event.astype(float), table, families.Binomial(), var_weights=1 / model.inflation).fit()


def _columns(x: Columns | np.ndarray, centred: np.ndarray, terms: list[str]) -> pd.DataFrame:
    """The terms, and the controls that are no combination of earlier ones within strata."""
    gram, kept = centred @ centred.T, list(range(len(terms)))
    for column in range(len(terms), len(x)):
        trial = [*kept, column]
        if np.linalg.eigvalsh(gram[np.ix_(trial, trial)])[0] > 1e-8:
            kept = trial
    names = [*terms, *(f"control_{number}" for number in range(1, len(kept) - len(terms) + 1))]
    return pd.DataFrame({name: x[column] for name, column in zip(names, kept, strict=True)}, dtype=float)


def parametric_fitter(waits: Intervals, row: pd.Series) -> Any:
    """The lifelines fitter for a ``row`` of ``compare_distributions``, started from its figures."""
    from lifelines import ExponentialFitter, LogNormalFitter, WeibullFitter

    fitter, start = {
        "exponential": (ExponentialFitter, [row["scale"]]),
        "weibull": (WeibullFitter, [row["scale"], row["shape"]]),
        "log-normal": (LogNormalFitter, [np.log(row["scale"]), row["shape"]]),
    }[str(row["distribution"])]
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        return fitter().fit_interval_censoring(
            waits.low, waits.high, weights=waits.weight, initial_point=np.array(start)
        )
