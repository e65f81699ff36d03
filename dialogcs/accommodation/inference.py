"""Randomisation tests of a least-squares coefficient, and the intervals that agree with them.

With trigger x and outcome y both residualised on the controls, the coefficient is Σxy / Σx². A test
rearranges x in ways that leave its distribution as it is when nobody accommodates, and asks how often
|Σxy| comes out as large.
"""

from collections.abc import Iterable
from functools import lru_cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

__all__ = ["ALPHA", "DRAWS", "SIGNS", "Test", "Z", "flip_test", "shift_test", "stretched", "weaker", "widened"]

ALPHA = 0.05
DRAWS = 9_999
# Beyond these numbers, clusters share a sign and strata share a shift. The test stays exact and gets no slower.
SIGNS = 128
_SHIFTS = 24
# A longer stratum is shifted in pieces of this length, so that the time stays linear.
_LONGEST = 4096
_TIE = 1e-9
Z = NormalDist().inv_cdf(1 - ALPHA / 2)


class Test(NamedTuple):
    """For each outcome, the 95% interval, the two-sided p-value, and the estimate's spread under the null."""

    ci_low: np.ndarray
    ci_high: np.ndarray
    p: np.ndarray
    se: np.ndarray


def flip_test(xy: np.ndarray, xx: np.ndarray, seed: int = 0, xz: np.ndarray | None = None) -> Test:
    """Flip the signs of independent clusters' sums: ``xy`` is clusters by outcomes, ``xx`` has one for each.

    ``xz`` has the sums of the trigger times an orthonormal basis of the controls. Every pattern of signs is used
    where there are fewer than ``DRAWS``.
    """
    sums = _folded(np.column_stack([xy, xx] if xz is None else [xy, xx, xz]), SIGNS)
    return _invert(*_rescaled(sums.T @ _signs(len(sums), seed), xy.shape[1]))


@lru_cache(maxsize=8)
def _signs(clusters: int, seed: int) -> np.ndarray:
    if 2 ** (clusters - 1) <= DRAWS:
        bits = (np.arange(2 ** (clusters - 1)) >> np.arange(clusters)[:, None]) & 1
    else:
        bits = np.random.default_rng(seed).integers(2, size=(clusters, DRAWS + 1), dtype=np.int8)
        bits[:, 0] = 0
    return 1.0 - 2.0 * bits


