"""``pca``: from the user's data and options to a result."""

from __future__ import annotations

from contextlib import nullcontext
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from pcalib.core import accuracy, chunked, options, routes
from pcalib.core.arrays import OVERFLOW, Array, two_part_mean
from pcalib.core.columns import Columns, storage_noise
from pcalib.core.decomposition import Decomposition, signs
from pcalib.core.inputs import mean_weight, read_table, read_weights
from pcalib.core.leftover import leftover
from pcalib.core.matrices import require_samples
from pcalib.core.moments import Moments, measure
from pcalib.core.solvers import RESOLVED, Eigenpairs
from pcalib.core.table import Table
from pcalib.core.threads import one_blas_thread
from pcalib.core.units import in_units, safe_in_float32, safe_units


class NoVarianceError(ValueError):
    """The table has no component that is not null."""


def pca(
    X: Any,
    n_components: int | float | None = None,
    *,
    center: bool = True,
    scale: bool = False,
    ddof: float = 1,
    weights: Any = None,
    solver: str = "auto",
) -> Decomposition:
    """Principal component analysis of a table with samples in rows (:prf:ref:`alg-pca`).

    Parameters
    ----------
    X
        An n × d array or memory map, nested lists, a pandas or polars frame, a SciPy sparse
        matrix, a Dask array, or :class:`Moments`. It is never changed. A frame that is a
        correlation or covariance matrix is refused: see :meth:`Moments.from_covariance`.
    n_components
        A count up to min(n, d); or a float in (0, 1], for the fewest components that reach that
        share of the variance; or None, for min(n − 1, d), or min(n, d) when not centering.
    center
        Whether to subtract each column's mean.
    scale
        Whether to divide each column by its standard deviation, so that the variances are the
        eigenvalues of the correlation matrix. A constant column is not divided.
    ddof
        Variances and standard deviations divide by n − ddof.
    weights
        How much each row counts: repetitions, or shares of at most 1 each. The divisor is then
        Σw − ddof · min(1, Σw²/Σw), which is right for both (:prf:ref:`prop-weighted-divisor`).
        Any weights with Σw² ≥ Σw are read as repetitions.
    solver
        ``"covariance"``, ``"gram"``, ``"svd"`` or ``"krylov"``. All meet the same accuracy, and
        ``"auto"`` takes the cheapest. A Krylov iteration that does not converge gives way to a
        direct route. Moments and Dask arrays always take the covariance route.

    Examples
    --------
    >>> fit = pca([[2, 1], [-2, -1], [1, 2], [-1, -2]])
    >>> fit.explained_ratio.round(6)
    array([0.9, 0.1])
    >>> fit.directions.round(4)
    array([[ 0.7071,  0.7071],
           [ 0.7071, -0.7071]])
    """
    fit, _ = fit_with_moments(X, n_components, center, scale, ddof, weights, solver)
    if fit.rank == 0:
        raise NoVarianceError("All columns are constant, so there is no variance to analyze.")
    return fit


def fit_with_moments(
    X: Any,
    n_components: int | float | None,
    center: bool = True,
    scale: bool = False,
    ddof: float = 1,
    weights: Any = None,
    solver: str = "auto",
) -> tuple[Decomposition, Moments | None]:
    """The fit, even if all of it is null, and the full moments if they were formed on the way."""
    options.require_choice("solver", solver, routes.SOLVERS)
    options.require_flags(center=center, scale=scale)
    if isinstance(X, Moments) or chunked.is_chunked(X):
        options.require_choice("For data read in one pass, solver", solver, ("auto", "covariance"))
        moments = _one_pass(X, weights)
        n, d, count, weight = moments.rows, len(moments.origin), moments.count, moments.mean_weight
        fit_with = partial(_fit_moments, moments)
    else:
        table = read_table(X)
        if center:
            require_samples(table)
        counts = read_weights(weights, table)
        n, d = table.values.shape
        count, weight = n if counts is None else counts.sum(), mean_weight(counts)
        fit_with = partial(_fit_rows, table, counts, solver)
    options.require_degrees_of_freedom(n, count, weight, ddof)
    k, share = options.read_request(n_components, n, d, center)

    fit, formed = fit_with(k, _Treatment(center, scale, ddof))
    return fit if share is None else fit.leading(_count_reaching(share, fit)), formed


