"""The count, mean and scatter of a table, in one pass, and their merge."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from pcalib.core.arrays import Array, compensated_sum, two_part_sum
from pcalib.core.checks import OVERFLOW, UNDERFLOW, require_count, require_memory
from pcalib.core.inputs.reading import read_table, with_weights
from pcalib.core.inputs.square import read_covariance, require_samples
from pcalib.core.inputs.table import Table
from pcalib.core.results import Result, describe_size

_SAMPLED_ROWS = 32


@dataclass(frozen=True, eq=False, repr=False)
class Moments(Result):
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
    #: The d × d matrix X_cᵀX_c.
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
        table = with_weights(read_table(X, allow_no_rows=True), weights)
        require_samples(table)
        n, d = table.values.shape
        require_memory(4 * d * d, f"The scatter matrix of {d:,} columns", "Use fewer columns.")
        if table.count == 0:
            return cls(0, np.zeros(d), np.zeros(d), np.zeros((d, d)), n, np.zeros(d), table.labels)
        sums = measure(table, scatter=True)
        if not np.isfinite(sums.squares).all():
            table.require_finite()
            raise ValueError(OVERFLOW)
        sizes = np.abs(sums.mean) + np.sqrt(np.abs(sums.squares))
        if np.any((sizes > 0) & (sizes < 1e-140)):
            raise ValueError(UNDERFLOW)
        return moments_of(table, sums)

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
        origin, offset = two_part_sum(by, self.origin, self.offset)
        return replace(self, origin=origin, offset=offset)

    @property
    def mean(self) -> Array:
        """The mean of the rows."""
        return self.origin + self.offset

    @property
    def sums_of_squares(self) -> Array:
        """The diagonal of the scatter."""
        return self.scatter.diagonal()

    def __add__(self, other: Moments) -> Moments:
        """Moments of both samples together (:prf:ref:`thm-merge-moments`)."""
        if not isinstance(other, Moments):
            return NotImplemented
        other = other._ordered_like(self)
        heavy, light = (self, other) if self.count >= other.count else (other, self)
        count, from_count = compensated_sum(heavy.count, light.count, heavy.dropped[0])
        fraction = light.count / count if count else 0
        # Each mean is kept relative to a point near the data, so a large offset costs no digits.
        shift = (light.origin - heavy.origin) + (light.offset - heavy.offset)
        between = np.outer(shift * (heavy.count * fraction), shift)
        added = light.scatter + between
        scatter, from_scatter = compensated_sum(heavy.scatter, added, heavy.dropped[1])
        return Moments(
            count,
            heavy.origin,
            heavy.offset + shift * fraction,
            scatter,
            self.rows + other.rows,
            np.maximum(self.epsilon, other.epsilon),
            self.labels or other.labels,
            heavy.mean_weight + (light.mean_weight - heavy.mean_weight) * fraction,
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


def moments_of(table: Table, sums: Sums) -> Moments:
    mean, remainder, _, scatter = sums
    assert scatter is not None
    size, n = table.count, table.rows
    return Moments(
        size, mean, remainder, scatter, n, table.epsilon, table.labels, table.mean_weight
    )


def sums_of(moments: Moments) -> Sums:
    mean, remainder = two_part_sum(moments.origin, moments.offset, np.zeros(1))
    return Sums(mean, remainder, moments.sums_of_squares, moments.scatter)


class Sums(NamedTuple):
    mean: Array
    #: The digits of the mean that do not fit in ``mean``.
    remainder: Array
    #: The diagonal of X_cᵀX_c, and the whole of it if that was asked for.
    squares: Array
    scatter: Array | None


def measure(table: Table, scatter: bool, dtype: type = np.float64) -> Sums:
    """Take sums about a rough mean, and then correct them (:prf:ref:`prop-shifted-scatter`)."""

    def about(guess: Array) -> tuple[Array, Array, Array]:
        origin = np.zeros(len(table.base))
        origin[table.shiftable] = guess.astype(dtype)
        sums, products = table.centered(origin, dtype=dtype).sums(scatter)
        offset = sums / table.count
        products -= sums[:, None] * offset if scatter else sums * offset
        return origin, offset, products

    # A gap or an overflow spreads to the small result, where the caller looks for it.
    with np.errstate(all="ignore"):
        origin, offset, products = about(_rough_mean(table))
        if (table.count / 4 * offset**2 > (products.diagonal() if scatter else products)).any():
            # The sampled rows were not typical, and the correction cost digits.
            origin, offset, products = about((origin + offset)[table.shiftable])
        mean, remainder = two_part_sum(table.base, origin, offset)
    if scatter:
        return Sums(mean, remainder, products.diagonal(), products)
    return Sums(mean, remainder, products, None)


def _rough_mean(table: Table) -> Array:
    rows: slice | Array = slice(None, None, 1 + table.rows // _SAMPLED_ROWS)
    if table.weights is not None:
        marks = np.arange(0.5, _SAMPLED_ROWS) / _SAMPLED_ROWS * table.count
        rows = np.searchsorted(np.cumsum(table.weights), marks)
    sample = table.values[rows][:, table.shiftable]
    sample = sample.toarray() if table.is_sparse else sample.astype(float)
    # Going through a row makes the answer exact for a constant column.
    return sample[0] + (sample - sample[0]).sum(axis=0) / len(sample)
