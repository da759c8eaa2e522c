"""The columns that a model was fitted to, and new rows read against them."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np
lazy import pandas as pd

from pcalib.core.arrays import Array
from pcalib.core.checks import require_memory
from pcalib.core.inputs.reading import read_table
from pcalib.core.inputs.table import Table
from pcalib.core.matrix.centered import Centered
from pcalib.core.results import component_names


class Features(NamedTuple):
    #: The column labels of a frame; None for an array.
    names: tuple[Hashable, ...] | None
    #: What is subtracted from each column, in two parts, and what it is then divided by.
    mean: Array
    remainder: Array
    scale: Array
    #: Each column's variance after that; 0 if it is not known.
    variances: Array | float = 0

    @property
    def labels(self) -> Any:
        """The names, or else the positions, as a pandas index."""
        return pd.Index(list(self.names or range(len(self.mean))))

    def tabulate(self, values: Array, columns: Any) -> Any:
        """A pandas table with a row for each feature."""
        return pd.DataFrame(values, self.labels, columns)

    def read(self, X: Any, gaps: bool = False) -> Table:
        """Rows with these features. If both have labels, columns are matched by them."""
        return _of_width(
            read_table(X, self.names, self.mean, gaps=gaps), len(self.mean), "features"
        )

    def centered(self, table: Table) -> Centered:
        multiplier = None if (self.scale == 1).all() else 1 / self.scale
        origin, offset = self.mean - table.base, self.remainder
        if table.is_sparse and np.all(abs(origin) / 2 <= self.scale * np.sqrt(self.variances)):
            # Means this small cancel no digits, so no column needs to be shifted.
            origin, offset = np.zeros_like(origin), origin + offset
        return table.centered(origin, offset, multiplier)

    def standardize(self, table: Table) -> Array:
        """The rows, centered and scaled. Gaps stay NaN."""
        require_room(*table.values.shape)
        block = table.centered(self.mean - table.base, self.remainder).block()
        block /= self.scale
        return block

    def scores(self, table: Table, V: Array, whiten_by: Array | None = None) -> Array:
        """X_c V. Given the variances to whiten by, a null component scores 0."""
        require_room(table.rows, V.shape[1])
        if whiten_by is not None:
            V = V / np.sqrt(np.where(whiten_by > 0, whiten_by, np.inf))
        with np.errstate(invalid="ignore", over="ignore"):
            scores = self.centered(table).times(V)
        if not np.isfinite(scores).all():
            table.require_finite()
            raise ValueError("The scores overflow float64. Check that X is in the fitted units.")
        return scores

    def points(self, scores: Array, V: Array) -> Array:
        """The rows, in the original units, that have these scores."""
        require_room(len(scores), len(self.mean))
        points = scores @ (V.T * self.scale)
        points += self.mean
        return points


def read_scores(Z: Any, k: int) -> Table:
    table = _of_width(read_table(Z, component_names(k)), k, "components")
    table.require_finite()
    return table


def _of_width(table: Table, width: int, what: str) -> Table:
    if table.values.shape[1] != width:
        raise ValueError(
            f"The fit has {width} {what}, but this table has {table.values.shape[1]} columns. "
            "Give one column for each, with samples in rows."
        )
    return table


def require_room(rows: int, columns: int) -> None:
    require_memory(rows * columns, f"A {rows:,} × {columns:,} result", "Pass the rows in batches.")
