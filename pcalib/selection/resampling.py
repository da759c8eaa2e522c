"""Rules that shuffle the data, or hold part of it out."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pcalib.core.arrays import Array
from pcalib.core.centered import spans
from pcalib.core.folds import held_out_fits
from pcalib.core.options import require_count, require_fraction
from pcalib.core.progress import rounds
from pcalib.core.threads import for_many_fits, in_shares
from pcalib.selection.spectrum import Selection, Spectrum


def parallel_analysis(
    X: Any, *, scale: bool = False, draws: int = 200, level: float = 0.95, rng: Any = None
) -> Selection:
    """Keep the components that beat the ``level`` quantile of tables with each column shuffled.

    If the columns are independent, the answer is 0 with a probability of at least ``level``
    (:prf:ref:`prop-permutation`).
    """
    require_fraction("level", level)
    require_count(f"draws, for level={level},", draws, int(np.ceil(level / (1 - level) - 1e-9)))
    spectrum, rng = Spectrum.of(X, scale), np.random.default_rng(rng)
    columns = np.ascontiguousarray(spectrum.matrix(X).T)
    # Shuffling is the slow part, so a large table gets several streams for threads to share.
    seeds = rng.integers(2**63, size=4) if columns.size > 2**17 else [rng]
    streams = [(np.random.default_rng(seed), columns.copy()) for seed in seeds]

    def draw(share: Sequence[slice]) -> list[Array]:
        spectra = []
        for generator, Y in streams[share[0].start : share[-1].stop]:
            generator.permuted(Y, axis=1, out=Y)
            product = np.dot(Y, Y.T) if spectrum.d < spectrum.n else np.dot(Y.T, Y)
            spectra.append(np.linalg.eigvalsh(product)[::-1][: len(spectrum.shares)])
        return spectra

    found, turns = [], [slice(i, i + 1) for i in range(len(streams))]
    with for_many_fits(columns.size):
        for _ in rounds(-(-draws // len(streams)), "parallel analysis"):
            found += in_shares(draw, turns)
    shuffled = np.concatenate(found)[:draws] / (spectrum.n - 1)
    place = int(np.ceil(level * (draws + 1) - 1e-9))
    return spectrum.above("parallel analysis", np.sort(shuffled, axis=0)[place - 1])


def cross_validation(X: Any, *, scale: bool = False, folds: int = 10, rng: Any = None) -> Selection:
    """Keep the count that best predicts each held-out entry from the rest of its row.

    The directions come from the other folds of rows (:prf:ref:`thm-held-out-entry`). Any scaling
    is done once, on the whole table. A loss of 1 is the total variance.
    """
    require_count("folds", folds, 2)
    spectrum = Spectrum.of(X, scale)
    Y, folds = spectrum.matrix(X), min(folds, spectrum.n)
    fold_of = np.random.default_rng(rng).permutation(spectrum.n) % folds
    most = min(spectrum.fit.rank, spectrum.d - 1, spectrum.n - int(np.bincount(fold_of).max()) - 1)
    if most == 0:
        return Selection("cross-validation", 0, losses=np.ones(1))
    losses = np.zeros(most + 1)
    with for_many_fits(Y.size):
        for rows, fit in held_out_fits(Y, most, fold_of):
            errors = _entry_errors(Y[rows] - fit.mean, fit.directions[:, : fit.rank])
            losses += np.pad(errors, (0, len(losses) - len(errors)), mode="edge") / spectrum.n
    return Selection("cross-validation", int(np.argmin(losses)), losses=losses)


def _entry_errors(held: Array, V: Array) -> Array:
    """The summed squared error of predicting each entry, with 0, 1, … of the directions V."""
    squares = np.zeros((V.shape[1] + 1, held.shape[1]))
    for rows in spans(*held.shape):
        residuals, scores = held[rows].copy(), held[rows] @ V
        squares[0] += np.einsum("ij,ij->j", residuals, residuals)
        for k, v in enumerate(V.T):
            residuals -= np.outer(scores[:, k], v)
            squares[k + 1] += np.einsum("ij,ij->j", residuals, residuals)
    free = 1 - np.vstack([np.zeros(len(V)), np.cumsum(V.T**2, axis=0)])
    # A feature that all but lies in the subspace cannot be predicted from the others.
    return np.divide(squares, free**2, out=np.full_like(free, np.inf), where=free > 1e-6).sum(1)
