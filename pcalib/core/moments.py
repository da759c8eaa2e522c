"""The count, mean and scatter of a table, in one pass, and their merge."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from pcalib.core.arrays import OVERFLOW, UNDERFLOW, Array, require_memory
from pcalib.core.inputs import mean_weight, read_table, read_weights
from pcalib.core.matrices import read_covariance, require_samples
from pcalib.core.options import require_count
from pcalib.core.table import Table


@dataclass(frozen=True, eq=False, repr=False)
class Moments:
    """All that PCA needs to know about some rows, in space that does not grow with their number.

    The moments of batches add up, in any order, to those of all their rows, and
    :func:`pcalib.pca` takes the sum in place of the data.

    >>> from pcalib import pca
    >>> total = Moments.of([[2, 1]]) + Moments.of([[-2, -1], [1, 2], [-1, -2]])
    >>> pca(total).explained_ratio.round(6)
    array([0.9, 0.1])
    """

    #: The number of rows, or the sum of their weights.
    count: float
    #: A point near the data. The mean is ``origin + offset``.
    origin: Array
    #: The small remainder of the mean.
    offset: Array
    #: The d × d matrix X_cᵀX_c. (Routes that need only its diagonal keep only that, privately.)
    scatter: Array
    #: The number of rows, whatever their weights.
    rows: int
    #: The machine epsilon of each column as it was stored.
    epsilon: Array
    #: The column labels of a frame; None for an array.
    labels: tuple[Hashable, ...] | None
    #: Σw²/Σw, for the weights w. It is 1 without weights.
    mean_weight: float = 1.0
    #: What rounding has dropped from the count and from the scatter, for the next sum to restore.
    dropped: tuple[Any, Any] = (0, 0)

    @classmethod
    def of(cls, X: Any, weights: Any = None) -> Moments:
        """The moments of one batch of any size. Frames are later matched by column label."""
        table = read_table(X, allow_no_rows=True)
        require_samples(table)
        n, d = table.values.shape
        counts = read_weights(weights, table)
        require_memory(4 * d * d, f"The scatter matrix of {d:,} columns", "Use fewer columns.")
        if n == 0 or (counts is not None and not counts.any()):
            return cls(0, np.zeros(d), np.zeros(d), np.zeros((d, d)), n, np.zeros(d), table.labels)
        moments = measure(table, counts, cross_products=True)
        if not np.isfinite(moments.sums_of_squares).all():
            table.require_finite()
            raise ValueError(OVERFLOW)
        sizes = (
            np.abs(table.base + moments.origin)
            + np.abs(moments.offset)
            + np.sqrt(np.abs(moments.sums_of_squares))
        )
        if np.any((sizes > 0) & (sizes < 1e-140)):
            raise ValueError(UNDERFLOW)
        return moments.shifted(table.base)

    @classmethod
    def from_covariance(cls, S: Any, n_samples: int, mean: Any = None) -> Moments:
        """The moments of ``n_samples`` rows whose covariance or correlation matrix is ``S``.

        ``S`` has the divisor n − 1, and one of its triangles may be left empty, as NaN. Without a
        ``mean``, rows that are given to the fit later must be centered already. For a correlation
        matrix they must be standardized.

        >>> from pcalib import pca
        >>> pca(Moments.from_covariance([[1, 0.6], [0.6, 1]], 50)).variances.round(6)
        array([1.6, 0.4])
        """
        require_count("n_samples", n_samples, 2)
        covariance, origin = read_covariance(S, mean)
        n, scatter = int(n_samples), (n_samples - 1) * covariance.values
        zeros = np.zeros_like(origin)
        return cls(n, origin, zeros, scatter, n, zeros, covariance.labels)

    def shifted(self, by: Array) -> Moments:
        """The moments of the same rows with ``by`` added to each."""
        origin = by + self.origin
        return replace(self, origin=origin, offset=((by - origin) + self.origin) + self.offset)

    @property
    def mean(self) -> Array:
        """The mean of the rows."""
        return self.origin + self.offset

    @property
    def sums_of_squares(self) -> Array:
        """The diagonal of the scatter."""
        return self.scatter.diagonal() if self.scatter.ndim == 2 else self.scatter

    def __add__(self, other: Moments) -> Moments:
        """Moments of both samples together (:prf:ref:`thm-merge-moments`)."""
        if not isinstance(other, Moments):
            return NotImplemented
        other = other._ordered_like(self)
        heavy, light = (self, other) if self.count >= other.count else (other, self)
        count, from_count = _add(heavy.count, light.count, heavy.dropped[0])
        share = light.count / count if count else 0
        # Each mean is kept relative to a point near the data, so a large offset costs no digits.
        shift = (light.origin - heavy.origin) + (light.offset - heavy.offset)
        between = np.outer(shift * (heavy.count * share), shift)
        scatter, from_scatter = _add(heavy.scatter, light.scatter + between, heavy.dropped[1])
        return Moments(
            count,
            heavy.origin,
            heavy.offset + shift * share,
            scatter,
            self.rows + other.rows,
            np.maximum(self.epsilon, other.epsilon),
            self.labels or other.labels,
            heavy.mean_weight + (light.mean_weight - heavy.mean_weight) * share,
            (from_count, from_scatter),
        )

    def __radd__(self, other: int) -> Moments:
        # sum() starts from 0.
        return self if other == 0 else NotImplemented

    def __repr__(self) -> str:
        return f"Moments of {describe_size(self.count, self.mean_weight, len(self.origin))}"

    def _ordered_like(self, model: Moments) -> Moments:
        if self.labels and model.labels and self.labels != model.labels:
            if odd := set(self.labels) ^ set(model.labels):
                raise ValueError(
                    f"These columns are missing from one batch: {sorted(odd, key=str)}."
                )
            position = {label: j for j, label in enumerate(self.labels)}
            order = [position[label] for label in model.labels]
            vectors: dict[str, Any] = {
                name: getattr(self, name)[order] for name in ("origin", "offset", "epsilon")
            }
            scatter, dropped = (
                np.broadcast_to(each, self.scatter.shape)[np.ix_(order, order)]
                for each in (self.scatter, self.dropped[1])
            )
            return replace(self, scatter=scatter, dropped=(self.dropped[0], dropped), **vectors)
        if len(self.origin) != len(model.origin):
            raise ValueError(
                f"The batches have {len(model.origin)} and {len(self.origin)} columns."
            )
        return self


def describe_size(count: float, mean_weight: float, d: int) -> str:
    """Weights that are shares stand for (Σw)²/Σw² samples."""
    return f"{round(count / min(1, mean_weight), 2):,.12g} samples and {d:,} features"


def _add(total: Any, term: Any, dropped: Any) -> tuple[Any, Any]:
    """Kahan's sum, and what it drops. Without it, a long run of equal terms rounds one way."""
    term = term + dropped
    new_total = total + term
    return new_total, term - (new_total - total)


