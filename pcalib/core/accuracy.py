"""Each route's answer, checked against the accuracy contract and improved until it meets it.

Every check takes the answer, the solver that gave it, and the problem. It returns the k leading
eigenpairs, or None if another route has to be tried.
"""

from collections.abc import Callable

import numpy as np

from pcalib.core.arrays import Array
from pcalib.core.krylov import without
from pcalib.core.leftover import leftover
from pcalib.core.matrix.centered import Centered
from pcalib.core.matrix.threads import one_blas_thread
from pcalib.core.refinement import refine
from pcalib.core.rounding import RESOLVED, Rounding
from pcalib.core.solvers import Eigenpairs, extend, leading_eigenpairs, orthonormal

Solver = Callable[..., Eigenpairs | None]

#: Sums of float32 products can be off by 4e-6 λ₁, and the contract allows 1e-4 λ_k. So they serve
#: as they are down to the first of these fractions of λ₁, and after a second look to the other.
_RESOLVED_IN_FLOAT32, _USABLE_IN_FLOAT32 = 0.1, 1e-3


def by_refinement(
    pairs: Eigenpairs, solve: Solver, Xc: Centered, k: int, rounding: Rounding
) -> Eigenpairs | None:
    """For a direct route, which can find every direction."""
    if _is_resolved(pairs, k, rounding):
        return pairs[0][:k], pairs[1][:, :k]
    # Rounding may have mixed the k-th direction with later ones, so those are needed too.
    every = Xc.shape[1] if Xc.scatter is not None else min(Xc.shape)
    pairs = (len(pairs[0]) < every and solve(Xc, every)) or pairs
    variances, V = refine(pairs, Xc.project, rounding.of_arithmetic)
    variances[variances <= rounding.of_storage(V) + rounding.of_arithmetic(V)] = 0
    order = np.argsort(-variances, kind="stable")[:k]
    return variances[order], V[:, order]


def by_deflation(
    pairs: Eigenpairs, solve: Solver, Xc: Centered, k: int, rounding: Rounding
) -> Eigenpairs | None:
    """For an iteration. It cannot see small variances until the large ones are out of the way."""
    variances, V = pairs[0][:k], pairs[1][:, :k]
    known = V[:, :0]
    while len(variances) < k:
        # One more product leaves too little of the large variances outside V to matter.
        latest = without(known, Xc.times_S(V[:, known.shape[1] :])) / variances[known.shape[1] :]
        V = known = np.hstack([known, orthonormal(latest)])
        if not leftover(Xc, V, rounding):
            break
        if (more := solve(Xc, k - len(variances), V)) is None:
            return None
        variances, V = np.append(variances, more[0])[:k], np.hstack([V, more[1]])[:, :k]
    # Near the floor, products are mostly rounding, and only a direct route can sort them out.
    is_real = variances > rounding.of_storage(V) + rounding.of_arithmetic(V)
    if not is_real.all() or np.abs(V.T @ V - np.eye(len(variances))).max() > 5e-11:
        return None
    order = np.argsort(-variances, kind="stable")
    return with_null_components(variances[order], V[:, order], k)


@one_blas_thread()  # Idle, BLAS's threads would spin against ours.
def in_float64(
    pairs: Eigenpairs, _: Solver, Xc: Centered, k: int, rounding: Rounding
) -> Eigenpairs | None:
    """For products in float32, whose solver has returned a few spare pairs."""
    if len(pairs[0]) < k or not _is_resolved(pairs, k, rounding, _USABLE_IN_FLOAT32):
        return None
    variances, V = pairs[0][: k + 8], pairs[1][:, : k + 8]
    last, beyond = variances[[k - 1, -1]] / variances[0]
    if last < _RESOLVED_IN_FLOAT32 and last * (last - beyond) < _USABLE_IN_FLOAT32**2:
        return None
    W = orthonormal(V)  # The Gram route's directions are so only as far as float32 goes.
    if last >= _RESOLVED_IN_FLOAT32 and np.abs(W - V).max() < 1e-12:
        return variances[:k], V[:, :k]
    # Solved again from the scores, the error is squared and divided by the gap to the rest.
    Z = Xc.times(W)
    variances, turn = leading_eigenpairs(Z.T @ Z / Xc.divisor, k)
    return variances, W @ turn


def with_null_components(variances: Array, V: Array, k: int) -> Eigenpairs:
    """The same pairs, and null ones up to a count of k."""
    if not (missing := k - len(variances)):
        return variances, V
    least_used = np.zeros((len(V), missing))
    least_used[np.argsort(np.einsum("ij,ij->i", V, V), kind="stable")[:missing], range(missing)] = 1
    return np.append(variances, np.zeros(missing)), np.vstack([V.T, extend(V, least_used).T]).T


def _is_resolved(pairs: Eigenpairs, k: int, rounding: Rounding, least: float = RESOLVED) -> bool:
    variances, V = pairs[0][:k], pairs[1][:, :k]
    return variances[-1] >= least * variances[0] and rounding.is_below(variances, V)
