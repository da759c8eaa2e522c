"""The result of the bootstrap."""

from dataclasses import dataclass, replace

import pandas as pd

from pcalib.core import Array, Decomposition, Result


@dataclass(frozen=True, eq=False)
class Bootstrap(Result):
    """Intervals for the population, in the columns ``estimate``, ``lower`` and ``upper``.

    The estimate is the sample's own value. A wide table overstates its leading variances, so their
    intervals may lie wholly below it (:prf:ref:`thm-spiked`).
    """

    #: The fit of the data itself.
    fit: Decomposition
    #: One row for each component.
    variances: pd.DataFrame
    #: The same for the shares of variance.
    explained_ratio: pd.DataFrame
    #: One row for each component and feature, so that ``loadings.loc["PC1"]`` is one component.
    loadings: pd.DataFrame
    #: For each draw and component, the angle in degrees to the fitted direction.
    angles: pd.DataFrame
    #: For each draw, the largest principal angle in degrees to the fitted subspace.
    subspace_angles: Array
    #: For each component, whether its variance can be told from its neighbors'. If not, the data
    #: does not fix its direction, and the intervals of all its loadings include 0.
    is_distinct: pd.Series = None
    #: The share of samples in which an interval is meant to cover the truth.
    level: float = 0.95

    def leading(self, k: int) -> Bootstrap:
        """The intervals of the first ``k`` components. The subspace's angles stay those of all."""
        fit = self.fit.leading(k)
        return replace(
            self,
            fit=fit,
            variances=self.variances[:k],
            explained_ratio=self.explained_ratio[:k],
            loadings=self.loadings[: k * len(fit.mean)],
            angles=self.angles.iloc[:, :k],
            is_distinct=self.is_distinct[:k],
        )
