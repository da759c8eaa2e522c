"""A sparse matrix, centered without filling it in (:prf:ref:`prop-implicit-centering`)."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from pcalib.core.arrays import Array
from pcalib.core.matrix.centered import ALL, Centered
from pcalib.core.matrix.threads import map_in_threads

#: From so many nonzero entries on, a product is worth starting a thread for.
_WORTH_THREADS = 2**18
_RUN = 256


@np.errstate(over="ignore", invalid="ignore")
def crowded_columns(values: Any, weights: Array | None) -> Array:
    """The columns whose mean is at least twice their spread. Such a one is at least 4/5 full."""
    w = np.ones(values.shape[0]) if weights is None else weights
    each = None if weights is None else np.repeat(w, np.diff(values.indptr))
    full = np.flatnonzero(np.bincount(values.indices, each) > 0.8 * w.sum())
    if not full.size:  # To take no columns, SciPy would still read every entry.
        return full
    columns = values[:, full].toarray().astype(float)
    return full[~((w @ columns) ** 2 < 0.8 * w.sum() * (w @ columns**2))]


def shifted(values: Any, origin: Array) -> Any:
    """``values - origin``. Only the columns in which the origin is not 0 are filled in."""
    if not origin.any():
        return values
    return values - sparse.csr_array(origin[None])[np.zeros(values.shape[0], int)]


class SparseCentered(Centered):
    """X_c = Y − r mᵀ, with Y sparse, r the roots of the weights and m what is left of the mean.

    The ``crowded`` columns are shifted inside Y, so that m is never large enough to cancel digits.
    """

    def __init__(self, crowded: Array | slice, *arguments: Any) -> None:
        super().__init__(*arguments)
        inside = np.zeros(self.shape[1])
        inside[crowded] = self.origin[crowded]
        Y, self.r = shifted(self.values, inside), self.roots(ALL, self.shape[0])
        self.m = (self.origin - inside) + (0 if self.offset is None else self.offset)
        data = Y.data
        if self.multiplier is not None:
            data, self.m = data * self.multiplier[Y.indices], self.m * self.multiplier
        if self.weights is not None:
            data = data * np.repeat(self.r, np.diff(Y.indptr))
        self.Y = sparse.csr_array((data, Y.indices, Y.indptr), Y.shape)
        self.Yt = self.Y.T

    def block(self, rows: slice = ALL, columns: slice | Array = ALL) -> Array:
        return self.Y[rows][:, columns].toarray() - np.outer(self.r[rows], self.m[columns])

    def times(self, W: Array) -> Array:
        return self._by_columns(self._times, W)

    def transposed_times(self, U: Array) -> Array:
        return self._by_columns(self._transposed_times, U)

    def times_S(self, W: Array) -> Array:
        return self._by_columns(lambda W: self._transposed_times(self._times(W)), W) / self.divisor

    def project(self, W: Array) -> tuple[Array, Array]:
        Z = self.times(W)
        return self.transposed_times(Z) / self.divisor, self._about_their_mean(Z.T @ Z, self.r @ Z)

    def gram_of(self, rows: slice) -> Array:
        Y, r, m = self.Y[rows], self.r[rows], self.m
        cross = np.outer(Y @ m - r * (m @ m) / 2, r)
        return (Y @ Y.T).toarray() - cross - cross.T

    def sums(self, scatter: bool) -> list[Array]:
        # Sums are taken about an origin that is zero outside the crowded columns, so m = 0.
        Y, (n, d) = self.Y, self.shape
        if not scatter:
            # A power takes half the memory of a product, but would sort the user's own arrays.
            return [self.r @ Y, np.ones(n) @ (Y.power(2) if Y.has_canonical_format else Y * Y)]
        # A sparse product adds its terms one by one. Long runs of equal terms all round the same
        # way, so we keep each run short.
        fullest = int(np.bincount(Y.indices, minlength=1).max())
        sums, products, step = np.zeros(d), np.zeros((d, d)), _RUN * max(1, n // (1 + fullest))
        for start in range(0, n, step):
            piece = Y[start : start + step]
            terms = (piece.T @ piece).tocoo()
            products[terms.coords] += terms.data
            sums += piece.T @ self.r[start : start + step]
        return [sums, products]

    def _times(self, W: Array) -> Array:
        product = self.Y @ W
        product -= self.m @ W if self.weights is None else np.outer(self.r, self.m @ W)
        return product

    def _transposed_times(self, U: Array) -> Array:
        product = self.Yt @ U
        product -= self.m[:, None] * (self.r @ U)
        return product

    def _by_columns(self, multiply: Callable[[Array], Array], W: Array) -> Array:
        """SciPy is slow on a pair of columns, so take them apart, in threads for a large table."""
        if W.shape[1] != 2:
            return multiply(W)
        each = map_in_threads if self.Y.nnz > _WORTH_THREADS else map
        return np.concatenate([column.T for column in each(multiply, (W[:, :1], W[:, 1:]))]).T