def measure(
    table: Table, weights: Array | None, cross_products: bool, dtype: type = np.float64
) -> Moments:
    """Moments of ``table.values``; without ``cross_products``, the scatter is only its diagonal.

    They are taken about a rough mean and then corrected (:prf:ref:`prop-shifted-scatter`).
    """
    n = table.values.shape[0]
    count = n if weights is None else float(weights.sum())

    def about(guess: Array) -> Moments:
        origin = guess.astype(dtype).astype(float)
        sums, products = table.centered(origin, weights=weights, dtype=dtype).sums(cross_products)
        offset = sums / count
        products -= sums[:, None] * offset if cross_products else sums * offset
        return Moments(
            count, origin, offset, products, n, table.epsilon, table.labels, mean_weight(weights)
        )

    # A gap or an overflow spreads to the small result, where the caller looks for it.
    with np.errstate(all="ignore"):
        moments = about(_rough_mean(table, weights))
        if (count * moments.offset**2 > 4 * moments.sums_of_squares).any():
            # The sampled rows were not typical, and the correction cost digits.
            moments = about(np.where(table.shiftable(weights), moments.mean, 0))
    return moments


def _rough_mean(table: Table, weights: Array | None) -> Array:
    if weights is None:
        sample = table.rows(slice(None, None, 1 + table.values.shape[0] // 32))
    else:
        running = np.cumsum(weights)
        sample = table.rows(np.searchsorted(running, running[-1] * np.arange(0.5, 32) / 32))
    # Going through a row makes the answer exact for a constant column.
    first = sample[0].astype(float)
    mean = first + np.subtract(sample, first, dtype=float).sum(axis=0) / len(sample)
    return np.where(table.shiftable(weights), mean, 0)
