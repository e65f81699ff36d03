"""Gambäck and Das's Table 1 for any corpora, with intervals, beside the published rows."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from corpora_adapters import Transcripts
from dialogcs.errors import AnalysisError
from dialogcs.mixing.arrays import ratio
from dialogcs.mixing.counts import MixingCounts, count_mixing
from dialogcs.mixing.indices import Weights, level_ratios
from dialogcs.mixing.words import check_tags

__all__ = ["check_resampling", "compare_corpora", "published_levels", "ratio_intervals"]

_SHARES = ("mixed_share", "delta")
_CELLS_AT_ONCE = 2_000_000
_MOST_UNITS = 2_000
_FEW_UNITS = 8


def published_levels() -> pd.DataFrame:
    """Table 1 of Gambäck and Das (2016), under this package's column names.

    Returns:
        A row for each of their six corpora. Percentages are given as shares.

    Example:
        >>> published_levels().set_index("corpus")["cc"].to_dict()
        {'Dutch-Turkish': 14.5, 'English-Hindi': 20.26, 'English-Spanish': 21.97, ...}
    """
    return pd.read_csv(Path(__file__).with_name("published_levels.csv"))


def ratio_intervals(
    top: np.ndarray, bottom: np.ndarray, resamples: int, rng: np.random.Generator
) -> tuple[np.ndarray, np.ndarray]:
    """95% symmetric bootstrap-t intervals for ``Σtop/Σbottom`` in each column, resampling the rows.

    Mixing is very uneven between conversations, and plain percentile intervals are then too narrow. Where the
    bootstrap has no finite answer, as with two or three rows, Student's t stands in, and no interval is narrower
    than that one. The limits are NaN if fewer than two rows count, or none differs from the others.
    """
    from scipy.special import stdtrit

    if len(top) > _MOST_UNITS:  # Random groups of rows vary as the rows do, and are far quicker to resample.
        group = rng.permutation(len(top)) % _MOST_UNITS
        top, bottom = (np.column_stack([np.bincount(group, c) for c in part.T]) for part in (top, bottom))
    estimate = ratio(top.sum(axis=0), bottom.sum(axis=0))
    residual = top - np.nan_to_num(estimate) * bottom
    se = ratio(np.sqrt((residual**2).sum(axis=0)), bottom.sum(axis=0))
    critical = np.quantile(_resampled_t(residual, bottom, resamples, rng), 0.95, axis=0, method="higher")
    counted = np.count_nonzero(bottom, axis=0)
    student = stdtrit(np.maximum(counted - 1, 1), 0.975) * np.sqrt(ratio(counted, counted - 1))
    margin = np.where(np.isfinite(critical), np.maximum(critical, student), student) * se
    margin[~(se > 1e-12 * estimate)] = np.nan
    return np.maximum(estimate - margin, 0), estimate + margin


def _resampled_t(residual: np.ndarray, bottom: np.ndarray, resamples: int, rng: np.random.Generator) -> np.ndarray:
    """For each resample and column, how many of its own standard errors it lies from the estimate."""
    rows, found = len(residual), []
    terms = np.hstack([residual, bottom, residual**2, residual * bottom, bottom**2])
    for done in range(0, resamples, step := _CELLS_AT_ONCE // rows):
        draws = rng.integers(rows, size=(min(step, resamples - done), rows))
        times_drawn = np.array([np.bincount(draw, minlength=rows) for draw in draws])
        r, b, rr, rb, bb = np.hsplit(times_drawn @ terms, 5)
        shift = ratio(r, b, 0.0)
        squares = rr - 2 * shift * rb + shift**2 * bb
        found.append(ratio(np.abs(r), np.sqrt(np.where(squares > 1e-12 * rr, squares, 0)), np.inf))
    return np.vstack(found)


def _row(counts: MixingCounts, weights: Weights, resamples: int, seed: int) -> dict[str, Any]:
    sums = counts.tallies["conversation"].sums
    measured = sums["utterances"] > 0
    sums = counts.blocks or {name: column[measured] for name, column in sums.items()}
    units, ratios = len(sums["utterances"]), level_ratios(sums, weights)
    row = {"conversations": int(measured.sum()), **counts.metrics("corpus", weights).to_dict("records")[0]}
    low = high = np.full(len(ratios), np.nan)
    if units > 1 and resamples:
        top, bottom = (np.column_stack(part).astype(float) for part in zip(*ratios.values(), strict=True))
        low, high = ratio_intervals(top, bottom, resamples, np.random.default_rng(seed))
        what = "blocks of its one conversation" if counts.blocks else "conversations"
        caution = ", too few for more than a rough guide" if units < _FEW_UNITS else ""
        row["intervals"] = f"over {units:,} {what}{caution}"
    else:
        row["intervals"] = "none: only one short conversation" if resamples else "none asked for"
    for name, lower, upper in zip(ratios, low, high, strict=True):
        row |= {f"{name}_low": lower, f"{name}_high": np.minimum(upper, 1) if name in _SHARES else upper}
    return row


def check_resampling(resamples: int, seed: int) -> None:
    if not (resamples == 0 or 100 <= resamples <= 1_000_000):
        raise AnalysisError(f"`resamples=` is from 100 to 1,000,000, or 0 for no intervals, not {resamples}.")
    if seed < 0:
        raise AnalysisError(f"`seed=` is a whole number, 0 or more, not {seed}.")


def compare_corpora(
    corpora: Mapping[str, Transcripts | MixingCounts],
    *,
    ambiguous: bool = False,
    weights: Weights | None = None,
    resamples: int = 2000,
    seed: int = 0,
) -> pd.DataFrame:
    """A row of ``mixing_metrics`` for each corpus, with 95% bootstrap intervals over its conversations.

    Each of Gambäck and Das's averages gets limits, as in ``cc_low`` and ``cc_high``. A corpus of one conversation
    is resampled in 20 blocks of successive utterances; ``intervals`` says what was resampled.

    Args:
        corpora: By name. For other settings than the defaults, give the result of ``count_mixing``.
        ambiguous: Whether ambiguous words count as mixing, as they do in ``published_levels``.
        weights: Gambäck and Das's, by default as they set them.
        resamples: The number of bootstrap samples; 0 for no intervals.
        seed: Seeds the resampling.

    Returns:
        ``corpus``, ``conversations``, the columns of ``mixing_metrics``, ``intervals`` and the limits.

    Example:
        >>> from corpora_adapters import read
        >>> compare_corpora({"kitchen": read("examples/kitchen.csv")})["intervals"].item()
        'over 2 conversations, too few for more than a rough guide'
    """
    check_resampling(resamples, seed)
    rows = []
    for name, corpus in corpora.items():
        counts = (
            corpus if isinstance(corpus, MixingCounts) else count_mixing(corpus, "conversation", ambiguous=ambiguous)
        )
        try:
            check_tags(counts.untagged, counts.languages.sum())
        except AnalysisError as error:
            raise AnalysisError(error.message, name) from None
        rows.append({"corpus": name} | _row(counts, weights or Weights(), resamples, seed))
    table = pd.DataFrame(rows)
    return table[sorted(table, key=lambda column: column.startswith("share_"))]
