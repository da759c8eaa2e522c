"""``robust_pca``: start from the central half of the rows, and admit all that belong with them."""

from typing import Any

import numpy as np
from scipy.special import stdtrit

from pcalib.core import (
    Array,
    pca,
    read_table,
    require_count,
    require_flags,
    require_fraction,
    require_memory,
    require_samples,
)
from pcalib.diagnostics import monitor
from pcalib.repeats import for_many_fits, held_out_fits
from pcalib.robust.outlyingness import about_medians, outlyingness
from pcalib.robust.result import RobustFit, Trimmed

#: The shares of ordinary rows that a test for admission turns away. Repeated, the lenient test
#: would creep up on a cluster, one stray member at a time.
_STRICT, _LENIENT = 0.01, 0.0002
_FOLDS = 5


def robust_pca(
    X: Any, k: int, *, scale: bool = False, alpha: float = 0.01, rng: Any = None
) -> RobustFit:
    """The PCA of the rows that are not far from the majority (:prf:ref:`alg-robust`).

    Up to nearly half the rows may be bad. The more of them lie together, and the shorter the table,
    the farther out they must be to be told from chance. Of clean Gaussian rows, about the share
    ``alpha`` passes each of the two limits, so that about twice as many count as outliers. Heavy
    tails give more. ``rng`` is a seed or a NumPy generator. Without one, a row near a limit may be
    flagged in some runs only.

    >>> from pcalib import datasets
    >>> result = robust_pca(datasets.hbk(), 2, rng=0)
    >>> int(result.is_outlier[:14].sum()), int(result.is_outlier[14:].sum())
    (14, 0)
    """
    require_flags(scale=scale)
    require_fraction("alpha", alpha)
    table, rng = read_table(X), np.random.default_rng(rng)
    require_samples(table)
    table.require_finite()
    n, d = table.values.shape
    require_count(f"k, for {d} columns,", k, 1, d)
    if n < 2 * k + 10:
        raise ValueError(f"A robust fit of {k} components needs {2 * k + 10} rows, and X has {n}.")
    require_memory(6 * n * d, f"A robust fit of a {n:,} × {d:,} table", "Use fewer rows.")
    values = table.values.toarray() if table.is_sparse else table.values
    Y, spreads = about_medians(values.astype(float, copy=False))
    is_judged = ~_is_rare_answer(Y, scale)
    is_used = np.ones(n, bool)
    if Y[:, is_judged].any():
        Y = (Y / spreads if scale else Y)[:, is_judged]
        with for_many_fits(Y.size):
            is_used = _ordinary_rows(Y, min(k, Y.shape[1]), rng)
    fit = pca(X, k, scale=scale, weights=is_used)
    return RobustFit(fit, is_used, monitor(Trimmed(fit, is_used), X, alpha=alpha))


def _is_rare_answer(Y: Array, scale: bool) -> Array:
    """Columns such as a seldom ticked box. Their rare value alone must not make a row unusual."""
    counts = np.count_nonzero(Y, axis=0)
    is_rare = (counts >= 3) & (2 * counts < len(Y))
    if is_rare.any():
        sizes = np.where(Y != 0, np.abs(Y), np.nan)
        usual = np.nanmedian(sizes[:, is_rare], axis=0) if scale else np.nanmedian(sizes)
        is_rare[is_rare] = np.nanmax(sizes[:, is_rare], axis=0) <= 5 * usual
    return is_rare


def _ordinary_rows(Y: Array, k: int, rng: np.random.Generator) -> Array:
    n, unit = len(Y), np.median(np.abs(Y).max(axis=1))
    if 2 * np.count_nonzero(Y.any(axis=1)) <= n:
        raise ValueError("Half the rows or more are the same, so the majority has no variance.")
    Y, before = Y / unit, 0
    is_used = np.argsort(np.argsort(outlyingness(Y, k, rng), kind="stable")) <= n // 2
    while is_used.sum() > before + n // 200:
        before = int(is_used.sum())
        is_used |= _belongs(Y, is_used, k, _STRICT, rng)
    return is_used | _belongs(Y, is_used, k, _LENIENT, rng)


def _belongs(Y: Array, is_used: Array, k: int, level: float, rng: np.random.Generator) -> Array:
    """Whether each row's T² and Q are like those of the used rows.

    A fit flatters its own rows, so each row is measured by a fit that did not see it.
    """
    fold_of = np.empty(len(Y), int)
    fold_of[np.lexsort((rng.random(len(Y)), is_used))] = np.arange(len(Y)) % _FOLDS
    t2, q = np.empty((2, len(Y)))
    for fold, (_, fit) in enumerate(held_out_fits(Y[is_used], k, fold_of[is_used])):
        rows, V = Y[fold_of == fold] - fit.mean, fit.directions[:, : fit.rank]
        Z = rows @ V
        t2[fold_of == fold] = Z**2 @ (1 / fit.variances[: fit.rank])
        q[fold_of == fold] = np.sum((rows - Z @ V.T) ** 2, axis=1)
    # Cube roots of sums of squares are nearly Gaussian. A Q below 1e-18 is rounding.
    roots, m = np.cbrt([t2, np.maximum(q, 1e-18)]), is_used.sum()
    reach = stdtrit(m - 1, 1 - level) * np.sqrt(1 + 1 / m)
    limits = roots[:, is_used].mean(axis=1) + reach * roots[:, is_used].std(axis=1, ddof=1)
    return np.all(roots <= limits[:, None] * (1 + 1e-9), axis=0)
