"""Factor analysis, as far as the sequential test needs it: each feature's own noise."""

import numpy as np

from pcalib.core import Array, leading_eigenpairs

#: No feature is taken to have less noise than this share of its variance.
LEAST_NOISE = 1e-10
_ROUNDS = 30
#: Shortens the steps of a feature that the factors all but explain, whose noise hardly matters.
_DAMPING = 1e-4


def factor_model(loadings: Array, k: int) -> tuple[Array, Array]:
    """Each feature's noise variance under k factors, and the k directions in units of the noise.

    The ``loadings`` are those of all components of the standardized features.
    """
    noise = np.ones(len(loadings))
    if k == 0:
        return noise, loadings[:, :0]
    for round_number in range(_ROUNDS + 1):
        L = loadings / np.sqrt(noise)[:, None]
        variances, turn = leading_eigenpairs(L.T @ L, k)
        V = L @ turn / np.sqrt(variances)
        # In these units, the factors should leave each feature a variance of 1.
        excess = 1 / noise - V**2 @ np.maximum(variances - 1, 0) - 1
        active = V[:, variances > 1]
        outside = 1 - np.sum(active**2, axis=1) + _DAMPING
        improved = np.clip(noise * _newton_ratios(excess, active, outside), LEAST_NOISE, 1)
        if round_number == _ROUNDS or np.abs(outside * (improved / noise - 1)).max() < 1e-3:
            break
        noise = improved
    return noise, V


def _newton_ratios(excess: Array, V: Array, outside: Array) -> Array:
    """What to multiply the noises by, to remove the excess.

    Raising noise l by a small fraction lowers excess j by about P_jl² times that fraction, where
    P = I − VVᵀ has the diagonal ``outside``. Only features with much of their length in V need
    the whole system, and they are few. For the others, the sum of each row of it serves.
    """
    ratios, inside = 1 + excess / outside, outside < 0.8
    identity = np.eye(inside.sum())
    slopes = (identity - V[inside] @ V[inside].T) ** 2 + _DAMPING * identity
    solved = 1 + np.linalg.solve(slopes, excess[inside])
    ratios[inside] = np.clip(solved, np.minimum(ratios[inside], 1) / 3, 3)  # It can overshoot.
    return ratios