def leftover_variance(fit: Decomposition, X: Any) -> float:
    """The sum of the variances that a centered, unweighted fit of ``X`` left out."""
    left = fit.total_variance - fit.variances.sum()
    if isinstance(X, Moments):
        if left >= RESOLVED * fit.total_variance or fit.rank == 0:
            return float(left)
        every = pca(X, center=fit.centered, scale=fit.scaled, ddof=fit.ddof)
        return float(every.variances[len(fit.variances) :].sum())
    # Sums of float32 products leave fewer digits for the difference.
    if left >= 0.05 * fit.total_variance:
        return float(left)
    table = read_table(X, fit.feature_names, fit.mean)
    trusted = 0.05 if table.values.dtype == np.float32 else 1e-3 if table.is_sparse else RESOLVED
    if left >= trusted * fit.total_variance:
        return float(left)
    Xc = table.centered(fit.mean - table.base, fit.mean_remainder, 1 / fit.scale, None, fit.divisor)
    sizes = np.hypot(fit.mean / fit.scale, np.sqrt(fit.feature_variances))
    noise = storage_noise(table.epsilon * sizes, fit.feature_variances)
    return leftover(Xc, fit.directions[:, : fit.rank], fit.feature_variances, noise, trusted)


def _count_reaching(share: float, fit: Decomposition) -> int:
    if share == 1 or fit.rank == 0:
        return max(fit.rank, 1)
    # The allowance lets a share of exactly 3/4, computed as 0.7499999999999999, reach 0.75.
    short = np.cumsum(fit.explained_ratio) < share - 1e-12
    return min(int(short.sum()) + 1, fit.rank)


class _Treatment(NamedTuple):
    center: bool
    scale: bool
    ddof: float


def _one_pass(X: Any, weights: Any) -> Moments:
    if not isinstance(X, Moments):
        return chunked.moments_of(X, weights)
    if weights is not None:
        raise ValueError("Moments have no rows left to weight. Pass weights to Moments.of.")
    return X


def _fit_moments(moments: Moments, k: int, how: _Treatment) -> tuple[Decomposition, Moments | None]:
    base = np.zeros_like(moments.origin)
    with np.errstate(over="ignore", invalid="ignore"):
        columns = Columns.of(moments, base, *how)
    if not np.isfinite(columns.variances.sum()):
        raise ValueError(OVERFLOW)
    pairs = accuracy.from_moments(k, moments, columns)
    return _result(pairs, routes.Route("covariance"), moments, base, columns, how), moments


def _fit_rows(
    table: Table, weights: Array | None, solver: str, k: int, how: _Treatment
) -> tuple[Decomposition, Moments | None]:
    (n, d), units = table.values.shape, None
    for route in routes.plan(solver, table, k, weights is not None):
        routes.require_room(route, table, k, solver)
        moments = measure(table, weights, route.name == "covariance", route.dtype)
        if route.dtype == np.float32:
            if not safe_in_float32(table, moments, how.center, how.scale):
                continue
        elif units is None:
            units = safe_units(table, weights, moments, how.center, how.scale)
            if units is not None:
                table = table.divided_by(units)
                moments = measure(table, weights, route.name == "covariance")

        columns = Columns.of(moments, table.base, *how)
        origin, offset = (moments.origin, moments.offset) if how.center else (-table.base, None)
        multiplier = columns.multiplier if how.scale else None
        Xc = table.centered(origin, offset, multiplier, weights, columns.divisor, route.dtype)
        # Idle BLAS threads spin, and would slow the threads of the next pass over the data.
        alone = route.name == "krylov" or (
            route.name != "svd" and min(n, d) <= 800 and n * d > 2**18
        )
        with one_blas_thread() if alone else nullcontext():
            pairs = accuracy.from_rows(route, k, Xc, moments, columns)
        if pairs is not None:
            break
    assert pairs is not None, "the last route is direct, and always has an answer"
    fit = _result(pairs, route, moments, table.base, columns, how)
    if units is not None and fit.rank:
        return in_units(fit, units, how.scale), None
    return fit, moments.shifted(table.base) if route.name == "covariance" else None


def _result(
    pairs: Eigenpairs,
    route: routes.Route,
    moments: Moments,
    base: Array,
    columns: Columns,
    how: _Treatment,
) -> Decomposition:
    variances, directions = pairs
    mean = remainder = np.zeros_like(base)
    if how.center:
        mean, remainder = two_part_mean(base, moments.origin, moments.offset)
    return Decomposition(
        directions=directions * signs(directions, route.tie),
        variances=variances.copy(),
        feature_variances=columns.variances,
        mean=mean,
        mean_remainder=remainder,
        scale=columns.scale,
        n_samples=moments.count,
        ddof=how.ddof,
        centered=how.center,
        scaled=how.scale,
        feature_names=moments.labels,
        solver=route.name,
        mean_weight=moments.mean_weight,
    )
