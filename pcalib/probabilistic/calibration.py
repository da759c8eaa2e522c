"""How far a model can be trusted, given the entries that it was fitted to."""

import numpy as np
lazy from scipy import stats

from pcalib.core import Array, Table
from pcalib.probabilistic.inference import Gaps, gap_deviations, infer

#: A filling is to lie within so many of its standard deviations 95% of the time.
REACH = 1.96


def require_enough_entries(table: Table, gaps: Gaps, k: int) -> None:
    """Refuse a k that could all but interpolate the observed entries, and so see no noise."""
    (n, d), counts = gaps.observed.shape, gaps.observed.sum(axis=0)
    column = int(counts.argmin())
    if counts[column] < k + 2:
        raise ValueError(
            f"There are too many components for the observed entries: {k} need {k + 2} values in "
            f"each column, and {table.column_name(column)} has {counts[column]}. Leave it out, or "
            "ask for fewer."
        )
    if (apart := _unlinked(gaps.observed)).size:
        raise ValueError(
            f"No row, and no chain of rows, links {table.column_name(0)} with "
            f"{table.column_name(int(apart[0]))}, so nothing shows how they are related. Analyze "
            "the two groups of columns apart."
        )
    equations, unknowns = _equations(gaps, k), (k + 1) * (d - k)
    if equations - unknowns < min(unknowns, n * (d - k) - unknowns) / 2:
        raise ValueError(
            f"There are too many components for the observed entries: with {k}, the rows give "
            f"{equations} equations for {unknowns} unknowns, too few to measure the noise. "
            "Ask for fewer."
        )


def _unlinked(observed: Array) -> Array:
    """The columns that cannot be reached from the first by way of shared rows."""
    reached = np.arange(observed.shape[1]) == 0
    while not np.array_equal(reached, wider := (observed @ reached) @ observed):
        reached = wider
    return np.flatnonzero(~reached)


def widening_for_size(equations: int, counts: Array, k: int) -> Array:
    """What estimating the parameters adds to an error, for columns with ``counts`` entries."""
    spare = equations - (k + 1) * (len(counts) - k)
    variance = equations / spare * (1 + (k + 1) / np.maximum(counts - k - 2, 1))
    return np.sqrt(variance) * stats.t.isf(0.025, spare) / REACH


def widening(Y: Array, gaps: Gaps, W: Array, noise: float) -> Array:
    """The factors of :prf:ref:`alg-filling-errors`, for deviations with 0 in their gaps."""
    k = W.shape[1]
    for_size = widening_for_size(_equations(gaps, k), gaps.observed.sum(axis=0), k)
    if not gaps.broken.size:
        return for_size
    # Give rows the gaps of other rows, and fill entries whose values are known.
    rng = np.random.default_rng(0)
    rows = np.resize(rng.permutation(len(Y)), min(3 * len(Y), 1000))
    lent = gaps.observed[rng.choice(gaps.broken, len(rows))]
    hidden, trial = gaps.observed[rows] & ~lent, Gaps(gaps.observed[rows] & lent)
    latent = infer(Y[rows] * trial.observed, trial, W, noise)
    errors = (Y[rows] - latent.means @ W.T)[hidden] / gap_deviations(trial, latent, W, noise)[
        hidden
    ]
    return for_size * max(np.quantile(np.abs(errors), 0.95) / REACH if errors.size else 1, 1)


def _equations(gaps: Gaps, k: int) -> int:
    """Each row spends k of its entries on its own latent vector."""
    return int(np.maximum(gaps.observed.sum(axis=1) - k, 0).sum())
