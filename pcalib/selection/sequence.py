"""The sequential test: one component at a time, each against the noise that the others leave."""

from typing import Any

import numpy as np

from pcalib.core.arrays import Array
from pcalib.core.options import require_flags
from pcalib.core.progress import rounds
from pcalib.core.solvers import leading_eigenpairs
from pcalib.core.threads import for_many_fits
from pcalib.selection.spectrum import Selection, Spectrum

COPIES = 99
#: If so many random copies match the data, it is not among the top 5 of 100.
ENOUGH_RIVALS = 5
#: No feature is taken to have less noise than this share of its variance.
LEAST_NOISE = 1e-10


def sequential(X: Any, *, scale: bool = False, rng: Any = None) -> Selection:
    """Add components while what they leave beats its copies with random signs, at the 5% level.

    This is :prf:ref:`crit-sequential`. It counts all the structure that features share and that
    can be detected, which may be more than is worth interpreting. It measures each feature in
    units of its own noise, so ``scale`` changes nothing.
    """
    require_flags(scale=scale)
    spectrum, rng = Spectrum.of(X, scale=True), np.random.default_rng(rng)
    columns = spectrum.matrix(X).T
    loadings = spectrum.fit.loadings[spectrum.fit.feature_variances > 0]
    # A model with as many parameters as there are correlations fits any data, and has no test.
    testable = sum((spectrum.d - k) ** 2 > spectrum.d + k for k in range(spectrum.d))
    most = min(testable, spectrum.fit.rank, spectrum.n - 2)
    with for_many_fits(columns.size):
        for k in rounds(most, "sequential test"):
            noise, V = _factor_model(loadings, k)
            if not _has_more(columns / np.sqrt(noise)[:, None], V, rng):
                return Selection("sequential", k)
    return Selection("sequential", most)


def _factor_model(loadings: Array, k: int) -> tuple[Array, Array]:
    """Each feature's noise variance under k factors, and the k directions in units of the noise."""
    noise = np.ones(len(loadings))
    if k == 0:
        return noise, loadings[:, :0]
    for round_number in range(31):
        L = loadings / np.sqrt(noise)[:, None]
        variances, turn = leading_eigenpairs(L.T @ L, k)
        V = L @ turn / np.sqrt(variances)
        improved = np.maximum(1 - noise * (V**2 @ np.maximum(variances - 1, 0)), LEAST_NOISE)
        if round_number == 30 or np.abs(improved / noise - 1).max() < 1e-3:
            break
        noise = improved
    return noise, V


def _has_more(columns: Array, V: Array, rng: np.random.Generator) -> bool:
    """Whether the residuals of the directions V beat their copies. Features are in rows here."""
    U = np.linalg.qr(np.column_stack([np.ones(columns.shape[1]), columns.T @ V])).Q
    residuals = columns - columns @ U @ U.T
    observed = _first_share(residuals) * (1 - 1e-9)  # Rounding must not break a tie.
    residuals /= np.maximum(np.linalg.norm(residuals, axis=1, keepdims=True), 1e-300)
    shares = []
    for count in range(1, COPIES + 1):
        # Unlike a shuffle, random signs leave a row that is far out as far out as it was.
        copy = residuals * (1 - 2 * rng.integers(2, size=residuals.shape, dtype=np.int8))
        # True residuals are centered, and orthogonal to the scores and to the directions.
        copy -= copy @ U @ U.T
        copy -= V @ (V.T @ copy)
        shares.append(_first_share(copy))
        if sum(share >= observed for share in shares) == ENOUGH_RIVALS:
            return False
        if count == 10 and observed > np.mean(shares) + 10 * np.std(shares):
            break
    return True


def _first_share(M: Array) -> float:
    product = M @ M.T if len(M) < M.shape[1] else M.T @ M
    return np.linalg.eigvalsh(product)[-1] / (product.trace() or 1)
