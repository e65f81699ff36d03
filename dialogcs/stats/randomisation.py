"""Randomisation tests of a least-squares coefficient, and the intervals that agree with them.

With treatment x and outcome y both residualised on the controls z, the coefficient is Σxy / Σx². A test
rearranges x in ways that leave its distribution as it is when there is no effect, and asks how often
|Σxy| comes out as large. Each rearrangement is a draw, and draw 0 is the data.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from scipy import special

ALPHA = 0.05
Z = NormalDist().inv_cdf(1 - ALPHA / 2)
DRAWS = 9_999
FEWER_DRAWS = 1_999
# Beyond these numbers, clusters share a sign and strata share a shift. The test stays exact and gets no slower.
SIGNS = 128
_SHIFTS = 24
# A longer stratum is shifted in pieces of this length, so that the time stays linear.
_LONGEST = 4096
TIE = 1e-9


class Test(NamedTuple):
    """For each outcome, the 95% interval, the two-sided p-value of the value tested, and the estimate's spread."""

    ci_low: np.ndarray
    ci_high: np.ndarray
    p: np.ndarray
    se: np.ndarray


class Sums(NamedTuple):
    """For each cluster, the sum of x times each outcome y, times itself, and times each control z, if there are any.

    The controls are an orthonormal basis. For a plain mean, ``xy`` has the clusters' totals and ``xx`` their sizes.
    """

    xy: np.ndarray
    xx: np.ndarray
    xz: np.ndarray | None = None


class Series(NamedTuple):
    """Series in time, one after another, and their ``sizes``. The ``columns`` are each y, then x, then each z."""

    columns: np.ndarray
    sizes: np.ndarray


def t_test(
    estimate: np.ndarray, error: np.ndarray | float, null: np.ndarray | float = 0.0, freedom: float = np.inf
) -> Test:
    """Student's test of the value ``null``; with no degrees of ``freedom`` given, the normal one."""
    margin = error * special.stdtrit(freedom, 1 - ALPHA / 2)
    p = 2 * special.stdtr(freedom, -np.abs(estimate - null) / error)
    return Test(estimate - margin, estimate + margin, p, np.full(len(estimate), error))


def flip_test(sums: Sums, seed: int = 0, null: np.ndarray | float = 0.0, draws: int = DRAWS) -> Test:
    """Flip the signs of independent clusters' sums: in every way, or in ``draws`` random ways if there are more.

    >>> flip_test(Sums(np.full((8, 1), 0.5), np.ones(8))).p.tolist()
    [0.0078125]
    """
    rows = _folded(np.column_stack([part for part in sums if part is not None]), SIGNS)
    return _test_of(rows.T @ _signs(len(rows), draws, seed), sums.xy.shape[1], null)


def _signs(clusters: int, draws: int, seed: int) -> np.ndarray:
    """+1 and -1, with a row for each cluster and a column for each draw."""
    if 2 ** (clusters - 1) <= draws:  # The binary digits of 0, 1, 2, ... are all the patterns.
        flipped = (np.arange(2 ** (clusters - 1)) >> np.arange(clusters)[:, None]) % 2 == 1
    else:
        random_bytes = np.frombuffer(np.random.default_rng(seed).bytes(clusters * (draws + 1)), np.uint8)
        flipped = random_bytes.reshape(clusters, draws + 1) >= 128
        flipped[:, 0] = False
    return (1 - 2 * flipped.astype(np.int8)).astype(float)


def shift_test(series: Iterable[Series], outcomes: int, seed: int = 0, null: np.ndarray | float = 0.0) -> Test:
    """Shift the treatment circularly within each series, which keeps its runs and breaks its timing.

    Every shift is tried, or ``FEWER_DRAWS`` random ones if there are more.
    """
    by_length = defaultdict(list)
    for columns, sizes in series:
        for strata in _strata_of_equal_length(columns, sizes):
            by_length[strata.shape[1]].append(_sums_at_every_shift(strata, treatment=outcomes))
    strata_sums = [sums for size in sorted(by_length) for sums in _folded(np.concatenate(by_length[size]), _SHIFTS)]
    shifts = _shifts(np.array([len(sums) for sums in strata_sums]), FEWER_DRAWS, seed)
    total = strata_sums[0].take(shifts[0], axis=0)
    for sums, shift in zip(strata_sums[1:], shifts[1:], strict=True):
        total += sums.take(shift, axis=0)
    return _test_of(total.T, outcomes, null)


