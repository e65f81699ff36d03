"""Ratios of sums over independent units, such as mixed utterances out of all, and their intervals."""

import numpy as np

_DRAWS_AT_ONCE = 2_000_000
_MOST_UNITS = 2_000


def ratio(top: np.ndarray, bottom: np.ndarray, undefined: float = np.nan) -> np.ndarray:
    """``top / bottom``, and ``undefined`` where ``bottom`` is not above 0."""
    return np.divide(top, bottom, out=np.full(np.broadcast(top, bottom).shape, undefined), where=bottom > 0)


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
    at_once = _DRAWS_AT_ONCE // rows
    for done in range(0, resamples, at_once):
        draws = rng.integers(rows, size=(min(at_once, resamples - done), rows))
        times_drawn = np.array([np.bincount(draw, minlength=rows) for draw in draws])
        residuals, bottoms, residual_squares, products, bottom_squares = np.hsplit(times_drawn @ terms, 5)
        shift = ratio(residuals, bottoms, 0.0)
        squares = residual_squares - 2 * shift * products + shift**2 * bottom_squares
        error = np.sqrt(np.where(squares > 1e-12 * residual_squares, squares, 0))
        found.append(ratio(np.abs(residuals), error, np.inf))
    return np.vstack(found)
