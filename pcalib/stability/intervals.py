"""From estimates and their spreads to intervals for the population (:prf:ref:`alg-intervals`)."""

from typing import Any

import numpy as np
from scipy.special import expit, logit
lazy from scipy import stats

from pcalib.core import EPSILON, Array, Decomposition
from pcalib.stability.spikes import corrected_variances

#: The slope for squares of a lognormal whose logarithm has deviation 1.5. Without a limit, the jump
#: between two values of a discrete feature would pass for an endless tail.
_STEEPEST_TAIL = 3


def variance_bounds(
    fit: Decomposition,
    corrected: Array,
    drawn: Array,
    drawn_shares: Array,
    held_out: Array,
    units: int,
    level: float,
) -> tuple[Array, Array, Array]:
    """The bounds of the variances, those of the shares, and what a tail may multiply a variance by.

    Each interval reaches past two estimates: the ``corrected`` one, and the mean of ``held_out``,
    which holds each row's squared scores under a fit that did not see it. The draws picked from so
    many ``units``, which are rows or groups of rows.
    """
    n, total = len(held_out), fit.total_variance
    unseen = held_out.mean(axis=0) * (fit.variances > 0)
    ends = np.sort([unseen, corrected], axis=0)
    # Once scaled, a feature that is constant only in this sample adds 1 to the population's total.
    totals = np.array([[len(fit.mean) if fit.scaled else total], [total]])
    squares = _ratio(held_out, unseen)
    reach = _students_reach(squares, units, level) * np.array([[-1], [1]])
    spread = of_draws = _ratio(drawn, drawn.mean(axis=0)).std(axis=0)
    growth = np.ones_like(spread)
    # Scaling cancels much of the spread of the squares, which only the draws can know.
    if not fit.scaled:
        spread = np.maximum(of_draws, squares.std(axis=0) / np.sqrt(n))
        growth = np.maximum(_factor_for_unseen_tail(squares, level) / np.exp(reach[1] * spread), 1)
    shares = drawn_shares.mean(axis=0)
    odds_spread = _ratio(drawn_shares.std(axis=0) * _ratio(spread, of_draws), shares * (1 - shares))
    # A component's own tail raises its share, and the others' lower it. The whole of each growth
    # at once would cover far more often than the level asks.
    added = fit.variances * (np.sqrt(growth) - 1)
    totals = totals + np.array([added.sum() - added, added])
    stretch = np.array([np.ones_like(growth), growth])
    return (
        np.minimum(ends * stretch * np.exp(reach * spread), total if fit.scaled else np.inf),
        expit(logit(np.minimum(ends * np.sqrt(stretch) / totals, 1)) + reach * odds_spread),
        growth,
    )


def _students_reach(squares: Array, units: int, level: float) -> Array:
    """A spread of squares has few degrees of freedom, and fewer if a few rows make most of it."""
    terms = (squares - 1) ** 2
    effective_rows = _ratio(terms.sum(axis=0) ** 2, np.sum(terms**2, axis=0))
    degrees = np.minimum(2 * effective_rows, min(len(squares) / 5, units - 1))
    return stats.t.isf((1 - level) / 2, np.maximum(degrees, 2))


def _factor_for_unseen_tail(squares: Array, level: float) -> Array:
    """An upper bound for the expectation of each column of squares, whose mean is 1.

    A sample that misses a long tail has too small a mean, and too small a spread as well. So we
    add a lognormal tail beyond its largest square, as heavy as the largest few allow.
    """
    n, chance = len(squares), (1 - level) / 2
    missed = 1 - chance ** (1 / n)  # All n rows avoid this share of the population by that chance.
    m = max(min(int(2 * np.sqrt(n)), n // 2), 2)
    largest = np.maximum(np.sort(squares, axis=0)[-m:], EPSILON)
    slope = np.polyfit(stats.norm.isf((np.arange(m, 0, -1) - 0.5) / n), np.log(largest), 1)[0]
    slope = np.minimum(slope * (1 + stats.norm.isf(chance) / np.sqrt(m)), _STEEPEST_TAIL)
    start = stats.norm.isf(missed)
    tail = np.exp(slope**2 / 2 - slope * start) * stats.norm.cdf(slope - start)
    return 1 - missed + largest[-1] * tail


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
    growth: Array,
    units: int,
    level: float,
) -> Array:
    """The lower and upper bounds of the loadings, given their root mean square ``errors``.

    ``groups`` are those of ``one_more``, the same fit with a further component if there is one.
    An unseen tail may multiply each variance by its ``growth``.
    """
    k, squares = len(fit.variances), one_more.loadings**2
    # The last group may go on beyond the components that were computed.
    squares[:, -1] += np.maximum(fit.feature_variances - squares.sum(axis=1), 0)
    together = groups[:, None] == groups[:k]
    # Among ties, a direction can be anywhere in the group's span.
    radius, tied = np.sqrt(squares @ together), together.sum(axis=0) > 1
    reach = stats.t.isf((1 - level) / 2, units - 1) * errors + radius * tied
    bounds = fit.loadings * ~tied + np.array([-reach, reach])
    grown = bounds * np.sqrt(growth)
    bounds = np.array([np.minimum(bounds, grown)[0], np.maximum(bounds, grown)[1]])
    return np.clip(bounds, -1, 1) if fit.scaled else bounds


def _ratio(part: Array, whole: Array) -> Array:
    return part / np.where(whole > 0, whole, np.inf)
