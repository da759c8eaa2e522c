"""The result of a fit, and what follows from it."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, fields, replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from pcalib.core import chunked
from pcalib.core.arrays import Array, require_memory
from pcalib.core.centered import Centered
from pcalib.core.inputs import read_table
from pcalib.core.moments import describe_size
from pcalib.core.options import divisor_of, require_count, require_flags
from pcalib.core.table import Table

if TYPE_CHECKING:
    import pandas as pd


#: Entries whose sizes differ by less than this fraction are tied, for the purpose of signs.
TIE = 1e-8


def signs(directions: Array, tie: float = TIE) -> Array:
    """The ±1 that makes each column's largest entry positive; of near ties, the first."""
    sizes = np.abs(directions)
    leaders = np.argmax(sizes >= (1 - tie) * sizes.max(axis=0), axis=0)
    return np.copysign(1, directions[leaders, np.arange(len(leaders))])


@dataclass(frozen=True, eq=False, repr=False)
class Decomposition:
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

    def __post_init__(self) -> None:
        for value in vars(self).values():
            if isinstance(value, np.ndarray):
                value.flags.writeable = False

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        # Through the constructor, so that a copy is read-only too.
        return type(self), tuple(getattr(self, field.name) for field in fields(self))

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

    def standardize(self, X: Any) -> Any:
        """Any rows, centered and scaled as the fitted rows were."""
        if chunked.is_chunked(X):
            return chunked.map_rows(self.standardize, X, len(self.mean))
        table = self._read_features(X)
        table.require_finite()
        _require_room(*table.values.shape)
        return table.like(self._centered(table).block() / self.scale, table.labels)

    def transform(self, X: Any, whiten: bool = False) -> Any:
        """The scores Z = X_c V_k of any rows, centered and scaled as the fitted rows were.

        A frame gives a frame of the same kind, and a Dask array a lazy one. If the fit was of a
        frame too, columns are matched by label and others are ignored. With ``whiten``, each
        score is divided by its standard deviation, and a null component scores 0.
        """
        require_flags(whiten=whiten)
        if chunked.is_chunked(X):
            return chunked.map_rows(partial(self.transform, whiten=whiten), X, len(self.variances))
        table = self._read_features(X)
        return table.like(self._scores(table, whiten), self.component_names)

    def inverse_transform(self, Z: Any, whiten: bool = False) -> Any:
        """The points, in the original units, that have the scores ``Z``."""
        require_flags(whiten=whiten)
        if chunked.is_chunked(Z):
            return chunked.map_rows(
                partial(self.inverse_transform, whiten=whiten), Z, len(self.mean)
            )
        table = require_width(
            read_table(Z, self.component_names), len(self.variances), "components"
        )
        table.require_finite()
        return table.like(self._points(table.dense(), whiten), self.feature_names)

    def reconstruct(self, X: Any) -> Any:
        """Each row's projection on the fitted subspace (:prf:ref:`thm-min-error`)."""
        if chunked.is_chunked(X):
            return self.inverse_transform(self.transform(X))
        table = self._read_features(X)
        return table.like(self._points(self._scores(table, False), False), table.labels)

    def zca(self, X: Any) -> Any:
        """Whitened rows, turned back to the features' own axes (:prf:ref:`thm-zca`)."""
        if chunked.is_chunked(X):
            return self.transform(X, whiten=True) @ self.directions.T
        table = self._read_features(X)
        _require_room(*table.values.shape)
        return table.like(self._scores(table, True) @ self.directions.T, table.labels)

    def summary(self) -> pd.DataFrame:
        """Each component's standard deviation and share of the variance, as a table."""
        import pandas as pd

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

    def _read_features(self, X: Any) -> Table:
        return require_width(
            read_table(X, self.feature_names, self.mean), len(self.mean), "features"
        )

    def _centered(self, table: Table) -> Centered:
        return table.centered(self.mean - table.base, self.mean_remainder)

    def _scores(self, table: Table, whiten: bool) -> Array:
        W = self.directions / self.scale[:, None]
        if whiten:
            W /= np.sqrt(np.where(self.variances > 0, self.variances, np.inf))
        _require_room(table.values.shape[0], W.shape[1])
        with np.errstate(invalid="ignore", over="ignore"):
            scores = self._centered(table).times(W)
        if not np.isfinite(scores).all():
            table.require_finite()
            raise ValueError("The scores overflow float64. Check that X is in the fitted units.")
        return scores

    def _points(self, scores: Array, whiten: bool) -> Array:
        _require_room(len(scores), len(self.mean))
        points = scores @ ((self.loadings if whiten else self.directions).T * self.scale)
        points += self.mean
        return points


def component_names(k: int) -> list[str]:
    return [f"PC{number + 1}" for number in range(k)]


def require_width(table: Table, width: int, what: str) -> Table:
    if table.values.shape[1] != width:
        raise ValueError(
            f"The fit has {width} {what}, but this table has {table.values.shape[1]} columns. "
            "Give one column for each, with samples in rows."
        )
    return table


def _require_room(rows: int, columns: int) -> None:
    require_memory(rows * columns, f"A {rows:,} × {columns:,} result", "Pass the rows in batches.")
