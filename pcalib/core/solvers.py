"""The direct routes to the k leading eigenpairs of S. Each is one theorem of the book."""

from contextlib import nullcontext, suppress

import numpy as np
import scipy.linalg

from pcalib.core.arrays import Array
from pcalib.core.matrix.centered import Centered
from pcalib.core.matrix.threads import one_blas_thread
from pcalib.core.rounding import RESOLVED

#: Variances in descending order, and their directions as columns.
Eigenpairs = tuple[Array, Array]

#: LAPACK finds a few eigenpairs quicker than all, from this side on and up to this part of them.
_LEAST_SIDE, _FEW = 96, 1 / 6
#: From this side on, the threads of SciPy's BLAS gain more than they lose by fighting NumPy's.
_THREADED_SIDE = 1500


def leading_eigenpairs(symmetric: Array, k: int) -> Eigenpairs:
    """The k largest eigenvalues with orthonormal eigenvectors (:prf:ref:`thm-spectral`)."""
    values, vectors = _only_the_top(symmetric, k) or np.linalg.eigh(symmetric)  # ascending
    return values[::-1][:k], vectors[:, ::-1][:, :k]


def covariance_route(Xc: Centered, k: int) -> Eigenpairs:
    """The directions are the leading eigenvectors of S (:prf:ref:`thm-successive`)."""
    S = Xc.scatter / Xc.divisor  # X_cᵀX_c / (n − 1)
    variances, directions = leading_eigenpairs(S, k)
    return variances, directions


def svd_route(Xc: Centered, k: int) -> Eigenpairs:
    """X_c = UΣVᵀ has the directions in V, and λ = σ²/(n − 1) (:prf:ref:`thm-pca-svd`)."""
    _, singular_values, Vt = np.linalg.svd(Xc.block(), full_matrices=False)
    return singular_values[:k] ** 2 / Xc.divisor, Vt[:k].T


def gram_route(Xc: Centered, k: int) -> Eigenpairs:
    """X_c X_cᵀ u = σ²u gives the direction X_cᵀu/σ (:prf:ref:`thm-gram`)."""
    squares, U = leading_eigenpairs(Xc.gram, k)
    images = Xc.transposed_times(U)
    safe = np.count_nonzero(squares >= RESOLVED * squares[0])
    images[:, :safe] /= np.sqrt(squares[:safe])
    if safe < k:  # A σ at or near 0 is no divisor, so complete the basis instead.
        images[:, safe:] = extend(images[:, :safe], basis_of(images[:, safe:]))
    return squares / Xc.divisor, images


def extend(Q: Array, W: Array) -> Array:
    """The orthonormal columns W, turned to be orthogonal to those of Q and with them to span W."""
    for _ in range(3):  # Each pass removes what rounding left of Q in the one before.
        overlap = W.T @ Q
        W = W - (overlap @ Q.T).T
        if np.vdot(overlap, overlap) < 1e-15:  # The angles within W changed by no more than this.
            return W
        W = basis_of(W)
    return basis_of(np.hstack([Q, W]))[:, Q.shape[1] :]  # Some of W lay within Q.


def basis_of(W: Array) -> Array:
    return np.asfortranarray(np.linalg.qr(W).Q)


def orthonormal(V: Array) -> Array:
    """Gram–Schmidt for nearly orthonormal columns. Unlike QR, it keeps tiny rows accurate."""
    return V @ np.linalg.inv(np.linalg.cholesky(V.T @ V)).T


def _only_the_top(symmetric: Array, k: int) -> Eigenpairs | None:
    """LAPACK's search for a few eigenpairs, where it is quicker. It can fail on tight clusters."""
    d = len(symmetric)
    if d < _LEAST_SIDE or k > _FEW * d:
        return None
    with (
        one_blas_thread() if d < _THREADED_SIDE else nullcontext(),
        suppress(np.linalg.LinAlgError),
    ):
        pairs = scipy.linalg.eigh(symmetric, subset_by_index=(d - k, d - 1), check_finite=False)
        if len(pairs[0]) == k:
            return pairs
    return None
