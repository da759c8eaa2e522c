"""Correspondence analysis: the weighted PCA of a table's row profiles."""

import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from pcalib.categorical.coded import CodedFit
from pcalib.core import Array, Table, Treatment, decompose, frames, read_table, with_weights
from pcalib.family import View

_MARGIN = re.compile(r"\b(all|sum|totals?)\b", re.IGNORECASE)


@dataclass(frozen=True, eq=False, repr=False)
class Correspondence(CodedFit):
    """The result of :func:`correspondence`. Its ``transform`` places further rows of counts."""

    #: The scores of the fitted rows, their *principal coordinates*.
    rows: pd.DataFrame
    #: Each row's and each column's share of all counts.
    row_masses: Array
    column_masses: Array
    #: The sum N of all counts.
    total: float

    @property
    def columns(self) -> pd.DataFrame:
        """The principal coordinates of the columns, which are the row scores of the transpose."""
        coordinates = self.fit.loadings / np.sqrt(self.column_masses)[:, None]
        return self.fit.features.tabulate(coordinates, self.component_names)

    @property
    def total_inertia(self) -> float:
        """Pearson's χ² over N (:prf:ref:`thm-correspondence`)."""
        return self.fit.total_variance

    @property
    def feature_names(self) -> tuple[Hashable, ...] | None:
        """The column labels of a frame; None for an array."""
        return self.fit.feature_names

    def _code(self, X: Any) -> Any:
        return _profiles(*_counts(self.fit.features.read(X)), self.column_masses)

    def _view(self) -> View:
        return View(self.fit, weights=self.row_masses, code=self._code)


def correspondence(counts: Any, k: int | None = None) -> Correspondence:
    """How the rows and columns of a table of counts depart from independence.

    ``counts`` may be sparse, and must not hold its margins. Without ``k``, all min(n, d) − 1
    components are kept.

    >>> correspondence([[30, 10], [10, 30]]).variances.round(6)
    array([0.25])
    """
    table = read_table(counts)
    N, row_sums = _counts(table)
    if min(N.shape) < 2:
        raise ValueError("A table of counts needs at least two rows and two columns.")
    column_sums, total = N.sum(axis=0), float(row_sums.sum())
    if not column_sums.all():
        name = table.column_name(int(column_sums.argmin()))
        raise ValueError(f"All counts in {name} are 0, so it has no profile. Leave it out.")
    _refuse_margin(N, lambda row: f"row {frames.row_name(table.frame, row)}")
    _refuse_margin(N.T, table.column_name)
    r, c = row_sums / total, column_sums / total
    profiles = _profiles(N, row_sums, c)
    wanted = min(N.shape) - 1 if k is None else k
    fit, _ = decompose(with_weights(read_table(profiles), r), wanted, Treatment(ddof=0))
    if fit.rank == 0 or fit.total_variance < 1e-28:
        raise ValueError("All rows have the same profile, so there is nothing to analyze.")
    rows = frames.by_row(counts, fit.transform(profiles), fit.component_names)
    return Correspondence(replace(fit, feature_names=table.labels), rows, r, c, total)


def _counts(table: Table) -> tuple[Any, Array]:
    """The checked counts, dense or sparse, and the sum of each row."""
    table.require_finite(remedy="If nothing was counted there, write 0.")
    # SciPy sorts a sparse table in place to find its least entry.
    N = table.values.copy() if table.is_sparse else table.dense().astype(float, copy=False)
    if N.min() < 0:
        row, column = (int(where[0]) for where in (N < 0).nonzero())
        place = f"{table.column_name(column)}, row {frames.row_name(table.frame, row)}"
        raise ValueError(f"Counts cannot be negative, but {place} has {N[row, column]:g}.")
    sums = N.sum(axis=1)
    if not sums.all():
        name = frames.row_name(table.frame, int(sums.argmin()))
        raise ValueError(f"All counts in row {name} are 0, so it has no profile. Leave it out.")
    return N, sums


def _profiles(N: Any, row_sums: Array, column_masses: Array) -> Any:
    """Each row's shares, in units in which distance is the χ² distance."""
    if sparse.issparse(N):
        return sparse.diags_array(1 / row_sums) @ N @ sparse.diags_array(column_masses**-0.5)
    return N / row_sums[:, None] / np.sqrt(column_masses)


def _refuse_margin(N: Any, name_of: Callable[[int], str]) -> None:
    """A row that is the sum of the others would halve every inertia."""
    row = int(N.sum(axis=1).argmax())
    values = N[row : row + 1].sum(axis=0)
    misses = np.abs(2 * values - N.sum(axis=0))
    # A total that is called one may have been rounded. Two rows can add up to a third by chance.
    is_named = _MARGIN.search(name_of(row)) is not None
    if N.shape[0] > 3 - is_named and misses.sum() <= (0.05 if is_named else 1e-9) * values.sum():
        raise ValueError(f"This table holds its own totals, in {name_of(row)}. Leave them out.")
