"""PCA from dot products alone, in a feature space that is never formed."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any

import numpy as np
from scipy.linalg.lapack import dpotrf
from scipy.spatial.distance import cdist

from pcalib.core.arrays import EPSILON, OVERFLOW, Array, require_memory
from pcalib.core.centered import spans
from pcalib.core.decomposition import component_names, require_width, signs
from pcalib.core.fitting import pca
from pcalib.core.inputs import read_table
from pcalib.core.krylov import block_width, krylov_route
from pcalib.core.matrices import read_square, require_samples
from pcalib.core.options import require_choice, require_count
from pcalib.core.solvers import RESOLVED, Eigenpairs, leading_eigenpairs
from pcalib.core.table import Table
from pcalib.core.threads import in_shares

# Some rows of a table to their kernel values with the fitted rows, as a new array.
_Kernel = Callable[[Table, slice], Array]


@dataclass(frozen=True, eq=False, repr=False)
class KernelDecomposition:
    """The result of :func:`kernel_pca`."""

    #: The variances in feature space, descending. One that is not above rounding is exactly 0.
    variances: Array
    #: The sum of all the variances, kept or not. Negative eigenvalues have no part in it.
    total_variance: float
    #: The scores of the fitted rows, in the kind of container that they came in.
    scores: Any
    _transform: Callable[[Any], Any]
    #: The gamma that was used; None for a kernel that has none.
    gamma: float | None = None

    @property
    def explained_ratio(self) -> Array:
        """Each component's share of the total variance in feature space."""
        return self.variances / self.total_variance

    def transform(self, X: Any) -> Any:
        """The scores of new rows, centered on the fitted rows (:prf:ref:`thm-kernel-pca`).

        For a precomputed kernel, row m of ``X`` holds a new point's values with each fitted one.
        If both are frames, its columns are matched by label.
        """
        return self._transform(X)

    def __repr__(self) -> str:
        return f"Kernel PCA of {len(self.scores):,} samples, k = {len(self.variances)}"


def kernel_pca(
    X: Any,
    n_components: int | None = None,
    *,
    kernel: str = "rbf",
    gamma: float | None = None,
    degree: int = 3,
    coef0: float = 1,
) -> KernelDecomposition:
    """PCA in the feature space of a kernel (:prf:ref:`thm-kernel-pca`).

    Parameters
    ----------
    X
        A table with samples in rows or, for ``"precomputed"``, their symmetric kernel matrix.
    n_components
        A count; or None, for all the components with a positive variance.
    kernel
        ``"linear"`` for xᵀy, which is :func:`pcalib.pca` itself; ``"rbf"`` for
        exp(−gamma ‖x − y‖²); ``"polynomial"`` for (gamma xᵀy + coef0) to the power ``degree``; or
        ``"precomputed"``. Except for the first, each component's largest score is positive, and
        variances are good to about 1e-15 times the largest kernel value.
    gamma
        A positive number. None takes it from the data, so that the unit changes nothing: one over
        the mean of ‖x − x̄‖² for ``"rbf"``, and of ‖x‖² for ``"polynomial"``.

    Examples
    --------
    >>> fit = kernel_pca([[0], [1], [2]], 1, kernel="polynomial", degree=2, gamma=1, coef0=0)
    >>> fit.scores.round(3)
    array([[-1.667],
           [-0.667],
           [ 2.333]])
    """
    require_choice("kernel", kernel, ("linear", "rbf", "polynomial", "precomputed"))
    if n_components is not None:
        require_count("n_components", n_components, 1)
    if kernel == "linear":
        fit = pca(X, n_components or 1.0)
        return KernelDecomposition(
            fit.variances, fit.total_variance, fit.transform(X), fit.transform
        )

    precomputed = kernel == "precomputed"
    table = read_square(X) if precomputed else read_table(X)
    n, k = table.values.shape[0], n_components or table.values.shape[0]
    require_count("The number of rows", n, 2)
    require_count(f"n_components, for {n} rows,", k, 1, n)
    iterate = 30 * block_width(k) < n
    _require_room(n, copies=1.2 + precomputed if iterate else 5)
    table.require_finite()
    values_of, gamma = _kernel(table, kernel, gamma, degree, coef0)
    K = _by_blocks(partial(values_of, table), n, n, n)
    means, largest = K.mean(axis=0), max(K.max(), -K.min())
    if not np.isfinite(means).all():
        raise ValueError("The kernel overflows float64. Scale X down, or lower gamma or degree.")
    # Rounding errors of one sign in all n² entries make an eigenvalue n times their size.
    floor = 4 * n * largest * (max(table.epsilon.max() / 4, EPSILON) if precomputed else EPSILON)
    if precomputed and any(np.abs(K[s] - K[:, s].T).max() > floor for s in spans(n, n)):
        raise ValueError("A precomputed kernel matrix must be symmetric. Try (K + K.T) / 2.")

    _center(K, means)
    total = _positive_trace(K, floor) if precomputed else float(K.trace())
    squares, U = _eigenpairs(K, k, iterate)
    real = squares > max(floor, 16 * EPSILON * np.sqrt(n) * squares[0])
    if not real[0]:
        raise ValueError(
            "The kernel cannot tell the rows apart, so there is no variance to analyze."
        )
    kept = slice(n_components or int(real.sum()))
    sigma, U = np.sqrt(np.where(real, squares, 0))[kept], (U * signs(U))[:, kept]
    weights = U / np.where(sigma > 0, sigma, np.inf)
    transform = partial(_transform, values_of, means, weights, table.labels, table.values.shape[1])
    scores = table.like(U * sigma, component_names(len(sigma)))
    return KernelDecomposition(sigma**2 / (n - 1), total / (n - 1), scores, transform, gamma)


