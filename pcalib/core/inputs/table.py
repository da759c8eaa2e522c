"""A checked matrix, dense or sparse, with its labels."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from pcalib.core.arrays import Array
from pcalib.core.inputs import frames
from pcalib.core.matrix.blocks import spans
from pcalib.core.matrix.centered import ALL, Centered
from pcalib.core.matrix.sparse import SparseCentered, crowded_columns

GAPS = (
    "Drop those rows, or fit pcalib.probabilistic.ppca, whose model the tables and plots take too."
)


@dataclass
class Table:
    """An n × d table of real numbers, equal to ``base + values``."""

    #: A NumPy array, or a float64 CSR array. That may be unsorted, and store an entry in parts.
    values: Any
    #: Zero, except under integers too long for float64, which are stored relative to it.
    base: Array
    #: The machine epsilon of each column as it was stored; 0 for integers.
    epsilon: Array
    labels: tuple[Hashable, ...] | None = None
    frame: Any = None
    weights: Array | None = None
    #: Σw²/Σw, for the weights w.
    mean_weight: float = 1.0

    @property
    def is_sparse(self) -> bool:
        return not isinstance(self.values, np.ndarray)

    @property
    def rows(self) -> int:
        return self.values.shape[0]

    @property
    def count(self) -> float:
        """The number of rows, or the sum of their weights."""
        return self.rows if self.weights is None else float(self.weights.sum())

    def dense(self, rows: slice = ALL) -> Array:
        """Some rows as a float64 array, in which long integers are rounded."""
        return self.base + (self.values[rows].toarray() if self.is_sparse else self.values[rows])

    @cached_property
    def shiftable(self) -> Any:
        """The columns from which an origin can be subtracted without filling them in."""
        return crowded_columns(self.values, self.weights) if self.is_sparse else ALL

    def centered(
        self, origin: Array, offset: Any = None, multiplier: Any = None, dtype: type = np.float64
    ) -> Centered:
        parts = self.values, origin, offset, multiplier, self.weights, dtype
        if not self.is_sparse:
            return Centered(*parts)
        return SparseCentered(self.shiftable if origin.any() else ALL, *parts)

    def extremes(self, columns: slice | Array = ALL) -> tuple[Array, Array]:
        """The least and the greatest of ``values`` in some columns, among the rows that count."""
        chosen = self.values[:, columns][ALL if self.weights is None else self.weights > 0]
        low, high = chosen.min(axis=0), chosen.max(axis=0)
        if self.is_sparse:
            return low.toarray().ravel(), high.toarray().ravel()
        return low.astype(float), high.astype(float)

    def take(self, rows: slice | Array) -> Table:
        """Some rows, without their labels or weights."""
        return Table(self.values[rows], self.base, self.epsilon, self.labels)

    def divided_by(self, units: Array) -> Table:
        values = (self.values / units).tocsr() if self.is_sparse else self.values / units
        return replace(self, values=values, base=self.base / units)

    def column_name(self, column: int) -> str:
        return f"column {column if self.labels is None else self.labels[column]!r}"

    def require_finite(self, allow_gaps: bool = False, remedy: str = GAPS) -> None:
        """Name the first gap or infinity. It reads every entry, so a fit seldom calls it."""
        good = (lambda x: ~np.isinf(x)) if allow_gaps and not self.is_sparse else np.isfinite
        if self.is_sparse and good(self.values.data).all():
            return
        for span in spans(*self.values.shape):
            block = self.values[span]
            if good(block.data if self.is_sparse else block).all():
                continue
            row, column = (int(i) for i in np.argwhere(~good(self.dense(span)))[0])
            place = (
                f"{self.column_name(column)}, row {frames.row_name(self.frame, span.start + row)}"
            )
            if np.isnan(block[row, column]):
                raise ValueError(f"A value is missing (NaN or null) in {place}. {remedy}")
            raise ValueError(
                f"A value is infinite in {place}. Correct it, or mark it as a gap with NaN."
            )

    def like(self, values: Array, labels: Sequence[Hashable] | None) -> Any:
        """New columns for the same rows, in the kind of container that the table came in."""
        return values if self.frame is None else frames.like(self.frame, values, labels)
