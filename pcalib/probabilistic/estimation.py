"""Maximum likelihood: in closed form, and by expectation–maximization."""

import warnings
from dataclasses import replace
from typing import Any

import numpy as np

from pcalib.core import (
    EPSILON,
    Array,
    Features,
    Table,
    pca,
    read_table,
    require_count,
    require_flags,
    require_fraction,
    require_samples,
    signs,
    two_part_sum,
)
from pcalib.probabilistic.calibration import require_enough_entries, widening, widening_for_size
from pcalib.probabilistic.inference import Gaps, Latent, gap_deviations, infer, outer_rows
from pcalib.probabilistic.model import Model
from pcalib.probabilistic.noise import leftover_variance
from pcalib.repeats import rounds


class ConvergenceWarning(UserWarning):
    """EM stopped at the limit of iterations that it was given."""


def ppca(X: Any, n_components: int, *, scale: bool = False) -> Model:
    """The most likely model: by :prf:ref:`thm-ppca`, or by :func:`em` if there are gaps.

    ``n_components`` must be less than the rank of the centered data, so that some noise is left.
    With gaps, it must leave enough observed entries to measure that noise.

    >>> ppca([[2, 1], [-2, -1], [1, 2], [-1, -2]], 1)
    Probabilistic PCA of 2 features, k = 1, noise variance 0.5
    """
    table = _read(X, n_components)
    if not table.is_sparse and np.isnan(table.values.min()):
        return em(X, n_components, scale=scale)
    fit = pca(X, n_components, scale=scale, ddof=0)
    noise = leftover_variance(fit, X) / (len(fit.mean) - n_components)
    if noise == 0:
        raise ValueError(
            f"{fit.rank} components describe the data exactly, so with n_components={n_components} "
            "no noise is left and the likelihood has no maximum. Ask for fewer."
        )
    n, d = table.values.shape
    factors = widening_for_size(n * (d - n_components), np.full(d, n), n_components)
    model = model_of(fit.features, fit.directions, fit.variances, noise)
    return replace(model, widening=factors, n_samples=n, feature_variances=fit.feature_variances)


def model_of(features: Features, directions: Array, variances: Array, noise: float) -> Model:
    """The model that has these variances along the directions, and ``noise`` across them."""
    W = directions * np.sqrt(np.maximum(variances - noise, 0))
    names, mean, remainder, scale, _ = features
    return Model(W, noise, mean, scale, names, mean_remainder=remainder)


def em(
    X: Any,
    n_components: int,
    *,
    scale: bool = False,
    tolerance: float = 1e-6,
    max_iterations: int | None = None,
    rng: Any = None,
) -> Model:
    """Climb the likelihood of the observed entries (:prf:ref:`alg-em`), perhaps to a local maximum.

    It starts from the fit with gaps at their columns' means, or from random loadings if ``rng`` is
    given. It stops once the gain still to come, judged from the last steps, is below ``tolerance``
    for each observed entry. It raises an error if that takes over 2,000 iterations. With a
    ``max_iterations`` of your own, it warns instead, and sets ``converged`` to False. ``scale``
    divides each column by the standard deviation of its observed entries.
    """
    require_flags(scale=scale)
    require_fraction("tolerance", tolerance)
    limit = 2000 if max_iterations is None else max_iterations
    require_count("max_iterations", limit, 1)
    table = _read(X, n_components)
    Y, gaps, origin, units = _standardized(table, scale)
    require_enough_entries(table, gaps, n_components)
    start, entries = pca(Y, n_components, ddof=0), gaps.observed.sum()
    # Data without noise would send its variance to 0, and the likelihood to infinity.
    least = 1e-12 * start.feature_variances[start.feature_variances > 0].min()
    noise = max(leftover_variance(start, Y) / (Y.shape[1] - n_components), least)
    mean, W = np.zeros(Y.shape[1]), start.loadings
    if rng is not None:
        # A huge column must start in one latent variable, or the first step loses all its digits.
        sizes = np.sqrt(start.feature_variances)[:, None]
        W = np.random.default_rng(rng).normal(size=W.shape) * sizes
        W = W @ np.linalg.svd(W, full_matrices=False).Vh.T

    history: list[float] = []
    for _ in rounds(limit, "EM"):
        latent = infer((Y - mean) * gaps.observed, gaps, W, noise)
        history.append(latent.log_likelihoods.sum())
        if converged := _gain_to_come(history) < tolerance * entries:
            break
        mean, W, noise = _maximize(Y, gaps, latent)
        noise = max(noise, least)
    else:
        message = (
            f"EM has not converged after {limit:,} iterations. Ask for fewer components, or call "
            "em with a larger max_iterations."
        )
        if max_iterations is None:
            raise ValueError(message)
        warnings.warn(message, ConvergenceWarning, stacklevel=2)
    deviations = (Y - mean) * gaps.observed
    factors, latent = widening(deviations, gaps, W, noise), infer(deviations, gaps, W, noise)
    expected = np.where(gaps.observed, deviations, latent.means @ W.T)
    variances = np.mean(expected**2 + gap_deviations(gaps, latent, W, noise) ** 2, axis=0)
    observed = np.sum(Y**2, axis=0) / gaps.observed.sum(axis=0)
    inflation = variances / np.maximum(observed, noise)
    jacobian = gaps.observed.sum(axis=0) @ np.log(units)
    mean, remainder = two_part_sum(table.base, origin, units * mean)
    W = W * signs(W)
    if not scale:  # The common unit belongs in W and the noise.
        variances *= units[0] ** 2
        W, noise, units = W * units[0], noise * units[0] ** 2, np.ones_like(units)
    climb = np.array(history) - jacobian
    model = Model(W, noise, mean, units, table.labels, converged, climb, remainder, factors)
    return replace(model, n_samples=len(Y), feature_variances=variances, inflation=inflation)


