"""A wild bootstrap test of whether units differ from each other, when each is seen in several independent blocks."""

import numpy as np

_DRAWS = 1_999
_GOLDEN = (1 + 5**0.5) / 2
# Beyond this many, blocks share a multiplier.
_MULTIPLIERS = 128


def units_differ(
    departure: np.ndarray, weight: np.ndarray, unit: np.ndarray, block: np.ndarray, seed: int = 0
) -> float:
    """The p-value for all units' having one true value.

    Each row has its ``departure`` from the common estimate (a score) and its ``weight`` (an information). The
    statistic sums the products of one unit's departures in different blocks. Each draw multiplies every block by a
    random number, and has its common estimate fitted again.

    The multipliers are signs. But departures are skewed where events are rare, and signs cannot mimic that. So
    Mammen's two skewed multipliers are tried as well, and the larger p counts.
    """
    rng = np.random.default_rng(seed)
    groups = min(block.max() + 1, _MULTIPLIERS)
    group = rng.permutation(block.max() + 1)[block] % groups
    information = np.bincount(unit, weight)
    sums = np.bincount(unit * groups + group, departure, len(information) * groups).reshape(-1, groups)
    sums -= np.outer(information / information.sum(), sums.sum(axis=0))
    products = sums.T @ (sums / (information + information.mean())[:, None])
    np.fill_diagonal(products, 0)
    draws = rng.random((_DRAWS, groups))
    signs, mammen = np.where(draws < 0.5, -1.0, 1.0), np.where(draws < _GOLDEN / 5**0.5, 1 - _GOLDEN, _GOLDEN)
    as_large = max(((one @ products * one).sum(axis=1) >= products.sum() - 1e-9).sum() for one in (signs, mammen))
    return (1 + int(as_large)) / (1 + _DRAWS)
