"""The bootstrap."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import linear_sum_assignment

from pcalib.core import (
    Array,
    Decomposition,
    pca,
    read_table,
    require_count,
    require_fraction,
)
from pcalib.probabilistic import ppca
from pcalib.repeats import for_many_fits, held_out_fits
from pcalib.stability.angles import angles_between
from pcalib.stability.draws import Draw, count_units, of_groups, of_rows
from pcalib.stability.gaps import about_the_model, evidence
from pcalib.stability.intervals import (
    corrected_among_ties,
    groups_of_ties,
    loading_bounds,
    variance_bounds,
)
from pcalib.stability.result import Bootstrap


def bootstrap(
    X: Any,
    n_components: int | float | None = None,
    *,
    scale: bool = False,
    draws: int = 1000,
    level: float = 0.95,
    rng: Any = None,
) -> Bootstrap:
    """Intervals for the population from which the rows are independent draws.

    It refits on rows drawn with replacement (:prf:ref:`alg-bootstrap`), and allows for the bias
    of wide tables, for tied variances and for long tails (:prf:ref:`alg-intervals`). ``rng`` is a
    seed or a NumPy generator. A table with gaps needs a count of components, and gets intervals
    about the estimates of :func:`~pcalib.probabilistic.ppca`.
    """
    require_count("draws", draws, 2)
    require_fraction("level", level)
    rng, table = np.random.default_rng(rng), read_table(X, gaps=True)
    if table.is_sparse or not np.isnan(table.values.min()):
        return _resample(pca(X, n_components, scale=scale), X, draws, level, rng)
    model = ppca(X, n_components, scale=scale)  # type: ignore[arg-type]
    modeled = model.fit
    of_variances, of_loadings = evidence(modeled, ~np.isnan(table.values))
    filled = model.complete(X, rng)
    fit = pca(filled, n_components, scale=scale)
    complete = _resample(fit, filled, draws, level, rng, of_variances.min())
    return about_the_model(complete, modeled, of_variances, of_loadings)


def _resample(
    fit: Decomposition, X: Any, draws: int, level: float, rng: Any, seen: float = 1
) -> Bootstrap:
    """For a table without gaps. In telling ties, only the share ``seen`` of its rows counts."""
    # Not the standardized matrix: the stored values show which variances are only rounding.
    values, (d, k), scale = read_table(X).values, fit.directions.shape, fit.scaled
    n, basis = values.shape[0], None
    if d > 2 * n and not scale:
        # Every draw lies in the span of the rows, which has far fewer dimensions.
        span = pca(X, n)
        basis, values = span.directions, np.asarray(span.transform(X))
    candidates = min(2 * k + 2, n, d)  # a component may trade places with one just past the cut
    units = count_units(fit, values) if basis is None else n
    if units < n:
        refits = of_groups(fit, X, candidates, units, draws, rng)
    else:
        refits = of_rows(values, candidates, scale, draws, rng)
    with for_many_fits(n * values.shape[1]):
        drawn = _compare(fit, refits, basis, draws)
        held_out = _held_out_squares(fit, values, rng)

    one_more = pca(X, min(k + 1, n, d), scale=scale)
    groups = groups_of_ties(one_more, X, level, seen)
    corrected = corrected_among_ties(one_more, groups)[:k]
    variances, shares, growth = variance_bounds(
        fit, corrected, drawn.variances, drawn.shares, held_out, units, level
    )
    loadings = loading_bounds(fit, one_more, drawn.errors, groups, growth, units, level)

    names = fit.component_names
    pairs = pd.MultiIndex.from_product([names, fit.features.labels.to_flat_index()])
    return Bootstrap(
        fit,
        _table(fit.variances, variances, names),
        _table(fit.explained_ratio, shares, names),
        _table(fit.loadings, loadings, pairs),
        pd.DataFrame(drawn.angles, columns=names),
        drawn.subspace_angles,
        pd.Series(np.bincount(groups)[groups[:k]] == 1, names),
        level,
    )


class _Draws(NamedTuple):
    variances: Array
    shares: Array
    angles: Array
    subspace_angles: Array
    #: The root mean square of each loading's distance from the fitted one.
    errors: Array


def _compare(fit: Decomposition, refits: Iterable[Draw], basis: Array | None, draws: int) -> _Draws:
    """Match each draw's components with the fit's. Its directions may be given in a ``basis``."""
    d, k = fit.directions.shape
    fitted = fit.directions if basis is None else basis.T @ fit.directions
    variances, shares, cosines = np.zeros((3, draws, k))
    subspace_angles, squares = np.full(draws, 90.0), np.zeros((d, k))
    for draw, (values, V, total) in enumerate(refits):
        if not values.any():
            squares += fit.loadings**2
            continue
        overlap = fitted.T @ V
        kept, match = linear_sum_assignment(overlap**2, maximize=True)
        variances[draw], shares[draw] = values[match], values[match] / total
        aligned = V[:, match] * np.copysign(np.sqrt(values[match]), overlap[kept, match])
        squares += ((aligned if basis is None else basis @ aligned) - fit.loadings) ** 2
        cosines[draw] = np.abs(overlap[kept, match])
        subspace_angles[draw] = angles_between(fitted, V[:, :k])[-1]
    angles = np.degrees(np.arccos(np.minimum(cosines, 1)))
    return _Draws(variances, shares, angles, subspace_angles, np.sqrt(squares / draws))


def _held_out_squares(fit: Decomposition, values: Any, rng: np.random.Generator) -> Array:
    n, k = values.shape[0], len(fit.variances)
    squares = np.zeros((n, k))
    if n > 2:
        for rows, other in held_out_fits(values, k, rng.permutation(n) % 10, fit.scaled):
            Z = other.transform(values[rows])[:, : other.rank]
            # The error of the fitted mean adds its share to each square.
            squares[rows, : other.rank] = Z**2 / (1 + 1 / other.n_samples)
    return squares


def _table(estimate: Array, bounds: Array, index: Any) -> pd.DataFrame:
    columns = {"estimate": estimate, "lower": bounds[0], "upper": bounds[1]}
    return pd.DataFrame({name: values.T.ravel() for name, values in columns.items()}, index)
