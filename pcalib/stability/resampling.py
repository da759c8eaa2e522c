"""How far components would move with another sample."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.linalg import orth
from scipy.optimize import linear_sum_assignment

from pcalib.core.arrays import Array, require_memory
from pcalib.core.decomposition import Decomposition
from pcalib.core.fitting import NoVarianceError, pca
from pcalib.core.inputs import read_table
from pcalib.core.labeled import by_feature, feature_labels
from pcalib.core.options import require_count, require_fraction
from pcalib.core.progress import rounds


@dataclass(frozen=True, eq=False)
class Bootstrap:
    """Percentile intervals. Each table has the columns ``estimate``, ``lower`` and ``upper``."""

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


def bootstrap(
    X: Any,
    n_components: int | float | None = None,
    *,
    scale: bool = False,
    draws: int = 1000,
    level: float = 0.95,
    rng: Any = None,
) -> Bootstrap:
    """Refit on rows drawn with replacement (:prf:ref:`alg-bootstrap`).

    Each draw's components are matched to the fitted ones, in order and in sign. The intervals
    assume independent rows, and cover too seldom when variances are close or d is not small
    beside n. ``rng`` is a seed or a NumPy generator.
    """
    require_count("draws", draws, 2)
    require_fraction("level", level)
    fit, rng = pca(X, n_components, scale=scale), np.random.default_rng(rng)
    # Not the standardized matrix: the stored values show which variances are only rounding.
    values, (d, k) = read_table(X).values, fit.directions.shape
    n = values.shape[0]
    basis, fitted = None, fit.directions
    if d > 2 * n and not scale:
        # Every draw lies in the span of the rows, which has far fewer dimensions.
        span = pca(X, n)
        basis, values = span.directions, np.asarray(span.transform(X))
        fitted = basis.T @ fit.directions
    candidates = min(2 * k + 2, n, d)  # a component may trade places with one just past the cut
    require_memory(2 * draws * d * k, f"Keeping {draws:,} draws", "Ask for fewer components.")
    variances, shares, loadings = (
        np.zeros((draws, k)),
        np.zeros((draws, k)),
        np.zeros((draws, k, d)),
    )
    cosines, subspace_angles = np.zeros((draws, k)), np.full(draws, 90.0)
    for draw in rounds(draws, "bootstrap"):
        counts = np.bincount(rng.integers(n, size=n), minlength=n)
        # Rows that were not drawn are only needed where the rest are too few to give candidates.
        rows = counts > 0 if np.count_nonzero(counts) > candidates else slice(None)
        try:
            other = pca(values[rows], candidates, scale=scale, weights=counts[rows])
        except NoVarianceError:
            continue
        overlap = fitted.T @ other.directions
        kept, match = linear_sum_assignment(overlap**2, maximize=True)
        variances[draw], shares[draw] = other.variances[match], other.explained_ratio[match]
        aligned = other.loadings[:, match] * np.copysign(1, overlap[kept, match])
        loadings[draw] = (aligned if basis is None else basis @ aligned).T
        cosines[draw] = np.abs(overlap[kept, match])
        subspace_angles[draw] = _angles(fitted, other.directions[:, :k])[-1]

    def intervals(estimate: Array, samples: Array, index: Any) -> pd.DataFrame:
        lower, upper = np.quantile(
            samples.reshape(draws, -1), [(1 - level) / 2, (1 + level) / 2], 0
        )
        return pd.DataFrame({"estimate": estimate.ravel(), "lower": lower, "upper": upper}, index)

    names = fit.component_names
    pairs = pd.MultiIndex.from_product([names, feature_labels(fit).to_flat_index()])
    return Bootstrap(
        fit,
        intervals(fit.variances, variances, names),
        intervals(fit.explained_ratio, shares, names),
        intervals(fit.loadings.T, loadings, pairs),
        pd.DataFrame(np.degrees(np.arccos(np.minimum(cosines, 1))), columns=names),
        subspace_angles,
    )


def principal_angles(A: Any, B: Any) -> Array:
    """Angles in degrees between two subspaces, ascending (:prf:ref:`def-principal-angles`).

    Each subspace is a fit, or a matrix whose independent columns span it. Two fits of frames are
    matched by their features' labels.

    >>> principal_angles([[1], [0]], [[1], [1]]).round(6)
    array([45.])
    """
    fits = isinstance(A, Decomposition) and isinstance(B, Decomposition)
    if fits and A.feature_names and B.feature_names:
        if set(A.feature_names) != set(B.feature_names):
            raise ValueError("The two fits have different features. Fit both on the same columns.")
        B = by_feature(B, B.directions).loc[feature_labels(A)]
    first, second = _frame(A), _frame(B)
    if len(first) != len(second):
        raise ValueError(f"The subspaces lie in {len(first)} and in {len(second)} dimensions.")
    return _angles(first, second) if first.shape >= second.shape else _angles(second, first)


def _frame(subspace: Any) -> Array:
    if isinstance(subspace, Decomposition):
        return subspace.directions
    table = read_table(subspace)
    table.require_finite()
    columns = table.dense()
    basis = orth(columns / np.maximum(np.abs(columns).max(axis=0), np.finfo(float).tiny))
    if basis.shape != columns.shape:
        raise ValueError("The columns that span a subspace must be independent.")
    return basis


def _angles(wide: Array, narrow: Array) -> Array:
    overlap = wide.T @ narrow
    # A cosine alone cannot tell a small angle from 0, nor a sine a large one from 90°.
    sines = np.linalg.svdvals(narrow - wide @ overlap)[::-1]
    return np.degrees(np.arctan2(sines, np.linalg.svdvals(overlap)))
