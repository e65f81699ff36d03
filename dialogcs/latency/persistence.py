"""How long a trigger's pull lasts, and its half-life, read from the lag profile."""

from typing import Any

import numpy as np
import pandas as pd

from dialogcs.accommodation.inference import ALPHA, Z

__all__ = ["persistence", "persistence_in_words"]

_DECAYS = np.linspace(0, 1, 2001)
_MIN_LAGS = 3


def persistence(lags: pd.DataFrame) -> pd.Series:
    """``lasts`` counts the lags, from the first on, that are all significantly above 1 under both baselines.

    Testing in order and stopping at the first failure needs no correction. ``lasts_with_drift`` asks only
    ``matched``, and ``tested`` counts the lags that have a test under both. The ``half_life`` h, in own turns,
    is that of log odds ratio = a·2^(-(lag - 1) / h), fitted to the ``matched`` profile. It is NaN, with a
    ``reason``, unless the pull is shown to outlast one turn and to fade.
    """
    matched, local = (lags[lags["baseline"] == name] for name in ("matched", "local"))
    found = [((one["p"] < ALPHA) & (one["odds_ratio"] > 1)).to_numpy() for one in (matched, local)]
    result: dict[str, Any] = {
        "lasts": _run(found[0] & found[1]),
        "lasts_with_drift": _run(found[0]),
        "tested": _run(matched["p"].notna().to_numpy() & local["p"].notna().to_numpy()),
        "lags": len(matched),
    }
    result |= dict.fromkeys(("half_life", "ci_low", "ci_high"), np.nan) | {"reason": None}
    if not result["tested"]:
        result["reason"] = matched["reason"].iloc[0] or local["reason"].iloc[0]
    elif not result["lasts_with_drift"]:
        result["reason"] = "no pull is found at the first turn"
    elif result["lasts"] >= 2:
        result |= _half_life(matched)
    elif result["lasts_with_drift"] > result["lasts"]:
        result["reason"] = "a lasting pull cannot be told from a slow drift that partners share"
    elif result["tested"] < 2:
        result["reason"] = "the data are too few, or the conversations too short, to test later turns"
    else:
        result["reason"] = "no pull is found beyond the first turn"
    return pd.Series(result, dtype=object, name="persistence")


def _run(flags: np.ndarray) -> int:
    return int(np.cumprod(flags).sum())


def _half_life(profile: pd.DataFrame) -> dict[str, Any]:
    """Weighted least squares over a grid of decays. A poor fit widens the interval."""
    known = profile[(profile["ci_low"] > 0) & np.isfinite(profile["ci_high"])]
    if len(known) < _MIN_LAGS:
        return {"reason": f"fewer than {_MIN_LAGS} lags can be estimated"}
    precision = 2 * Z / np.log(known["ci_high"] / known["ci_low"]).to_numpy()
    observed = np.log(known["odds_ratio"].to_numpy()) * precision
    shapes = _DECAYS[:, None] ** (known["lag"].to_numpy() - 1) * precision
    misfit = observed @ observed - (shapes @ observed).clip(0) ** 2 / ((shapes**2).sum(axis=1) + 1e-300)
    plausible = _DECAYS[misfit <= misfit.min() + Z**2 * max(1, misfit.min() / (len(known) - 2))]
    if plausible[-1] == 1:
        return {"reason": f"the pull is not shown to fade within {len(profile)} turns"}
    if plausible[0] == 0:
        return {"reason": "the pull may fade too fast to measure"}
    half_lives = -1 / np.log2([_DECAYS[misfit.argmin()], plausible[0], plausible[-1]])
    return dict(zip(("half_life", "ci_low", "ci_high"), half_lives, strict=True))


def persistence_in_words(row: pd.Series) -> str:
    """One to three sentences for a row of ``persistence``."""
    lasts, with_drift = int(row["lasts"]), int(row["lasts_with_drift"])
    if not row["tested"] or not lasts:
        return f"How long the pull lasts cannot be told: {row['reason']}."
    if lasts == row["tested"] == 1:
        return "The pull shows in the responder's next turn; these data cannot tell whether it lasts longer."
    if lasts == 1:
        sentences = ["The pull shows in the responder's next turn, and is not established beyond it."]
    else:
        least = "at least " * bool(lasts == row["tested"])
        sentences = [f"The pull can be traced for {least}{lasts} of the responder's own turns."]
    if with_drift > lasts:
        sentences.append(
            f"The odds stay raised for {with_drift} turns, but that may be a slow drift that partners share."
        )
    if not pd.isna(row["half_life"]):
        sentences.append(
            f"Its half-life is {row['half_life']:.1f} turns (95% interval {row['ci_low']:.1f} to {row['ci_high']:.1f})."
        )
    elif lasts > 1:
        sentences.append(f"No half-life can be estimated: {row['reason']}.")
    return " ".join(sentences)