def _maximize(Y: Array, gaps: Gaps, latent: Latent) -> tuple[Array, Array, float]:
    """Regress each column on the latent vectors, counting their uncertainty."""
    (n, k), d = latent.means.shape, Y.shape[1]
    repeats = np.bincount(gaps.pattern_of, minlength=len(gaps.patterns))
    uncertainty = latent.covariances.reshape(len(repeats), -1) * repeats[:, None]
    by_column = (gaps.patterns.T @ uncertainty).reshape(d, k, k)
    Z = np.column_stack([latent.means, np.ones(n)])
    whole, broken = np.delete(Z, gaps.broken, axis=0), outer_rows(Z[gaps.broken])
    normal = (gaps.patterns[:-1].T @ broken).reshape(d, k + 1, k + 1) + whole.T @ whole
    normal[:, :k, :k] += by_column
    coefficients = np.linalg.solve(normal, (Y.T @ Z)[:, :, None])[:, :, 0]
    W, mean = coefficients[:, :k], coefficients[:, k]
    residuals = (Y - Z @ coefficients.T) * gaps.observed
    squares = np.vdot(residuals, residuals) + np.vdot(by_column, outer_rows(W))

    # Fitting the latent mean and covariance too, and moving them into W, saves most of the steps.
    center = latent.means.mean(axis=0)
    deviations = latent.means - center
    spread = (deviations.T @ deviations + uncertainty.sum(axis=0).reshape(k, k)) / n
    sizes, turn = np.linalg.eigh(spread)
    expanded = W @ turn * np.sqrt(np.maximum(sizes, EPSILON * sizes[-1]))
    axes = np.linalg.svd(expanded, full_matrices=False).Vh
    return mean + W @ center, expanded @ axes.T, float(squares / gaps.observed.sum())


def _gain_to_come(history: list[float]) -> float:
    """The sum of all further gains, if they keep shrinking by the same factor."""
    if len(history) < 4:
        return np.inf
    before, last = history[-2] - history[-3], history[-1] - history[-2]
    return 0 if last <= 0 else last / (1 - last / before) if last < before else np.inf


def _read(X: Any, k: int) -> Table:
    table = read_table(X, gaps=True)
    require_samples(table)
    n, d = table.values.shape
    require_count(
        f"n_components, to leave noise in {n} rows and {d} columns,", k, 1, min(n - 2, d - 1)
    )
    return table


def _standardized(table: Table, scale: bool) -> tuple[Array, Gaps, Array, Array]:
    """The rows that are not empty, about their observed means and with 0 in the gaps."""
    Y = table.values.toarray() if table.is_sparse else table.values.astype(float)
    missing = np.isnan(Y)
    empty = np.flatnonzero(missing.all(axis=0))
    if empty.size:
        raise ValueError(
            f"No value is observed in {table.column_name(int(empty[0]))}. Leave it out."
        )
    kept = ~missing.all(axis=1)
    Y, gaps = Y[kept], Gaps(~missing[kept])
    low = np.nanmin(Y, axis=0)
    origin = low + np.nanmean(Y - low, axis=0)  # exact for a constant column
    Y = np.where(gaps.observed, Y - origin, 0)
    units = np.sqrt(np.sum(Y**2, axis=0) / gaps.observed.sum(axis=0))
    units = np.where(units > 0, units, 1.0) if scale else np.full_like(units, units.max() or 1)
    return Y / units, gaps, origin, units
