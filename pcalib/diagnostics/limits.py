"""The values of T² and Q that an ordinary row passes with a given probability."""

import numpy as np
lazy from scipy import stats

from pcalib.core import Array


def held_out_limit(values: Array, alpha: float) -> float:
    """A limit for new rows, from rows that were held out (:prf:ref:`alg-control-limits`)."""
    n = len(values)
    if alpha * (n + 1) >= 1:
        return float(np.quantile(values, 1 - alpha, method="weibull"))
    # The limit lies beyond the largest value. Take the tail of the cube roots as exponential.
    m = max(2, int(min(n / 5, np.sqrt(n))))
    start, *tail = np.sort(np.cbrt(values))[-m - 1 :]
    # For many values this is the logarithm of the rarity. For few, it allows for their error.
    reach = 1.5 * m * (((m + 1) / (alpha * (n + 1))) ** (1 / (1.5 * m)) - 1)
    return float((start + reach * (np.mean(tail) - start)) ** 3)


def fitted_limit(values: Array, gaussian: float, alpha: float) -> float:
    """The Gaussian limit or, if too many rows pass it, one that continues their own tail.

    The largest values take no part, so that outliers cannot raise the limit over themselves.
    """
    n = len(values)
    if np.sum(values > gaussian) <= stats.binom.isf(0.1, n, alpha):
        return gaussian
    beyond = np.clip(5 / n, 0.05, 0.2)
    low, high = np.quantile(np.cbrt(values), [1 - 4 * beyond, 1 - beyond], method="median_unbiased")
    return max(gaussian, float(high + (high - low) * np.log(beyond / alpha) / np.log(4)) ** 3)


def gaussian_limit(weights: Array, n: int, alpha: float) -> float:
    """A quantile of Σ weightᵢ ωᵢ², for ω uniform on the sphere in n − 1 dimensions.

    By :prf:ref:`thm-control-limits` both statistics are such sums. Equal weights give a beta
    distribution, and for others a shifted gamma has the right mean, variance and skewness.
    """
    N, k = n - 1, int(np.count_nonzero(weights))
    if k == 0:
        return 0.0
    if np.ptp(weights[:k]) <= 1e-9 * weights[0]:
        share = stats.beta.isf(alpha, k / 2, (N - k) / 2) if k < N else 1
        return float(weights[0] * share * (1 + 1e-8))  # Rounding alone must raise no alarm.
    mean = weights.sum() / N
    deviations = np.pad(weights[:k], (0, N - k)) / mean - 1
    variance = 2 * np.sum(deviations**2) / (N * (N + 2))
    third = 8 * np.sum(deviations**3) / (N * (N + 2) * (N + 4))
    skewness = third / variance**1.5
    return float(mean * (1 + stats.pearson3.isf(alpha, skewness) * np.sqrt(variance)))
