"""What every rule starts from, and what it returns."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from pcalib.core import Array, Decomposition, Result, effective_count, pca


@dataclass(frozen=True, eq=False)
class Selection(Result):
    """A rule's answer, and the numbers behind it."""

    #: The name of the rule.
    rule: str
    #: How many components to keep. It may be 0.
    n_components: int
    #: For a rule that sets a bar, the share of variance that each component had to beat.
    thresholds: Array | None = field(default=None, repr=False)
    #: For a rule that ranks counts, the loss of keeping 0, 1, 2, … components.
    losses: Array | None = field(default=None, repr=False)


@dataclass(frozen=True, eq=False)
class Spectrum:
    """A full fit, seen without its constant columns and without its unit."""

    fit: Decomposition
    n: int
    d: int
    #: The min(n − 1, d) shares of the variance.
    shares: Array

    @classmethod
    def of(cls, X: Any, scale: bool) -> Spectrum:
        fit = pca(X, scale=scale)
        n = round(effective_count(fit.n_samples, fit.mean_weight))
        d = int(np.count_nonzero(fit.feature_variances))
        return cls(fit, n, d, fit.explained_ratio[: min(n - 1, d)])

    def matrix(self, X: Any) -> Array:
        """The centered columns that vary, in the unit that makes the total variance 1."""
        features = self.fit.features
        Y = features.standardize(features.read(X))[:, self.fit.feature_variances > 0]
        return Y / np.sqrt(self.fit.total_variance)

    def above(self, rule: str, thresholds: Any) -> Selection:
        """Keep components until the first that fails to beat its threshold."""
        thresholds = np.broadcast_to(thresholds, self.shares.shape)
        # The margin keeps rounding from breaking an exact tie.
        passed = self.shares > thresholds * (1 + 1e-9)
        return Selection(rule, int(np.cumprod(passed).sum()), thresholds=thresholds)
