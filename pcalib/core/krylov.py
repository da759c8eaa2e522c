"""Block Krylov iteration, for a few components of a table that is large both ways."""

from collections.abc import Callable

import numpy as np

from pcalib.core.arrays import Array
from pcalib.core.solvers import Eigenpairs, extend, leading_eigenpairs

#: Below this fraction of λ₁, products with S cannot tell a variance from 0.
FAINT = 1e-13


def block_width(k: int) -> int:
    """A few directions beyond the k-th open a gap, which sets the rate of convergence."""
    return -(-(k + 4 + k // 25) // 4) * 4


def krylov_route(
    times_S: Callable[[Array], Array], d: int, k: int, tolerance: float, steps: int
) -> Eigenpairs | None:
    """The best directions in the span of W, SW, S²W, … (:prf:ref:`alg-block-krylov`).

    Returns a whole block of them, or None if ``steps`` products with S will not be enough.
    """
    width = min(block_width(k), d)
    # A fixed seed repeats the result. A common one, such as 0, may have made the data as well.
    rng = np.random.default_rng(list(b"a start unrelated to the data"))
    new = np.linalg.qr(rng.standard_normal((d, width))).Q
    space, images = np.empty((2, 12 * width, d))  # room for the columns of Q and of SQ
    small = np.zeros((len(space), len(space)))  # the lower triangle of QᵀSQ
    used, history = 0, []
    for step in range(1, steps + 1):
        added, used = slice(used, used + new.shape[1]), used + new.shape[1]
        space[added], images[added] = new.T, times_S(new).T
        Q, SQ = space[:used].T, images[:used].T
        small[added, :used] = images[added] @ Q
        variances, rotation = leading_eigenpairs(small[:used, :used], used)
        directions = Q @ rotation[:, :width]
        residuals = SQ @ rotation[:, :width] - directions * variances[:width]
        history.append(_digits_missing(variances[:width], residuals, k, tolerance))
        if history[-1] <= 0 or used == d:
            return variances[:width], directions
        if step > 4 and history[-1] > (history[-3] - history[-1]) * (steps - step):
            return None  # not even at twice the present rate
        if used == len(space):
            used, best = 4 * width, rotation[:, : 4 * width]
            space[:used], images[:used] = (Q @ best).T, (SQ @ best).T
            small[:used, :used] = np.diag(variances[:used])
        new = extend(space[:used].T, residuals[:, : d - used])
    return None


def _digits_missing(variances: Array, residuals: Array, k: int, tolerance: float) -> float:
    """How far the first k pairs are from passing the test of :prf:ref:`thm-residual`."""
    if variances[0] <= 0:
        return 16.0
    sizes = np.linalg.norm(residuals[:, :k] / variances[0], axis=0)
    shares = variances / variances[0]
    # The error of a variance is at most the residual, and about its square over the gap.
    gaps = np.maximum(shares[:k] - shares[-1], sizes) + 1e-300
    errors = np.where(
        np.maximum(shares[:k], sizes) < FAINT, 0, sizes**2 / gaps / np.maximum(shares[:k], 1e-30)
    )
    return float(
        np.log10(max(sizes.max() / tolerance, np.sqrt(errors.max() * 30 / tolerance), 1e-9))
    )
