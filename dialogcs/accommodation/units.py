"""Accommodation by each speaker, and by each directed pair."""

from typing import Any

import numpy as np
import pandas as pd

from dialogcs.accommodation import analytic, matched
from dialogcs.accommodation.openings import Openings, combine, outcome_labels
from dialogcs.multiplicity import false_discovery

__all__ = ["UNIT_DRAWS", "between_variance", "by_unit"]

UNIT_DRAWS = 1_999
_NUMBERS = ("observed", "expected", "estimate", "ci_low", "ci_high", "p", "se", "information", "variance")
_COLUMNS = (
    "observed",
    "expected",
    "estimate",
    "ci_low",
    "ci_high",
    "p",
    "q",
    "shrunken",
    "se",
    "triggers",
    "informative",
)


def by_unit(openings: Openings, pairs: bool, max_n: int, seed: int) -> pd.DataFrame:
    """A summary for each responder or, with ``pairs``, for each prompter and responder."""
    unit = combine(openings.prompter, openings.responder) if pairs else combine(openings.responder)
    first = np.unique(unit, return_index=True)[1]
    responder, sequence = openings.responder[first], openings.sequence
    names = sequence.speaker.names
    keys = (
        {"prompter": names[openings.prompter[first]], "responder": names[responder]}
        if pairs
        else {"speaker": names[responder]}
    )
    by_baseline = {
        "analytic": analytic.by_unit(openings, unit, responder, max_n) | {"informative": np.nan},
        "matched": _matched(openings[openings.eligible], unit[openings.eligible], len(first), max_n, seed),
    }
    for columns in by_baseline.values():
        _compare_units(columns)

    shape = (len(first), len(by_baseline), max_n + 1)
    table = {name: values[:, None, None] for name, values in keys.items()} | outcome_labels(max_n)
    table["baseline"] = np.array(list(by_baseline), dtype=object)[:, None]
    for name in (*_COLUMNS, "test", "reason"):
        table[name] = np.stack(
            [np.broadcast_to(one[name], shape[::2]) for one in by_baseline.values()], axis=1
        )
    membership = np.unique(combine(unit, openings.conversation), return_index=True)[1]
    counts = {
        "openings": np.bincount(unit),
        "conversations": np.bincount(unit[membership]),
        "turns": np.bincount(sequence.speaker.codes)[responder],
        "base_rate": analytic.base_rates(openings)[responder],
    }
    last = {name: table.pop(name) for name in ("test", "reason")}
    table |= {name: values[:, None, None] for name, values in counts.items()} | last
    return pd.DataFrame({name: np.broadcast_to(values, shape).ravel() for name, values in table.items()})


def _matched(openings: Openings, unit: np.ndarray, units: int, max_n: int, seed: int) -> dict[str, Any]:
    """Each unit's own regression. Its seed is its own too, so that units' simulation errors are independent."""
    columns: dict[str, Any] = {name: np.full((units, max_n + 1), np.nan) for name in _NUMBERS}
    columns |= {name: np.zeros((units, 1), dtype=int) for name in ("triggers", "informative")}
    columns["test"] = np.full((units, 1), None)
    columns["reason"] = np.full((units, max_n + 1), "no prompt has the feature", dtype=object)
    order = np.argsort(unit, kind="stable")
    bounds = np.searchsorted(unit[order], np.arange(units + 1))
    stratum = matched.strata(openings)
    for one in np.unique(unit[openings.trigger]).tolist():
        rows = order[bounds[one] : bounds[one + 1]]
        own = np.unique(stratum[rows], return_inverse=True)[1]
        for name, values in matched.compare(openings[rows], own, max_n, seed + one, True, UNIT_DRAWS).items():
            if name in columns:
                columns[name][one] = values
    return columns


def _compare_units(columns: dict[str, Any]) -> None:
    """Add ``q`` and ``shrunken``, among the units, for each outcome.

    A unit's own standard error is too small when it has few triggers and a low base rate, so ``se`` is never
    less than what the units' pooled variance gives.
    """
    for name in ("q", "shrunken"):
        columns[name] = np.full_like(columns["estimate"], np.nan)
    for outcome, estimate in enumerate(columns["estimate"].T):
        columns["q"][:, outcome] = false_discovery(columns["p"][:, outcome])
        known = np.flatnonzero(~np.isnan(estimate))
        information = columns["information"][known, outcome]
        pooled = (columns["variance"][known, outcome] * information).sum()
        if pooled > 0:
            variance = np.fmax(columns["se"][known, outcome] ** 2, pooled / information.sum() / information)
            between = between_variance(estimate[known], variance)
            mean = np.average(estimate[known], weights=1 / (variance + between))
            columns["se"][known, outcome] = np.sqrt(variance)
            columns["shrunken"][known, outcome] = mean + between / (between + variance) * (
                estimate[known] - mean
            )


def between_variance(estimates: np.ndarray, variances: np.ndarray) -> float:
    """DerSimonian and Laird's estimate of the variance of the true values behind noisy estimates."""
    if len(estimates) < 2:
        return 0.0
    weights = 1 / variances
    q = (weights * (estimates - np.average(estimates, weights=weights)) ** 2).sum()
    return max(0.0, (q - (len(estimates) - 1)) / (weights.sum() - (weights**2).sum() / weights.sum()))
