"""Sparse components, and the variance that they really explain."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pcalib.core import Array, Decomposition, Result, component_names, lazy_on_dask
from pcalib.family import View


@dataclass(frozen=True, eq=False, repr=False)
class SparseFit(Result):
    """Sparse components, called SC1, SC2, … in the order in which they were found."""

    #: The d × k matrix W. Its columns have length 1, and need not be orthogonal.
    directions: Array
    #: What each component adds to the earlier ones (:prf:ref:`thm-adjusted-variance`).
    variances: Array
    #: The d × k matrix SW of the features' covariances with the scores.
    covariances: Array
    #: The PCA of the data within the span of the directions.
    within: Decomposition

    @property
    def explained_ratio(self) -> Array:
        """Each adjusted variance as a share of the total variance."""
        return self.variances / self.within.total_variance

    @property
    def score_variances(self) -> Array:
        """The plain variance of each column of scores. Their sum counts some variance twice."""
        return np.sum(self.directions * self.covariances, axis=0)

    @property
    def feature_names(self) -> tuple[Hashable, ...] | None:
        """The column labels of a frame; None for an array."""
        return self.within.feature_names

    @property
    def component_names(self) -> list[str]:
        """SC1, SC2, and so on."""
        return component_names(len(self.variances), "SC")

    @lazy_on_dask
    def transform(self, X: Any) -> Any:
        """The scores X_c W of any rows, centered and scaled as the fitted rows were."""
        features = self.within.features
        table = features.read(X)
        return table.like(features.scores(table, self.directions), self.component_names)

    def table(self) -> pd.DataFrame:
        """The directions, for the features that some component uses."""
        table = self.within.features.tabulate(self.directions, self.component_names)
        return table[self.directions.any(axis=1)]

    def __repr__(self) -> str:
        shown = self.table().map(lambda entry: f"{entry:.3f}" if entry else "")
        shares = pd.DataFrame([self.explained_ratio], ["adjusted share"], shown.columns)
        return pd.concat([shown, shares.map("{:.1%}".format)]).to_string(max_rows=100)

    def _view(self) -> View:
        to_scores = self.within.loadings.T @ self.directions / np.sqrt(self.score_variances)
        return _SparseView(self.within, turn=np.linalg.inv(to_scores).T, sparse=self)


@dataclass(frozen=True, eq=False, kw_only=True)
class _SparseView(View):
    sparse: SparseFit

    @property
    def is_plain(self) -> bool:
        return False

    @property
    def names(self) -> list[str]:
        return self.sparse.component_names

    @property
    def pattern(self) -> Array:
        return self.covariances @ np.linalg.inv(self.to_scores.T @ self.to_scores)

    @property
    def loadings(self) -> Array:
        return self.sparse.directions * np.sqrt(self.sparse.score_variances)

    @property
    def covariances(self) -> Array:
        return self.sparse.covariances / np.sqrt(self.sparse.score_variances)

    @property
    def variances(self) -> Array:
        return self.sparse.variances

    def scores_of(self, Y: Array, whiten: bool = False) -> Array:
        Z = Y @ self.sparse.directions
        return Z / np.sqrt(self.sparse.score_variances) if whiten else Z

    def scores(self, X: Any, whiten: bool = False) -> Array:
        Z = np.asarray(self.sparse.transform(X))
        return Z / np.sqrt(self.sparse.score_variances) if whiten else Z
