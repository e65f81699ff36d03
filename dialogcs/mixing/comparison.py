"""Gambäck and Das's Table 1 for any corpora, with intervals, beside the published rows."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from dialogcs.errors import AnalysisError
from dialogcs.mixing.counts import MixingCounts
from dialogcs.mixing.indices import Weights, level_ratios
from dialogcs.stats.ratios import ratio_intervals

_SHARES = ("mixed_share", "delta")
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


def corpus_levels(corpora: Mapping[str, MixingCounts], weights: Weights, resamples: int, seed: int) -> pd.DataFrame:
    """A row of ``mixing_metrics`` for each corpus, with 95% bootstrap intervals over its conversations."""
    table = pd.DataFrame([{"corpus": name} | _row(one, weights, resamples, seed) for name, one in corpora.items()])
    return table[sorted(table, key=lambda column: column.startswith("share_"))]
