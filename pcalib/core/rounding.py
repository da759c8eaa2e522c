"""How much variance rounding alone can account for (:eq:`eq-null-floor`)."""

from typing import NamedTuple

import numpy as np

from pcalib.core.arrays import EPSILON, Array

#: An eigenvalue of a product such as S is wrong by about 1e-16 λ₁. Above this fraction of λ₁,
#: that leaves it ten good digits.
RESOLVED = 1e-5
#: Null components hold no more than about this share of the variance, however coarse the type.
NEGLIGIBLE = 1e-7


class Rounding(NamedTuple):
    """The floors below which a direction's variance counts as 0."""

    #: The diagonal of S.
    variances: Array
    #: The variance that rounding the stored values could lend to a direction along each column.
    noise: Array
    #: Whether the rows are gone, so that every product is taken with S.
    one_pass: bool

    @classmethod
    def of(cls, variances: Array, errors: Array, n: int, one_pass: bool = False) -> Rounding:
        """For columns with these variances, whose stored values are off by about ``errors``."""
        d = len(variances)
        # A column cannot lend more rounding than it has variance, so a constant one lends none.
        most = np.minimum(4 * variances, NEGLIGIBLE / d * variances.sum())
        # Noise of variance at most error²/12 has sample eigenvalues up to (1 + √(d/n))² times
        # that, which matters for wide tables. We allow twice as much.
        widening = max(1.0, (1 + (d / n) ** 0.5) ** 2 / 6)
        return cls(variances, widening * np.minimum(errors, np.sqrt(most)) ** 2, one_pass)

    def is_below(self, variances: Array, V: Array) -> bool:
        """Whether the rounding of the stored values is below all these descending variances."""
        return variances[-1] > self.noise.max() or bool(np.all(variances > self.of_storage(V)))

    def of_storage(self, V: Array) -> Array:
        """The variance that rounding the stored values could give each direction."""
        return self.noise @ V**2

    def of_arithmetic(self, V: Array) -> Array:
        """The same for rounding in the entries of S, or else in the product X_c v."""
        together = np.sqrt(self.variances) @ np.abs(V)
        if self.one_pass:
            return EPSILON * (together**2 + 256 * self.variances @ V**2)
        return (4 * EPSILON * together) ** 2 + np.finfo(float).tiny

    def sum_of_residuals(self, left: Array, V: Array) -> float:
        """The sum of the variances that V has ``left`` in the columns; 0 if it is all rounding."""
        squares = V**2
        real = left > (8 * EPSILON) ** 2 * self.variances + squares @ self.of_arithmetic(V)
        total = float(left[real].sum())
        return total if total > self.noise @ np.maximum(1 - squares.sum(axis=1), 0) else 0.0