def shift_test(blocks: Iterable[tuple[np.ndarray, np.ndarray]], outcomes: int, draws: int, seed: int = 0) -> Test:
    """Shift the trigger series circularly within each stratum, which keeps its runs and breaks its timing.

    A block holds whole strata, and is given with their sizes. Its columns are the residual outcomes, the
    residual trigger, and an orthonormal basis of the controls.
    """
    by_size: dict[int, list[np.ndarray]] = {}
    for block, whole in blocks:
        sizes = np.full((pieces := -(-whole // _LONGEST)).sum(), _LONGEST)
        sizes[np.cumsum(pieces) - 1] = (whole - 1) % _LONGEST + 1
        starts = np.cumsum(sizes) - sizes
        for size in np.unique(sizes[sizes > 1]).tolist():
            spectra = np.fft.rfft(block[starts[sizes == size][:, None] + np.arange(size)], axis=1)
            products = _folded(spectra * spectra[:, :, [outcomes]].conj(), _SHIFTS)
            by_size.setdefault(size, []).append(np.fft.irfft(products, size, axis=1))
    strata = [sums for size in sorted(by_size) for sums in _folded(np.concatenate(by_size[size]), _SHIFTS)]

    sizes = np.array([len(sums) for sums in strata])
    if np.log(sizes).sum() <= np.log(draws + 1):
        shifts = np.indices(sizes.tolist()).reshape(len(sizes), -1)
    else:
        shifts = (np.random.default_rng(seed).random((len(sizes), draws + 1)) * sizes[:, None]).astype(np.intp)
        shifts[:, 0] = 0
    total = strata[0].take(shifts[0], axis=0)
    for sums, shift in zip(strata[1:], shifts[1:], strict=True):
        total += sums.take(shift, axis=0)
    return _invert(*_rescaled(total.T, outcomes))


def _rescaled(draws: np.ndarray, outcomes: int) -> tuple[np.ndarray, np.ndarray]:
    """Σxy and Σx² of each draw, once its trigger is residualised again and brought back to the data's length.

    A rearranged trigger lies partly along the controls, where the residual outcome has nothing. Without this, the
    draws are too small and the test rejects too often in small corpora.
    """
    controls = draws[outcomes + 1 :]
    left = 1 - np.einsum("ij,ij->j", controls, controls) / draws[outcomes, 0]
    kept = np.compress(left > _TIE, draws[: outcomes + 1], axis=1) / np.sqrt(left[left > _TIE])
    return kept[:outcomes], kept[outcomes]


def weaker(one: Test, other: Test) -> Test:
    """The test that rejects only where both do. It is valid if either is."""
    return Test(
        np.minimum(one.ci_low, other.ci_low), np.maximum(one.ci_high, other.ci_high), np.maximum(one.p, other.p), one.se
    )


def widened(test: Test, estimate: np.ndarray, observed: np.ndarray, triggers: int) -> Test:
    """A shift test, with its interval no narrower than Wilson's for a rate ``observed`` over so many triggers.

    Shifts measure the noise among all openings, and a few triggers with a higher rate are noisier than that.
    """
    prior = Z**2 / triggers
    centre = estimate + (observed + prior / 2) / (1 + prior) - observed
    margin = np.sqrt(prior * observed * (1 - observed) + prior**2 / 4) / (1 + prior)
    return stretched(test, centre - margin, centre + margin)


def stretched(test: Test, low: np.ndarray, high: np.ndarray) -> Test:
    """The test with its interval stretched to ``low`` and ``high``, but still without 0 if the test rejects."""
    low, high = np.minimum(test.ci_low, low), np.maximum(test.ci_high, high)
    return test._replace(
        ci_low=np.where(test.ci_low > 0, np.maximum(low, _TIE), low),
        ci_high=np.where(test.ci_high < 0, np.minimum(high, -_TIE), high),
    )


def _folded(rows: np.ndarray, most: int) -> np.ndarray:
    """The rows, dealt into at most ``most`` piles and summed."""
    if len(rows) <= most:
        return rows
    padded = np.concatenate([rows, np.zeros((-len(rows) % most, *rows.shape[1:]), rows.dtype)])
    return padded.reshape(-1, most, *rows.shape[1:]).sum(axis=0)


def _invert(xy: np.ndarray, xx: np.ndarray) -> Test:
    """Test every coefficient b at once. Draw 0 is the data; ``xy`` is outcomes by draws.

    A draw counts against rejecting b when |xy - b·xx| is at least the data's, which is so for the b between
    two ratios. The interval holds the b that at least 5% of draws count for, within -1 and 1.
    """
    estimate = xy[:, 0] / xx[0]
    same = np.abs(xx) >= xx[0] * (1 - _TIE)
    xx_other = np.where(same, 0, xx)
    one, other = (xy[:, :1] - xy) / (xx[0] - xx_other), (xy[:, :1] + xy) / (xx[0] + xx_other)
    low, high = np.minimum(one, other) - _TIE, np.maximum(one, other) + _TIE
    low[:, same], high[:, same] = -np.inf, np.inf
    p = np.count_nonzero((low <= 0) & (high >= 0), axis=1) / len(xx)
    rank = int(np.ceil(ALPHA * len(xx) - _TIE))
    low.partition(rank - 1, axis=1)
    high.partition(-rank, axis=1)
    return Test(
        np.maximum(low[:, rank - 1], np.minimum(estimate, -1)),
        np.minimum(high[:, -rank], np.maximum(estimate, 1)),
        p,
        np.sqrt(np.einsum("ij,ij->i", xy, xy) / len(xx)) / xx[0],
    )