def _strata_of_equal_length(columns: np.ndarray, sizes: np.ndarray) -> Iterator[np.ndarray]:
    """Arrays of strata × rows × columns. A stratum of one row cannot be shifted, and is left out."""
    starts_by_length, end = defaultdict(list), 0
    for size in sizes.tolist():
        for start in range(end, end + size, _LONGEST):
            starts_by_length[min(end + size - start, _LONGEST)].append(start)
        end += size
    for length, starts in starts_by_length.items():
        if length > 1:
            yield columns.take(np.add.outer(starts, np.arange(length)), axis=0)


def _sums_at_every_shift(strata: np.ndarray, treatment: int) -> np.ndarray:
    """Σ (shifted treatment × each column), as strata × shifts × columns. One Fourier transform gives all shifts."""
    spectra = np.fft.rfft(strata, axis=1)
    spectra *= spectra[:, :, treatment, None].conj()
    return np.fft.irfft(_folded(spectra, _SHIFTS), strata.shape[1], axis=1)


def _shifts(lengths: np.ndarray, draws: int, seed: int) -> np.ndarray:
    """How far to shift, with a row for each stratum and a column for each draw."""
    if np.log(lengths).sum() <= np.log(draws + 1):
        return np.indices(lengths.tolist()).reshape(len(lengths), -1)
    shares = np.random.default_rng(seed).random((len(lengths), draws + 1))
    shifts = (shares * lengths[:, None].astype(float)).astype(np.intp)
    shifts[:, 0] = 0
    return shifts


def _folded(rows: np.ndarray, most: int) -> np.ndarray:
    """The rows, added up in at most ``most`` groups: row 0 with row ``most``, and so on."""
    if len(rows) <= most:
        return rows
    padded = np.concatenate([rows, np.zeros((-len(rows) % most, *rows.shape[1:]), rows.dtype)])
    return padded.reshape(-1, most, *rows.shape[1:]).sum(axis=0)


def _test_of(draws: np.ndarray, outcomes: int, null: np.ndarray | float) -> Test:
    """The test, from the rows Σxy (for each outcome), Σx² and Σxz (for each control) of every draw.

    A rearranged treatment lies partly along the controls, where the residual outcome has nothing. So it is
    residualised again, and brought back to the data's length. Without that, the draws are too small, and the test
    rejects too often on little data.
    """
    xy, xx, xz = draws[:outcomes], draws[outcomes], draws[outcomes + 1 :]
    share_left = 1 - np.einsum("ij,ij->j", xz, xz) / xx[0]
    usable = share_left > TIE
    length = np.sqrt(share_left[usable])
    return _inverted(np.compress(usable, xy, axis=1) / length, xx[usable] / length, null)


def _inverted(xy: np.ndarray, xx: np.ndarray, null: np.ndarray | float) -> Test:
    """Test every possible coefficient b at once. The interval holds those that are not rejected.

    A draw supports b when its |xy - b·xx| is at least the data's, which is so for the b between two ratios.
    b is rejected if fewer than 5% of draws support it, and p is the share that support ``null``.
    """
    like_the_data = np.abs(xx) >= xx[0] * (1 - TIE)  # These support every b.
    xx_of_draw = np.where(like_the_data, 0, xx)
    one, other = (xy[:, :1] - xy) / (xx[0] - xx_of_draw), (xy[:, :1] + xy) / (xx[0] + xx_of_draw)
    spread = np.sqrt(np.einsum("ij,ij->i", xy, xy) / len(xx)) / xx[0]
    rounding = TIE * spread[:, None]
    low, high = np.minimum(one, other) - rounding, np.maximum(one, other) + rounding
    np.copyto(low, -np.inf, where=like_the_data)
    np.copyto(high, np.inf, where=like_the_data)
    tested = np.reshape(null, (-1, 1))
    p = np.array([np.count_nonzero(supports) for supports in (low <= tested) & (tested <= high)]) / len(xx)

    needed = int(np.ceil(ALPHA * len(xx) - TIE))
    low.partition(needed - 1, axis=1)
    high.partition(-needed, axis=1)
    return Test(low[:, needed - 1], high[:, -needed], p, spread)
