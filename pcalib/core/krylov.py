"""Block Krylov iteration, for a few components of a table that is large both ways."""

from collections.abc import Callable

import numpy as np

from pcalib.core.arrays import Array
from pcalib.core.matrix.centered import Centered
from pcalib.core.rounding import RESOLVED
from pcalib.core.solvers import Eigenpairs, basis_of, extend, leading_eigenpairs, orthonormal

#: The residuals to reach, as fractions of λ₁. Each is a little inside the accuracy contract.
TOLERANCE: dict[type, float] = {np.float64: 8e-8, np.float32: 5e-6}
#: How far from right angles the columns of Q may get.
_DRIFT = 1e-12


def block_width(k: int, is_sparse: bool = False) -> int:
    """Narrow blocks need the fewest products. Wide ones read a dense table less often."""
    return 2 if is_sparse else 8 * min(1 + k // 12, 4)


def krylov_route(Xc: Centered, k: int, limit: int, found: Array | None = None) -> Eigenpairs | None:
    """The leading eigenpairs of S, apart from those whose directions have been ``found``."""
    (n, d), is_sparse = Xc.shape, not isinstance(Xc.values, np.ndarray)
    goal = k, block_width(k, is_sparse), limit, TOLERANCE[Xc.dtype]
    if not (is_sparse and n < d):
        pairs = block_krylov(lambda W: without(found, Xc.times_S(without(found, W))), d, *goal)
        return pairs and (pairs[0], without(found, pairs[1]))
    # Most of the time goes into keeping Q orthonormal, and the vectors of X_c X_cᵀ are shorter.
    pairs = block_krylov(lambda U: Xc.times(without(found, Xc.transposed_times(U))), n, *goal)
    if pairs is None:
        return None
    squares, U = pairs
    return squares / Xc.divisor, without(found, Xc.transposed_times(U)) / np.sqrt(squares)


def without(V: Array | None, W: Array) -> Array:
    """W less its part along the orthonormal columns V. Each pass gains sixteen digits."""
    if V is not None:
        for _ in range(3):
            W = W - np.dot(W.T @ V, V.T).T
    return W


def block_krylov(
    times_S: Callable[[Array], Array],
    d: int,
    k: int,
    width: int,
    limit: int,
    tolerance: float,
    faintest: float = RESOLVED,
) -> Eigenpairs | None:
    """The best directions in the span of W, SW, S²W, … (:prf:ref:`alg-block-krylov`).

    It returns k and a few spare ones, but none with less than the ``faintest`` part of λ₁. It
    returns None if ``limit`` products of S with a vector will not be enough.
    """
    # A fixed seed repeats the result. A common one, such as 0, may have made the data as well.
    rng = np.random.default_rng(list(b"a start unrelated to the data"))
    new = basis_of(rng.standard_normal((d, min(width, d))))
    Q = np.empty((min(4 * k + 16 * width + 40, d), d)).T
    small = np.zeros((Q.shape[1], Q.shape[1]))  # the lower triangle of QᵀSQ
    mixes, drifts = np.zeros((2, d)), False  # two random sums of Q's columns, to stand for all
    used = recent = next_test = 0
    for products in range(width, limit + 1, width):
        added, used = slice(used, used + new.shape[1]), used + new.shape[1]
        Q[:, added], image = new, times_S(new)
        # S is symmetric, so the image of a block meets no earlier block but the last.
        small[added, recent:used] = image.T @ Q[:, recent:used]
        outside = image - (small[added, recent:used] @ Q[:, recent:used].T).T
        mixes += rng.standard_normal((2, new.shape[1])) @ new.T
        new, recent = basis_of(outside[:, : d - used]), added.start
        # Rounding tilts each block further toward Q, until two in a row are turned back.
        drifted, drifts = drifts, bool(np.linalg.norm(mixes @ new) > _DRIFT)
        new = extend(Q[:, :used], new) if drifted or drifts else new
        is_full = used + new.shape[1] > Q.shape[1] or used == d
        if products < next_test and not is_full:
            continue

        variances, Y = leading_eigenpairs(small[:used, :used], used)
        if variances[0] <= 0:
            return None
        clear = int(np.sum(variances >= faintest * variances[0]))
        residuals, tested = np.linalg.norm(new.T @ outside @ Y[added], axis=0), min(k, clear)
        if used == d or _have_converged(variances, residuals, tested, width, tolerance):
            if used < d and _may_hide_copies(variances[:tested], width, tolerance):
                return block_krylov(times_S, d, k, k + 4, limit, tolerance, faintest)
            kept = min(k + 4 + k // 25, clear)
            return variances[:kept], orthonormal((Y[:, :kept].T @ Q[:, :used].T).T)
        next_test = products + used // 12  # A test costs more than a narrow product.
        if is_full:
            best = used // 2
            Q[:, :best] = (Y[:, :best].T @ Q[:, :used].T).T
            small[:], used, recent = 0, best, 0
            small[:best, :best] = np.diag(variances[:best])
            mixes = rng.standard_normal((2, best)) @ Q[:, :best].T
    return None


def _have_converged(
    variances: Array, residuals: Array, k: int, width: int, tolerance: float
) -> bool:
    """Whether the first k pairs pass the test of :prf:ref:`thm-residual`."""
    if len(variances) < k + width or residuals[:k].max() > tolerance * variances[0]:
        return False
    # For the gap we take the least spread of a block. Within a tight cluster that is no gap.
    spreads = 1 - (variances + residuals)[width - 1 :][:k] / variances[:k] - 10 * tolerance
    near = np.arange(k + width - 1)
    own = np.minimum(near, k - 1)
    sizes, gaps = residuals[near] / variances[own], np.minimum.accumulate(spreads)[own]
    # A later pair need not converge, but must be seen to stay below the k-th.
    allowed = np.maximum(tolerance / 30, (1 - variances[near] / variances[own]) / 2)
    return bool(np.all(sizes**2 <= allowed * np.maximum(gaps, sizes)))


def _may_hide_copies(variances: Array, width: int, tolerance: float) -> bool:
    """A start of b vectors finds only b copies of a repeated variance, so b may mean more."""
    first, last = variances[: max(len(variances) - width + 1, 0)], variances[width - 1 :]
    matters = first > variances[-1] * (1 + tolerance / 30)
    return bool(np.any(matters & (first - last < 10 * tolerance * first)))
