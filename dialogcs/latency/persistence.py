"""How long a trigger's pull lasts, and its half-life, read from the lag profile."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from dialogcs.reasons import Reason
from dialogcs.stats.randomisation import ALPHA, Z

_DECAYS = np.linspace(0, 1, 2001)
_MIN_LAGS = 3


class HalfLife(NamedTuple):
    """In the responder's own turns, with its 95% interval; or the ``reason`` why there is none."""

    half_life: float = np.nan
    ci_low: float = np.nan
    ci_high: float = np.nan
    reason: str | None = None


def persistence(lags: pd.DataFrame) -> pd.Series:
    """``lasts`` counts the lags, from the first on, that are all significantly above 1 under both baselines.

    Testing in order and stopping at the first failure needs no correction. ``lasts_with_drift`` asks only
    ``matched``, and ``tested`` counts the lags that have a test under both. The ``half_life`` h, in own turns,
    is that of log odds ratio = a·2^(-(lag - 1) / h), fitted to the ``matched`` profile. It is NaN, with a
    ``reason``, unless the pull is shown to outlast one turn and to fade.
    """
    matched, local = (lags[lags["baseline"] == name] for name in ("matched", "local"))
    raised, raised_locally = (((one["p"] < ALPHA) & (one["odds_ratio"] > 1)).to_numpy() for one in (matched, local))
    lasts, with_drift = _run(raised & raised_locally), _run(raised)
    tested = _run(matched["p"].notna().to_numpy() & local["p"].notna().to_numpy())
    if not tested:
        fading = HalfLife(reason=matched["reason"].iloc[0] or local["reason"].iloc[0])
    elif not with_drift:
        fading = HalfLife(reason=Reason.NO_PULL)
    elif lasts >= 2:
        fading = _half_life(matched)
    elif with_drift > lasts:
        fading = HalfLife(reason=Reason.DRIFT)
    else:
        fading = HalfLife(reason=Reason.LATER_UNTESTED if tested < 2 else Reason.BRIEF)
    counts = {"lasts": lasts, "lasts_with_drift": with_drift, "tested": tested, "lags": len(matched)}
    return pd.Series(counts | fading._asdict(), dtype=object, name="persistence")


def _run(flags: np.ndarray) -> int:
    return int(np.cumprod(flags).sum())


def _half_life(profile: pd.DataFrame) -> HalfLife:
    """Weighted least squares over a grid of decays. A poor fit widens the interval."""
    known = profile[(profile["ci_low"] > 0) & np.isfinite(profile["ci_high"])]
    if len(known) < _MIN_LAGS:
        return HalfLife(reason=Reason.FEW_LAGS.format(least=_MIN_LAGS))
    precision = 2 * Z / np.log(known["ci_high"] / known["ci_low"]).to_numpy()
    observed = np.log(known["odds_ratio"].to_numpy()) * precision
    shapes = _DECAYS[:, None] ** (known["lag"].to_numpy() - 1) * precision
    misfit = observed @ observed - (shapes @ observed).clip(0) ** 2 / ((shapes**2).sum(axis=1) + 1e-300)
    plausible = _DECAYS[misfit <= misfit.min() + Z**2 * max(1, misfit.min() / (len(known) - 2))]
    if plausible[-1] == 1:
        return HalfLife(reason=Reason.NO_FADING.format(lags=len(profile)))
    if plausible[0] == 0:
        return HalfLife(reason=Reason.FAST_FADING)
    return HalfLife(*-1 / np.log2([_DECAYS[misfit.argmin()], plausible[0], plausible[-1]]))
