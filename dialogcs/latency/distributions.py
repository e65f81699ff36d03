"""Exponential, Weibull and log-normal fits to the waits.

An answer at turn k, or in the k-th second, came between k - 1 and k. So the exponential is the geometric
distribution, and ties bias nothing.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from dialogcs.latency.curves import curve_weights
from dialogcs.latency.spells import MIN_ANSWERS, Spells
from dialogcs.latency.tables import FITS
from dialogcs.reasons import Reason
from dialogcs.stats.columns import as_declared
from dialogcs.stats.grouping import combine

CURVES = ("trigger", "matched")
DISTRIBUTIONS = ("exponential", "weibull", "log-normal")
# A log scale or shape beyond this has run off towards infinity.
_LARGEST = 25


class Intervals(NamedTuple):
    """The ``weight`` of the waits that ended between ``low`` and ``high``, and how many distinct ``answers`` came."""

    low: np.ndarray
    high: np.ndarray
    weight: np.ndarray
    answers: int


def intervals(spells: Spells, curve: str, unit: str) -> Intervals:
    """A curve's waits, with those that are alike taken together. A censored one has no upper end."""
    weight, time = curve_weights(spells, unit)[curve], spells.time(unit)
    rows = np.flatnonzero((weight > 0) & (spells.event | (time >= 1)))
    event = spells.event[rows]
    whole = np.where(event, np.ceil(time[rows]).clip(1), np.floor(time[rows])).astype(np.int64)
    cell = combine(whole, event)
    first = np.unique(cell, return_index=True)[1]
    low, high = whole[first] - event[first], np.where(event[first], whole[first], np.inf)
    return Intervals(low, high, np.bincount(cell, weight[rows]), len(pd.unique(spells.openings.last[rows[event]])))


def compare_distributions(spells: Spells, unit: str = "turns") -> pd.DataFrame:
    """A row for each distribution and each of the ``trigger`` and ``matched`` curves."""
    rows = []
    for curve in CURVES:
        waits = intervals(spells, curve, unit)
        for name in DISTRIBUTIONS:
            rows.append({"unit": unit, "curve": curve, "distribution": name} | _fitted(name, waits))
    table = as_declared(pd.DataFrame(rows), FITS)
    return table.assign(delta_aic=table["aic"] - table.groupby("curve")["aic"].transform("min"))


def _survival(name: str, time: np.ndarray, scale: float, shape: float = 1) -> np.ndarray:
    if name == "log-normal":
        return special.ndtr(-np.log(time / scale) / shape)
    return np.exp(-((time / scale) ** shape))


def _fitted(name: str, waits: Intervals) -> dict[str, object]:
    from scipy.optimize import minimize

    if waits.answers < MIN_ANSWERS or np.isfinite(waits.high).sum() < 3:
        return {"reason": Reason.FEW_TIMES.format(least=MIN_ANSWERS)}

    def misfit(logs: np.ndarray) -> float:
        chance = _survival(name, waits.low, *np.exp(logs)) - _survival(name, waits.high, *np.exp(logs))
        return -np.average(np.log(chance.clip(1e-300)), weights=waits.weight)

    start = [np.log(np.average(waits.low + 1, weights=waits.weight)), 0][: 1 if name == "exponential" else 2]
    with np.errstate(all="ignore"):
        best = minimize(misfit, start, method="Nelder-Mead", options={"xatol": 1e-7, "fatol": 1e-12, "maxfev": 2000})
    if not best.success or np.abs(best.x).max() > _LARGEST:
        return {"reason": Reason.UNCONVERGED}
    scale, shape = np.exp([*best.x, 0][:2])
    median = scale if name == "log-normal" else scale * np.log(2) ** (1 / shape)
    aic = 2 * (best.fun * waits.weight.sum() + len(start))
    return {"aic": aic, "median": median, "scale": scale, "shape": np.nan if name == "exponential" else shape}
