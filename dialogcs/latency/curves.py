"""Kaplan-Meier curves of the wait for an answer in kind, with their medians and restricted means.

Rows overlap, so Greenwood's bands would be far too narrow. These come from a jackknife over circles
of people, or over conversations.
"""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import special

from dialogcs.latency.spells import Spells
from dialogcs.latency.tables import STEPS, TIMES
from dialogcs.reasons import Reason
from dialogcs.stats.columns import as_declared
from dialogcs.stats.independence import MIN_CLUSTERS
from dialogcs.stats.likelihoods import has_both
from dialogcs.stats.randomisation import ALPHA

HORIZONS = {"turns": 10.0, "seconds": 60.0}
_GROUPS = 64
_STRETCH = 40

Curve = tuple[dict[str, Any], dict[str, Any]]
"""A curve's columns of ``latency_curves``, and its row of ``latency_times``."""


class Curves(NamedTuple):
    """The steps of each curve, and a row of summaries for each."""

    steps: pd.DataFrame
    times: pd.DataFrame


def curve_weights(spells: Spells, unit: str = "turns") -> dict[str, np.ndarray]:
    """Each opening's weight in each curve.

    ``trigger`` has the triggers whose stratum has other prompts too. ``matched`` has those prompts, weighted so
    that each stratum counts as much as it does for ``trigger``.
    """
    timed = ~np.isnan(spells.time(unit))
    trigger, stratum = spells.openings.trigger & timed, np.where(timed, spells.stratum + 1, 0)
    useful = has_both(trigger, stratum)
    ratio = np.bincount(stratum, trigger) / np.maximum(np.bincount(stratum, ~trigger), 1)
    return {
        "trigger": (trigger & useful).astype(float),
        "matched": (~trigger & useful) * ratio[stratum],
        "all triggers": trigger.astype(float),
    }


def survival_curves(spells: Spells, unit: str = "turns", horizon: float | None = None) -> Curves:
    """The curves in one unit. Means are restricted to ``horizon``, or to where a curve ends if that is sooner."""
    time, weights = spells.time(unit), curve_weights(spells, unit)
    ends = [time[weight > 0].max() for weight in weights.values() if weight.any()]
    horizon = min([HORIZONS[unit] if horizon is None else horizon, *ends])
    group = _groups(spells, weights["trigger"] > 0)
    reason = Reason.NO_COMPARISON if weights["all triggers"].any() else Reason.NO_TRIGGER
    found: dict[str, Curve] = dict.fromkeys(weights, ({"time": np.empty(0)}, {"openings": 0, "reason": reason}))
    for name, weight in weights.items():
        if len(rows := np.flatnonzero(weight)):
            found[name] = _kaplan_meier(time[rows], spells.event[rows], weight[rows], group[rows], horizon)
    if unit == "turns" and weights["trigger"].any():
        found["geometric"] = _geometric(spells, weights["trigger"] > 0, max(ends), horizon)
    steps = pd.concat(pd.DataFrame(one).assign(curve=name) for name, (one, _) in found.items())
    times = pd.DataFrame(waits | {"curve": name, "horizon": horizon} for name, (_, waits) in found.items())
    return Curves(as_declared(steps.assign(unit=unit), STEPS), as_declared(times.assign(unit=unit), TIMES))


