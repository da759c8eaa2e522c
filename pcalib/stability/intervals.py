"""From estimates and their spreads to intervals for the population (:prf:ref:`alg-intervals`)."""

from typing import Any

import numpy as np
from scipy.special import expit, logit
lazy from scipy import stats

from pcalib.core import Array, Decomposition
from pcalib.stability.spikes import corrected_variances


def variance_bounds(
    fit: Decomposition,
    corrected: Array,
    drawn: Array,
    drawn_shares: Array,
    held_out: Array,
    units: int,
    level: float,
) -> tuple[Array, Array]:
    """The lower and upper bounds of the variances, and those of the shares.

    Each interval reaches past two estimates: the ``corrected`` one, and the mean of ``held_out``,
    which holds each row's squared scores under a fit that did not see it. The draws picked from so
    many ``units``, which are rows or groups of rows.
    """
    n, total = len(held_out), fit.total_variance
    unseen = held_out.mean(axis=0) * (fit.variances > 0)
    ends = np.sort([unseen, corrected], axis=0)
    # Once scaled, a feature that is constant only in this sample adds 1 to the population's total.
    totals = np.array([[len(fit.mean) if fit.scaled else total], [total]])
    # A spread of squares rests on fourth powers, and has few degrees of freedom.
    degrees = max(min(n / 5, units - 1), 2)
    reach = stats.t.isf((1 - level) / 2, degrees) * np.array([[-1], [1]])
    spread = of_draws = _ratio(drawn, drawn.mean(axis=0)).std(axis=0)
    # Scaling cancels much of the spread of the squares, which only the draws can know.
    if not fit.scaled:
        squares = _ratio(held_out, unseen)
        spread = np.maximum(of_draws, squares.std(axis=0) / np.sqrt(n))
        needed = _ratio(np.log(_factor_for_skewness(squares, level)), spread)
        reach = reach + np.outer([0, 1], np.maximum(needed - reach[1], 0))
    shares = drawn_shares.mean(axis=0)
    odds_spread = _ratio(drawn_shares.std(axis=0) * _ratio(spread, of_draws), shares * (1 - shares))
    return (
        np.minimum(ends * np.exp(reach * spread), total if fit.scaled else np.inf),
        expit(logit(np.minimum(ends / totals, 1)) + reach * odds_spread),
    )


def _factor_for_skewness(squares: Array, level: float) -> Array:
    """Hall's upper bound for the expectation of each column of squares, whose mean is 1.

    A sample that misses a long tail has too small a mean, and too small a spread as well.
    """
    n, spread = len(squares), squares.std(axis=0)
    skewness = np.mean(_ratio(squares - 1, spread) ** 3, axis=0)
    a = stats.norm.isf((1 - level) / 2) / np.sqrt(n) + skewness / (6 * n)
    c = np.cbrt(1 - skewness * a)
    return np.maximum(1 + 3 * a * spread / (c**2 + c + 1), 1)


def corrected_among_ties(fit: Decomposition, groups: Array) -> Array:
    """Sorting makes the last of some tied variances too small, so none stays below their mean."""
    corrected = corrected_variances(fit)
    return np.maximum(corrected, [corrected[groups == group].mean() for group in groups])


def groups_of_ties(fit: Decomposition, X: Any, level: float, seen: float) -> Array:
    """A number for each component, shared by neighbors whose variances may be equal."""
    squares = np.asarray(fit.transform(X, whiten=True))[:, : fit.rank] ** 2
    gaps = np.diff(np.log(fit.variances[: fit.rank]))
    n = seen * len(squares)
    apart = n * gaps**2 > stats.chi2.ppf(level, 2) * np.diff(squares).var(axis=0)
    is_null = fit.variances == 0
    return np.cumsum(np.r_[0, apart, np.zeros(is_null.sum(), int)]) + is_null


def loading_bounds(
    fit: Decomposition,
    one_more: Decomposition,
    errors: Array,
    groups: Array,
    units: int,
    level: float,
) -> Array:
    """The lower and upper bounds of the loadings, given their root mean square ``errors``.

    ``groups`` are those of ``one_more``, the same fit with a further component if there is one.
    """
    k, squares = len(fit.variances), one_more.loadings**2
    # The last group may go on beyond the components that were computed.
    squares[:, -1] += np.maximum(fit.feature_variances - squares.sum(axis=1), 0)
    together = groups[:, None] == groups[:k]
    # Among ties, a direction can be anywhere in the group's span.
    radius, tied = np.sqrt(squares @ together), together.sum(axis=0) > 1
    reach = stats.t.isf((1 - level) / 2, units - 1) * errors + radius * tied
    bounds = fit.loadings * ~tied + np.array([-reach, reach])
    return np.clip(bounds, -1, 1) if fit.scaled else bounds


def _ratio(part: Array, whole: Array) -> Array:
    return part / np.where(whole > 0, whole, np.inf)
