"""How each column is centered and scaled, and how much of its variance is only rounding."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from pcalib.core.arrays import EPSILON, Array
from pcalib.core.moments import Moments
from pcalib.core.options import divisor_of

#: Null components hold no more than about this share of the variance, however coarse the type.
NEGLIGIBLE = 1e-7


def storage_noise(rounding: Array, variances: Array) -> Array:
    """The variance that each column's rounding may be blamed for (:eq:`eq-null-floor`).

    A column cannot lend more rounding than it has variance, so a constant one lends none.
    """
    most = np.minimum(4 * variances, NEGLIGIBLE * variances.mean())
    return np.minimum(rounding, np.sqrt(most)) ** 2


@dataclass(frozen=True)
class Columns:
    """The d columns as the solver sees them, after centering and scaling."""

    #: What each column is divided by: 1 unless scaling, and 1 for a constant column.
    scale: Array
    #: 1 / scale, but 0 where scaling would magnify mere rounding.
    multiplier: Array
    #: The mean that is left in: zero when centering.
    kept_mean: Array
    #: The diagonal of S.
    variances: Array
    #: The variance that rounding the stored values could lend to a direction along each column.
    noise: Array
    divisor: float

    @classmethod
    def of(cls, moments: Moments, base: Array, center: bool, scale: bool, ddof: float) -> Columns:
        divisor = divisor_of(moments.count, moments.mean_weight, ddof)
        mean = base + moments.origin + moments.offset
        deviation = np.sqrt(np.maximum(moments.sums_of_squares, 0) / divisor)
        rounding = moments.epsilon * np.hypot(mean, deviation)
        divide_by = multiplier = np.ones_like(mean)
        if scale:
            # 0.1 + 0.2 is as constant as 0.3. The last digit of a narrower type may be data.
            varies = deviation > np.minimum(rounding, EPSILON * np.abs(mean))
            divide_by = np.where(varies, deviation, 1.0)
            multiplier = (varies if center else 1.0) / divide_by
        kept_mean = np.zeros_like(mean) if center else mean
        size = np.hypot(deviation, kept_mean * np.sqrt(moments.count / divisor)) * multiplier
        noise = storage_noise(rounding * multiplier, size**2)
        # Noise of variance at most rounding²/12 has sample eigenvalues up to (1 + √(d/n))² times
        # that, which matters for wide tables. We allow twice as much.
        widening = max(1.0, (1 + (len(mean) / moments.rows) ** 0.5) ** 2 / 6)
        return cls(divide_by, multiplier, kept_mean, size**2, widening * noise, divisor)

    def covariance(self, moments: Moments) -> Array:
        """The book's S."""
        S = moments.scatter / self.divisor
        if self.kept_mean.any():
            S += np.outer(self.kept_mean, self.kept_mean * (moments.count / self.divisor))
        S *= self.multiplier
        S *= self.multiplier[:, None]
        return S

    def above_rounding(self, variances: Array, directions: Array) -> bool:
        """Whether every one of these descending variances exceeds its storage floor."""
        if variances[-1] > self.noise.max():
            return True
        return bool(np.all(variances > self.storage_floor(directions)))

    def storage_floor(self, directions: Array) -> Array:
        """The variance that rounding the stored values could give each direction."""
        return self.noise @ directions**2

    def product_floor(self, directions: Array) -> Array:
        """The variance that rounding in the product X_c v could give each direction."""
        return (4 * EPSILON * (np.sqrt(self.variances) @ np.abs(directions))) ** 2

    def scatter_floor(self, directions: Array) -> Array:
        """The variance that rounding in the entries of S could give each direction."""
        together = np.sqrt(self.variances) @ np.abs(directions)
        return EPSILON * (together**2 + 256 * self.variances @ directions**2)