def _groups(spells: Spells, informative: np.ndarray) -> np.ndarray:
    """What the jackknife leaves out in turn: circles, threads or, with too few, long stretches of them."""
    openings = spells.openings
    if clusters := openings.independence.clusters(informative):
        return clusters.codes
    stretch = max(_STRETCH, len(openings.sequence.marked) // (2 * MIN_CLUSTERS))
    order = np.argsort(np.argsort(openings.sequence.conversation.codes, kind="stable"))
    return order[openings.prompt] // stretch


def _kaplan_meier(
    duration: np.ndarray, event: np.ndarray, weight: np.ndarray, group: np.ndarray, horizon: float
) -> Curve:
    times, step = np.unique(np.append(duration, 0), return_inverse=True)
    step, widths = step[:-1], np.diff(np.minimum(times, horizon), append=horizon)

    def counts(rows: np.ndarray | slice) -> np.ndarray:
        ended = np.bincount(step[rows], weight[rows], len(times))
        return np.array([np.bincount(step[rows], (weight[rows] * event[rows]), len(times)), ended])

    def product(answered: np.ndarray, ended: np.ndarray) -> np.ndarray:
        """The curve, and then its area up to the horizon."""
        at_risk = np.cumsum(ended[::-1])[::-1]
        curve = np.cumprod((1 - answered * (at_risk > 1e-9) / np.maximum(at_risk, 1e-9)).clip(0, 1))
        return np.append(curve, curve @ widths)

    total = counts(slice(None))
    estimate, margin = product(*total), np.full(len(times) + 1, np.nan)
    group = np.unique(group, return_inverse=True)[1] % _GROUPS
    groups = group.max() + 1
    if groups >= MIN_CLUSTERS:
        moments = np.zeros((2, len(estimate)))
        for rows in np.split(np.argsort(group), np.cumsum(np.bincount(group))[:-1]):
            change = product(*(total - counts(rows))) - estimate
            moments += change, change**2
        variance = (groups - 1) * (moments[1] / groups - (moments[0] / groups) ** 2)
        margin = special.stdtrit(groups - 1, 1 - ALPHA / 2) * np.sqrt(variance.clip(0))

    survival, mean = estimate[:-1], estimate[-1]
    with np.errstate(all="ignore"):
        power = np.exp(margin[:-1] / special.entr(survival))
        low, high = survival**power, survival ** (1 / power)
    unknown = np.isnan(margin[:-1]) | (survival < 1e-12) | ((survival == 1) & (times > 0))
    low[unknown], high[unknown] = np.nan, np.nan
    waits = {
        "median": _median(times, survival),
        "median_low": _median(times, np.where(survival < 1e-12, 0, low)) if groups >= MIN_CLUSTERS else np.nan,
        "median_high": _median(times, high),
        "restricted_mean": mean,
        "mean_low": max(mean - margin[-1], 0),
        "mean_high": min(mean + margin[-1], horizon),
        "openings": len(duration),
    }
    lacking = {Reason.NO_MEDIAN: np.isnan(waits["median"]), Reason.NO_BAND: groups < MIN_CLUSTERS}
    at_risk = np.cumsum(np.bincount(step, minlength=len(times))[::-1])[::-1]
    steps = {"time": times, "survival": survival, "ci_low": low, "ci_high": high, "at_risk": at_risk}
    return steps, waits | {"reason": "; ".join(reason for reason in lacking if lacking[reason]) or None}


def _median(times: np.ndarray, survival: np.ndarray) -> float:
    reached = survival <= 0.5 + 1e-12
    return float(times[reached.argmax()]) if reached.any() else np.nan


def _geometric(spells: Spells, triggers: np.ndarray, end: float, horizon: float) -> Curve:
    """The paper's baseline, (1 - p)^k at the rate p of the responder's full turns, averaged over the triggers."""
    sequence = spells.openings.sequence
    marked, full = (np.bincount(sequence.speaker.codes, flags) for flags in (sequence.marked, sequence.eligible))
    rates, count = np.unique((marked / full.clip(1))[spells.openings.responder[triggers]], return_counts=True)
    times = np.arange(end + 1)
    survival = np.array([count @ (1 - rates) ** turns for turns in times]) / count.sum()
    mean = survival @ np.diff(np.minimum(times, horizon), append=horizon)
    waits = {"median": _median(times, survival), "restricted_mean": mean, "openings": count.sum()}
    return {"time": times, "survival": survival}, waits | {"reason": Reason.EXPECTED}
