"""A sparse matrix, centered without filling it in (:prf:ref:`prop-implicit-centering`)."""

from __future__ import annotations

from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from pcalib.core.arrays import Array
from pcalib.core.centered import ALL, Centered, add_up


def crowded_columns(values: Any, weights: Array | None) -> Array:
    """The columns that are more than half full. Only their means can dwarf their spreads."""
    each = None if weights is None else np.repeat(weights, np.diff(values.indptr))
    filled = np.bincount(values.indices, each, values.shape[1])
    return np.flatnonzero(filled > (values.shape[0] if weights is None else weights.sum()) / 2)


def with_columns(values: Any, columns: Array, dense: Array) -> Any:
    """A float64 copy of a CSR matrix in which ``columns`` hold ``dense``."""
    result = values.astype(float)
    if not len(columns):
        return result
    result.data[np.isin(result.indices, columns)] = 0
    new = sparse.csr_array(dense)
    return result + sparse.csr_array((new.data, columns[new.indices], new.indptr), values.shape)


class SparseCentered(Centered):
    """X_c = Y − r mᵀ, with Y sparse, r the roots of the weights and m what is left of the mean.

    Crowded columns are centered inside Y, so that m is never large enough to cancel digits.
    """

    @cached_property
    def _parts(self) -> tuple[Any, Array, Array]:
        Y, roots = self.values, self.roots(ALL, self.shape[0])
        mean = self.origin + (0 if self.offset is None else self.offset)
        crowded = crowded_columns(Y, self.weights)
        if crowded.size or self.weights is not None or self.multiplier is not None:
            dense = Y[:, crowded].toarray() - self.origin[crowded]
            Y = with_columns(
                Y, crowded, dense if self.offset is None else dense - self.offset[crowded]
            )
            mean[crowded] = 0
        if self.multiplier is not None:
            Y.data *= self.multiplier[Y.indices]
            mean *= self.multiplier
        if self.weights is not None:
            Y.data *= np.repeat(roots, np.diff(Y.indptr))
        return Y, roots, mean

    @cached_property
    def _pieces(self) -> dict[int, tuple[slice, Any]]:
        """Runs of rows for threads to share, by their first row."""
        Y, n = self._parts[0], self.shape[0]
        step = -(-n // (8 if Y.nnz > 2**18 else 1))
        return {
            start: (slice(start, start + step), Y[start : start + step])
            for start in range(0, n, step)
        }

    def block(self, rows: slice = ALL, columns: slice | Array = ALL) -> Array:
        Y, roots, mean = self._parts
        return Y[:, columns][rows].toarray() - np.outer(roots[rows], mean[columns])

    def times(self, W: Array) -> Array:
        Y, roots, mean = self._parts
        product = Y @ W
        product -= mean @ W if self.weights is None else np.outer(roots, mean @ W)
        return product

    def transposed_times(self, U: Array) -> Array:
        Y, roots, mean = self._parts
        return Y.T @ U - np.outer(mean, roots @ U)

    @cached_property
    def gram(self) -> Array:
        Y, roots, mean = self._parts
        cross = np.outer(Y @ mean - roots * (mean @ mean) / 2, roots)
        return (Y @ Y.T).toarray() - cross - cross.T

    def sums(self, cross_products: bool) -> list[Array]:
        # Moments are taken about an origin that is zero outside the crowded columns, so m = 0.
        Y, roots, _ = self._parts
        if not cross_products:
            return [roots @ Y, np.bincount(Y.indices, Y.data**2, Y.shape[1]).astype(float)]
        # A sparse product adds its terms one by one. Long runs of equal terms all round the same
        # way, so we keep each run short.
        (n, d), fullest = Y.shape, np.bincount(Y.indices, minlength=1).max()
        sums, products, step = np.zeros(d), np.zeros((d, d)), max(256, 256 * n // (1 + fullest))
        for start in range(0, n, step):
            piece = Y[start : start + step]
            terms = (piece.T @ piece).tocoo()
            products[terms.coords] += terms.data
            sums += piece.T @ roots[start : start + step]
        return [sums, products]

    def project(self, W: Array) -> tuple[Array, Array]:
        _, roots, mean = self._parts
        W, correction = np.ascontiguousarray(W), mean @ W

        def terms(rows: slice) -> list[Array]:
            piece = self._pieces[rows.start][1]
            Z = piece @ W
            Z -= correction if self.weights is None else np.outer(roots[rows], correction)
            return [piece.T @ Z, np.dot(roots[rows], Z), np.dot(Z.T, Z)]

        products, sums, WSW = add_up(terms, [rows for rows, _ in self._pieces.values()])
        return (products - np.outer(mean, sums)) / self.divisor, self._about_their_mean(WSW, sums)
