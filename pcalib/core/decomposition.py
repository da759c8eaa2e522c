"""The result of a fit, and what follows from it."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
lazy import pandas as pd

from pcalib.core.arrays import Array
from pcalib.core.checks import divisor_of, require_count, require_flags
from pcalib.core.inputs.chunked import lazy_on_dask
from pcalib.core.inputs.features import Features, read_scores, require_room
from pcalib.core.results import Result, component_names, describe_size

#: Entries whose sizes differ by less than this fraction are tied, for the purpose of signs.
TIE = 1e-8


def signs(directions: Array, tie: float = TIE) -> Array:
    """The ±1 that makes each column's largest entry positive; of near ties, the first."""
    sizes = np.abs(directions)
    first = (sizes >= (1 - tie) * sizes.max(axis=0)).argmax(axis=0)
    return np.copysign(1, directions[first, np.arange(len(first))])


@dataclass(frozen=True, eq=False, repr=False)
class Decomposition(Result):
    """The principal components of a table, as :func:`pcalib.pca` returns them.

    It is immutable, can be pickled, and keeps no reference to the data.
    """

    #: The d × k matrix V_k, with orthonormal columns. The largest entry of each is positive.
    directions: Array
    #: λ₁ ≥ … ≥ λ_k. One that cannot be told from rounding is exactly 0, a *null* component.
    variances: Array
    #: The diagonal of S, which is each feature's variance after any scaling.
    feature_variances: Array
    #: What was subtracted from each column; zeros when not centering.
    mean: Array
    #: The digits of the mean that do not fit in ``mean``. They matter at large offsets.
    mean_remainder: Array
    #: What each column was divided by; ones when not scaling.
    scale: Array
    #: The number of rows, or the sum of their weights.
    n_samples: float
    #: How many samples' worth the :attr:`divisor` takes off for the fitted mean.
    ddof: float
    #: Whether the columns were centered.
    centered: bool
    #: Whether the columns were scaled.
    scaled: bool
    #: The column labels of a frame; None for an array.
    feature_names: tuple[Hashable, ...] | None
    #: The route that was taken.
    solver: str
    #: Σw²/Σw, for the weights w. It is 1 without weights.
    mean_weight: float = 1.0

    @property
    def features(self) -> Features:
        # The fitted columns, against which new rows are read.
        mean = self.mean, self.mean_remainder
        return Features(self.feature_names, *mean, self.scale, self.feature_variances)

    @property
    def divisor(self) -> float:
        """The n − ddof of the variances or, with weights, Σw − ddof · min(1, Σw²/Σw)."""
        return divisor_of(self.n_samples, self.mean_weight, self.ddof)

    @property
    def total_variance(self) -> float:
        """The trace of S, which is the variance of all d features, whatever k is."""
        return float(self.feature_variances.sum())

    @property
    def explained_ratio(self) -> Array:
        """Each component's share of the total variance."""
        return self.variances / self.total_variance

    @property
    def singular_values(self) -> Array:
        """σᵢ = √((n − 1) λᵢ), the singular values of X_c (:prf:ref:`thm-pca-svd`)."""
        return np.sqrt(self.divisor) * np.sqrt(self.variances)

    @property
    def loadings(self) -> Array:
        """The d × k matrix with columns vᵢ √λᵢ."""
        return self.directions * np.sqrt(self.variances)

    @property
    def rank(self) -> int:
        """How many of the k components are not null. With all kept, the rank of X_c."""
        return int(np.count_nonzero(self.variances))

    @property
    def component_names(self) -> list[str]:
        """PC1, PC2, and so on."""
        return component_names(len(self.variances))

    def leading(self, k: int) -> Decomposition:
        """The same fit with only its first ``k`` components."""
        require_count("k", k, 1, len(self.variances))
        return replace(
            self, directions=self.directions[:, :k].copy(), variances=self.variances[:k].copy()
        )

    @lazy_on_dask
    def standardize(self, X: Any) -> Any:
        """Any rows, centered and scaled as the fitted rows were."""
        table = self.features.read(X)
        table.require_finite()
        return table.like(self.features.standardize(table), table.labels)

    @lazy_on_dask
    def transform(self, X: Any, whiten: bool = False) -> Any:
        """The scores Z = X_c V_k of any rows, centered and scaled as the fitted rows were.

        A frame gives a frame of the same kind, and a Dask array a lazy one. If the fit was of a
        frame too, columns are matched by label and others are ignored. With ``whiten``, each
        score is divided by its standard deviation, and a null component scores 0.
        """
        require_flags(whiten=whiten)
        table = self.features.read(X)
        Z = self.features.scores(table, self.directions, self.variances if whiten else None)
        return table.like(Z, self.component_names)

    @lazy_on_dask
    def inverse_transform(self, Z: Any, whiten: bool = False) -> Any:
        """The points, in the original units, that have the scores ``Z``."""
        require_flags(whiten=whiten)
        table = read_scores(Z, len(self.variances))
        points = self.features.points(table.dense(), self.loadings if whiten else self.directions)
        return table.like(points, self.feature_names)

    @lazy_on_dask
    def reconstruct(self, X: Any) -> Any:
        """Each row's projection on the fitted subspace (:prf:ref:`thm-min-error`)."""
        table, V = self.features.read(X), self.directions
        Z = self.features.scores(table, V)  # X_c V
        return table.like(self.features.points(Z, V), table.labels)  # the mean, plus Z Vᵀ

    @lazy_on_dask
    def zca(self, X: Any) -> Any:
        """Whitened rows, turned back to the features' own axes (:prf:ref:`thm-zca`)."""
        table, V = self.features.read(X), self.directions
        require_room(*table.values.shape)
        return table.like(self.features.scores(table, V, self.variances) @ V.T, table.labels)

    def summary(self) -> pd.DataFrame:
        """Each component's standard deviation and share of the variance, as a table."""
        rows = {
            "Standard deviation": np.sqrt(self.variances),
            "Proportion of variance": self.explained_ratio,
            "Cumulative proportion": np.cumsum(self.explained_ratio),
        }
        return pd.DataFrame.from_dict(rows, orient="index", columns=self.component_names)

    def __repr__(self) -> str:
        table = self.summary().to_string(float_format="{:.4g}".format, max_cols=10)
        return f"{self._heading()}\n{table}"

    def _repr_html_(self) -> str:
        table = self.summary().to_html(float_format="{:.4g}".format, max_cols=10, border=0)
        return f"<p>{self._heading()}</p>\n{table}"

    def _heading(self) -> str:
        return f"PCA of {describe_size(self.n_samples, self.mean_weight, len(self.mean))}"
