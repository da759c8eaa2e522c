"""``pca``: from the user's data and options to a result."""

from contextlib import nullcontext
from typing import Any

import numpy as np

from pcalib.core import checks, routes, shares
from pcalib.core.accuracy import with_null_components
from pcalib.core.centering import Treatment, center_and_scale
from pcalib.core.decomposition import Decomposition, signs
from pcalib.core.inputs import chunked
from pcalib.core.inputs.reading import is_chunked, read_table, with_weights
from pcalib.core.inputs.square import require_samples
from pcalib.core.inputs.table import Table
from pcalib.core.matrix.centered import Centered
from pcalib.core.matrix.threads import one_blas_thread
from pcalib.core.moments import Moments, Sums, measure, sums_of
from pcalib.core.rounding import Rounding
from pcalib.core.solvers import Eigenpairs
from pcalib.core.units import in_units, safe_in_float32, safe_units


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
    data = _read(X, weights, center)
    fit, _ = decompose(data, n_components, Treatment(center, scale, ddof), solver)
    if fit.rank == 0:
        raise ValueError("All columns are constant, so there is no variance to analyze.")
    return fit


def decompose(
    data: Table | Moments, n_components: Any, how: Treatment, solver: str = "auto"
) -> tuple[Decomposition, Sums | None]:
    """The steps of :prf:ref:`alg-pca`. It returns even a null fit, and the sums behind it."""
    wanted, plan = _plan(data, n_components, how, solver)
    pairs: Eigenpairs | None = None
    for route in plan:  # The first nearly always succeeds.
        # Steps 1 and 2, center and multiply. One pass finds the mean and, if needed, X_cᵀX_c.
        if isinstance(data, Moments):
            sums = sums_of(data)
        else:
            routes.require_room(route, data.values, _first_count(wanted), solver)
            sums = measure(data, route.needs_scatter, route.dtype)
            if route.dtype == np.float32 and not safe_in_float32(data, sums, how):
                continue
            if (units := safe_units(data, sums, how)) is not None:
                fit, _ = decompose(data.divided_by(units), wanted, how, solver)
                return in_units(fit, units), None
        Xc, features, rounding = center_and_scale(data, sums, how, route.dtype)

        # Steps 3 and 4, decompose and keep the top k.
        with one_blas_thread() if route.alone(*Xc.shape) else nullcontext():
            pairs = _top(route, Xc, wanted, rounding)
        if pairs is not None:
            break
    assert pairs is not None, "the last route is direct, and always has an answer"

    # Step 5, project, is the result's method transform.
    variances, directions = pairs
    return Decomposition(
        directions=directions * signs(directions, route.tie),
        variances=variances.copy(),
        feature_variances=rounding.variances,
        mean=features.mean,
        mean_remainder=features.remainder,
        scale=features.scale,
        n_samples=data.count,
        ddof=how.ddof,
        centered=how.center,
        scaled=how.scale,
        feature_names=features.names,
        solver=route.name,
        mean_weight=data.mean_weight,
    ), sums


def _top(route: routes.Route, Xc: Centered, k: float, rounding: Rounding) -> Eigenpairs | None:
    """The k leading eigenpairs of S, or None if this route cannot reach the accuracy contract."""
    if not rounding.variances.any():
        return np.zeros(_first_count(k)), np.eye(Xc.shape[1], _first_count(k))
    if not isinstance(k, int):
        return _top_for_share(route, Xc, k, rounding)
    solved = min(k, Xc.most_components)
    pairs = route.solve(Xc, solved)
    pairs = pairs and route.check(pairs, route.solve, Xc, solved, rounding)
    return pairs and with_null_components(*pairs, k)


def _top_for_share(
    route: routes.Route, Xc: Centered, share: float, rounding: Rounding
) -> Eigenpairs | None:
    """The fewest leading eigenpairs that reach a share of the variance."""
    total, most = rounding.variances.sum(), Xc.most_components
    k = min(route.first_count(Xc, share), most)
    while pairs := route.solve(Xc, k):
        if share < 1 and pairs[0].sum() >= share * total:  # The rest need no check.
            k = min(k, shares.count_reaching(share, pairs[0], total))
        if not (pairs := route.check(pairs, route.solve, Xc, k, rounding)):
            break
        variances, directions = pairs
        enough = shares.count_reaching(share, variances, total)
        if enough <= k or k == most:
            return variances[:enough], directions[:, :enough]
        k = min(shares.larger_count(share, variances, total), most)
    return None


def _read(X: Any, weights: Any, center: bool) -> Table | Moments:
    if is_chunked(X):
        return chunked.add_over_chunks(Moments.of, X, weights)
    if isinstance(X, Moments):
        if weights is not None:
            raise ValueError("Moments have no rows left to weight. Pass weights to Moments.of.")
        return X
    table = read_table(X)
    if center is not False:
        require_samples(table)
    return with_weights(table, weights)


def _plan(
    data: Table | Moments, n_components: Any, how: Treatment, solver: str
) -> tuple[int | float, list[routes.Route]]:
    """The count or share that is wanted, and the routes to it."""
    checks.require_choice("solver", solver, routes.SOLVERS)
    checks.require_flags(center=how.center, scale=how.scale)
    checks.require_degrees_of_freedom(data.rows, data.count, data.mean_weight, how.ddof)
    wanted = checks.read_request(n_components, data.rows, len(data.epsilon), how.center)
    if isinstance(data, Moments):
        checks.require_choice("For data read in one pass, solver", solver, ("auto", "covariance"))
        return wanted, [routes.COVARIANCE]
    return wanted, routes.plan(solver, data, _first_count(wanted), data.weights is not None)


def _first_count(wanted: int | float) -> int:
    """A share may need no more than one component."""
    return wanted if isinstance(wanted, int) else 1
