"""The sequential test: one component at a time, each against the noise that the others leave."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from pcalib.core import Array, require_flags
from pcalib.repeats import SMALL_TABLE, for_many_fits, rounds
from pcalib.selection.factors import LEAST_NOISE, factor_model
from pcalib.selection.spectrum import Selection, Spectrum

COPIES = 99
#: If so many random copies match the data, it is not among the top 5 of 100.
ENOUGH_RIVALS = 5


def sequential(X: Any, *, scale: bool = False, rng: Any = None) -> Selection:
    """Add components while what they leave beats its copies with random signs, at the 5% level.

    This is :prf:ref:`crit-sequential`. It counts all the structure that features share and that
    can be detected, which may be more than is worth interpreting. It measures each feature in
    units of its own noise, so ``scale`` changes nothing.
    """
    require_flags(scale=scale)
    spectrum, rng = Spectrum.of(X, scale=True), np.random.default_rng(rng)
    # A model with as many parameters as there are correlations fits any data, and has no test.
    testable = sum((spectrum.d - k) ** 2 > spectrum.d + k for k in range(spectrum.d))
    most = min(testable, spectrum.fit.rank, spectrum.n - 2)
    if spectrum.shares[-1] < 100 * LEAST_NOISE:
        # Less noise than the model can hold, such as a file's rounding, would pass for structure.
        X = spectrum.matrix(X)
        X += rng.normal(0, 2 * np.sqrt(LEAST_NOISE / spectrum.d), X.shape)
        spectrum = Spectrum.of(X, scale=True)
    columns = np.ascontiguousarray(spectrum.matrix(X).T)
    is_large = columns.size > SMALL_TABLE
    loadings = spectrum.fit.loadings[spectrum.fit.feature_variances > 0]

    def has_more(k: int, beyond_doubt: bool = False) -> bool:
        noise, V = factor_model(loadings, k)
        return _has_more(columns, noise, V, rng, beyond_doubt)

    with for_many_fits(columns.size):
        surely = partial(has_more, beyond_doubt=True)
        first = _first_in_doubt(surely, spectrum.fit.variances, most) if is_large else 0
        for step in rounds(most - first, "sequential test"):
            if not has_more(first + step):
                return Selection("sequential", first + step)
    return Selection("sequential", most)


def _first_in_doubt(has_more: Callable[[int], bool], variances: Array, most: int) -> int:
    """Where k components leave structure beyond doubt, fewer would too. So double, then bisect."""
    low, high = 0, 0
    while high < most and has_more(high):
        low, high = high + 1, min(2 * high + 1, most)
    # The answer is often at a cliff in the spectrum, so cut on both sides of one first.
    at_a_cliff = (1 + np.flatnonzero(variances[:-2] > 2 * variances[2:])).tolist()
    while low < high:
        k = next((k for k in at_a_cliff if low <= k < high), (low + high) // 2)
        low, high = (k + 1, high) if has_more(k) else (low, k)
    return low


def _has_more(
    columns: Array, noise: Array, V: Array, rng: np.random.Generator, beyond_doubt: bool
) -> bool:
    """Whether the residuals of the directions V beat their copies. Features are in rows here."""
    n, residuals = columns.shape[1], columns / np.sqrt(noise)[:, None]
    scores = V.T @ residuals
    residuals -= V @ scores
    observed = _first_share(residuals, np.empty((n, 0)), V[:, :0])
    # Copies need few digits, so those of a large table are float32. Rounding must not break a tie.
    dtype, tie = (np.float32, 1e-5) if residuals.size > SMALL_TABLE else (np.float64, 1e-9)
    residuals = _of_length_one(residuals, dtype)
    U = np.vstack([_of_length_one(each, dtype) for each in (np.ones((1, n)), scores)]).T

    def share_of_a_copy() -> float:
        # Unlike a shuffle, random signs leave a row that is far out as far out as it was.
        # True residuals are centered, and orthogonal to the scores and to the directions.
        return _first_share(residuals * _signs(residuals.shape, rng), U, V)

    shares, bar = [], observed * (1 - tie)
    for count in range(1, COPIES + 1):
        shares.append(share_of_a_copy())
        if sum(share >= bar for share in shares) == (1 if beyond_doubt else ENOUGH_RIVALS):
            return False
        if beyond_doubt and count == 1:
            # One sign moves a copy's largest singular value by at most twice the largest entry.
            leeway = 2 * max(residuals.max(), -residuals.min()) / np.sqrt(len(V) - V.shape[1])
            if np.sqrt(observed) > np.sqrt(shares[0]) + leeway:
                return True
        if count == 10:
            is_far = bar > np.mean(shares) + 10 * np.std(shares)
            if is_far or beyond_doubt:
                return bool(is_far)
    return True


def _of_length_one(rows: Array, dtype: type) -> Array:
    lengths = np.maximum(np.sqrt(np.einsum("ij,ij->i", rows, rows)), 1e-300)
    return np.divide(rows, lengths[:, None], out=np.empty(rows.shape, dtype))


def _signs(shape: tuple[int, ...], rng: np.random.Generator) -> Array:
    size = shape[0] * shape[1]
    if size <= SMALL_TABLE:
        return 1 - 2 * rng.integers(2, size=shape, dtype=np.int8)
    bits = np.unpackbits(rng.integers(256, size=size // 8 + 1, dtype=np.uint8), count=size)
    return (1 - 2 * bits.view(np.int8)).reshape(shape)


def _first_share(M: Array, U: Array, V: Array) -> float:
    """The first component's share of M, with its rows projected off U and its columns off V."""
    if len(M) > M.shape[1]:
        M, U, V = M.T, V.astype(M.dtype), U
    along = M @ U
    product = (M @ M.T - along @ along.T).astype(float)
    product -= V @ (V.T @ product)
    product -= product @ V @ V.T
    return np.linalg.eigvalsh(product)[-1] / (product.trace() or 1)