def _center(K: Array, means: Array) -> Array:
    """Kernel values of centered features, in place, given the fitted kernel's column means."""
    K -= means
    K -= K.mean(axis=1, keepdims=True)
    return K


def _positive_trace(K: Array, floor: float) -> float:
    """The sum of the positive eigenvalues of a centered matrix that need not be a true kernel."""
    if K.trace() < -floor:
        raise ValueError(
            "This is no kernel matrix: its entries are larger between different rows than from a "
            "row to itself. If they are distances D, pass -D**2 / 2."
        )
    lifted = K.copy()
    lifted.flat[:: len(K) + 1] += floor
    # Cholesky's factor exists just if no eigenvalue is negative, and costs far less than they do.
    if dpotrf(lifted.T, overwrite_a=True, clean=False)[1] == 0:
        return float(K.trace())
    return float(np.maximum(np.linalg.eigvalsh(K), 0).sum())


def _eigenpairs(K: Array, k: int, iterate: bool) -> Eigenpairs:
    n = len(K)
    if iterate:
        pairs = krylov_route(lambda W: (W.T @ K).T, n, k, 1e-9, max(10, n // (4 * block_width(k))))
        if pairs is not None and pairs[0][k - 1] >= RESOLVED**2 * pairs[0][0]:
            return pairs[0][:k], pairs[1][:, :k]
        _require_room(n, copies=3)
    return leading_eigenpairs(K, k)


def _transform(
    values_of: _Kernel, means: Array, weights: Array, labels: Any, d: int, X: Any
) -> Any:
    table = require_width(read_table(X, labels), d, "features")
    table.require_finite()
    n, (fitted, k) = table.values.shape[0], weights.shape
    scores = _by_blocks(lambda rows: _center(values_of(table, rows), means) @ weights, n, fitted, k)
    if not np.isfinite(scores).all():
        raise ValueError("The kernel overflows float64. Check that X is in the fitted units.")
    return table.like(scores, component_names(k))


def _by_blocks(make: Callable[[slice], Array], n: int, fitted: int, width: int) -> Array:
    result = np.empty((n, width))

    def fill(share: Sequence[slice]) -> None:
        for rows in share:
            result[rows] = make(rows)

    with np.errstate(over="ignore", invalid="ignore"):
        in_shares(fill, spans(n, fitted))
    return result


def _require_room(n: int, copies: float) -> None:
    require_memory(copies * n * n, f"The kernel matrix of {n:,} rows", "Fit a sample of the rows.")


def _kernel(
    table: Table, name: str, gamma: Any, degree: int, coef0: Any
) -> tuple[_Kernel, float | None]:
    n, d = table.values.shape
    if name == "precomputed":
        if n != d:
            raise ValueError(f"A precomputed kernel matrix must be square, not {n} × {d}.")
        return partial(_shifted, np.zeros(d)), None
    require_samples(table)
    require_memory(2 * n * d, "A dense copy of X", "Reduce its columns with pcalib.pca first.")
    # Distances ignore a shift, and small coordinates keep their digits.
    origin = table.base + table.values.mean(axis=0, dtype=float) if name == "rbf" else np.zeros(d)
    points = _shifted(origin, table, slice(None))
    if gamma is None:
        size = np.vdot(points, points) / n - (np.sum(points.mean(0) ** 2) if name == "rbf" else 0)
        if not np.isfinite(size):
            raise ValueError(OVERFLOW)
        gamma = 1 / size if size > 1e-300 else 1
    if not (isinstance(gamma, Real) and 0 < float(gamma) < np.inf):
        raise ValueError(f"gamma must be a positive number, not {gamma!r}.")
    gamma = float(gamma)
    if name == "rbf":
        points *= np.sqrt(gamma)
        return partial(_rbf, origin, points, np.einsum("ij,ij->i", points, points), gamma), gamma
    require_count("degree", degree, 1)
    if not (isinstance(coef0, Real) and 0 <= float(coef0) < np.inf):
        raise ValueError(f"coef0 must be at least 0 for a valid kernel, not {coef0!r}.")
    return partial(_polynomial, gamma * points, degree, float(coef0)), gamma


def _shifted(origin: Array, table: Table, rows: slice) -> Array:
    return np.subtract(table.rows(rows), origin - table.base, dtype=float)


def _polynomial(fitted: Array, degree: int, coef0: float, table: Table, rows: slice) -> Array:
    base = _shifted(np.zeros(fitted.shape[1]), table, rows) @ fitted.T + coef0
    power = base.copy()
    for _ in range(degree - 1):  # far quicker than NumPy's general power
        power *= base
    return power


def _rbf(
    origin: Array, fitted: Array, norms: Array, gamma: float, table: Table, rows: slice
) -> Array:
    points, reach = _shifted(origin, table, rows) * np.sqrt(gamma), norms.max()
    if reach > 1e4:
        # Expanding the square would cancel the digits of near neighbors.
        exponents = -cdist(points, fitted, "sqeuclidean")
    else:
        exponents = (2 * points) @ fitted.T
        exponents -= norms
        exponents -= np.einsum("ij,ij->i", points, points)[:, None]
    # Centering removes a constant, and values near 1 keep their digits only without it.
    return (np.expm1 if reach < 0.01 else np.exp)(exponents, out=exponents)
