"""Many noisy estimates, each drawn towards their mean."""

import numpy as np


def between_variance(estimates: np.ndarray, variances: np.ndarray) -> float:
    """DerSimonian and Laird's estimate of the variance of the true values behind noisy estimates."""
    from statsmodels.stats.meta_analysis import combine_effects

    if len(estimates) < 2:
        return 0.0
    with np.errstate(all="ignore"):  # Its other figures are undefined where this one comes out below 0.
        return max(0.0, float(combine_effects(estimates, variances, method_re="dl").tau2))


def shrunken(estimates: np.ndarray, variances: np.ndarray) -> np.ndarray:
    """Each estimate, moved towards the mean of all: the noisier it is, the further."""
    between = between_variance(estimates, variances)
    mean = np.average(estimates, weights=1 / (variances + between))
    return mean + between / (between + variances) * (estimates - mean)
