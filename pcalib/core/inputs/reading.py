"""From what the user passes to a checked table."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from decimal import Decimal
from numbers import Integral, Real
from typing import Any

import numpy as np
from narwhals.dependencies import get_dask
from scipy import sparse

from pcalib.core.arrays import EPSILON, Array
from pcalib.core.inputs import frames, integers
from pcalib.core.inputs.table import GAPS, Table
from pcalib.core.matrix.sparse import crowded_columns, shifted

_KINDS = {
    "U": "text", "S": "text", "T": "text", "c": "complex numbers",
    "M": "dates", "m": "durations", "V": "records",
}  # fmt: skip
_REMEDIES = {
    "text": (
        "Leave out what is not a measurement, or make it the index. If these are numbers read "
        "from a file, give pandas.read_csv the file's sep=, decimal=, thousands= or na_values=."
    ),
    "complex numbers": "Pass the real and imaginary parts as separate columns.",
    "records": "Pass pandas.DataFrame(X) instead.",
}


def read_table(
    X: Any,
    labels: Sequence[Hashable] | None = None,
    near: Array | None = None,
    *,
    gaps: bool = False,
    allow_no_rows: bool = False,
) -> Table:
    """Check ``X``. From a frame, take the columns called ``labels``, in that order.

    ``near`` is a point from which the rows will be measured, if that is known. With ``gaps``,
    masked entries become NaN.
    """
    if gaps:
        filled = np.ma.filled(X.astype(float), np.nan) if np.ma.is_masked(X) else X
        table = read_table(filled, labels, near)
        table.require_finite(allow_gaps=True)
        return table
    frame = frames.as_frame(X)
    shape: tuple[int, ...] = getattr(X, "shape", ())
    if allow_no_rows and len(shape) == 2 and shape[0] == 0 < shape[1]:
        return _plain_table(np.empty(shape), None if frame is None else tuple(frame.columns))
    if frame is None:
        if is_chunked(X):
            raise TypeError("X is a Dask array, and this needs all its rows at once. Compute it.")
        return _read_sparse(X, near) if sparse.issparse(X) else _read_array(X, near)
    if labels is not None:
        frame = frames.select(frame, labels)
    require_matrix(frame.shape)
    names, types = tuple(frame.columns), frames.plain_types(frame)
    if len(set(types)) == 1:
        return replace(_read_array(frames.values(frame), near), labels=names, frame=frame)
    if types:  # A library converts its frame of mixed types far quicker than our loop over columns.
        values, epsilons = frames.values(frame, float), {t: _epsilon(t) for t in set(types)}
        if not integers.long_bases(values, near).any():
            epsilon = np.array([epsilons[each] for each in types])
            return Table(values, np.zeros(len(names)), epsilon, names, frame)
    return _join_columns(frames.columns(frame), near, names, frame)


def with_weights(table: Table, weights: Any) -> Table:
    """Check that ``weights`` holds one weight for each row."""
    if weights is None:
        return table
    counts = np.ma.filled(frames.align(weights, table.frame), np.nan)
    if counts.shape != (table.values.shape[0],):
        raise ValueError(
            f"weights must hold one number for each of the {table.values.shape[0]} rows, "
            f"but its shape is {counts.shape}."
        )
    counts = _numbers(counts, "weights").astype(float)
    bad = np.flatnonzero(~(np.isfinite(counts) & (counts >= 0)))
    if bad.size:
        raise ValueError(
            f"weights must be finite and not negative, but row "
            f"{frames.row_name(table.frame, int(bad[0]))} has {counts[bad[0]]}."
        )
    # In this order, no square leaves the range.
    mean_weight = float(counts / counts.sum() @ counts) if counts.any() else 1.0
    return replace(table, weights=counts, mean_weight=mean_weight)


def is_chunked(X: Any) -> bool:
    return hasattr(X, "map_blocks") and hasattr(X, "numblocks") and get_dask() is not None


def _read_array(X: Any, near: Array | None) -> Table:
    try:
        values = np.asarray(X)
    except ValueError as error:
        raise ValueError("X is ragged: give every row the same number of values.") from error
    if values.ndim == 0:
        raise TypeError(
            f"X must be an array, nested lists or a data frame, not {type(X).__name__}. "
            "Read a file with pandas.read_csv first."
        )
    require_matrix(values.shape)
    if np.ma.is_masked(X):
        row, column = np.argwhere(np.ma.getmaskarray(X))[0]
        raise ValueError(f"A value is masked in column {column}, row {row}. {GAPS}")
    kind, listed = values.dtype.kind, isinstance(X, list | tuple)
    if kind == "b" or (kind == "f" and not listed):
        return _plain_table(values)
    if kind in "iuf" and not integers.long_bases(values, near).any():
        return _plain_table(values)
    # NumPy gives lists one type, which rounds long integers and hides which column has text.
    return _join_columns(list((np.asarray(X, dtype=object) if listed else values).T), near)


def _read_sparse(X: Any, near: Array | None) -> Table:
    require_matrix(X.shape)
    values = sparse.csr_array(X)
    if 4 * values.nnz > X.shape[0] * X.shape[1] or values.dtype.kind == "c":
        # This full, the dense form is hardly larger and far quicker.
        return _read_array(values.toarray(), near)
    if values.dtype != float and not values.has_canonical_format:
        values = values.tocsc().tocsr()  # To convert it, SciPy would sort the user's own arrays.
        values.sum_duplicates()
    table = _plain_table(values)
    if values.dtype.kind in "iu" and (crowded := crowded_columns(values, None)).size:
        table.base[crowded] = integers.long_bases(values[:, crowded].toarray(), None)
    if not table.base.any():
        return replace(table, values=values.astype(float, copy=False))
    pattern = values.indices, values.indptr
    high, low = (sparse.csr_array((x, *pattern), X.shape) for x in integers.halves(values.data))
    return replace(table, values=shifted(high, table.base) + low)


def require_matrix(shape: tuple[int, ...]) -> None:
    if 0 in shape:
        raise ValueError(f"X is empty: its shape is {shape}. Give it rows and columns.")
    if len(shape) == 1:
        raise ValueError(
            "X is 1-D, but must be 2-D with samples in rows. Use reshape(1, -1) for one sample, "
            "or reshape(-1, 1) for one feature."
        )
    if len(shape) > 2:
        raise ValueError(
            f"X is {len(shape)}-D, but must be 2-D with samples in rows. "
            "Flatten each sample with X.reshape(len(X), -1)."
        )


def _epsilon(dtype: np.dtype) -> float:
    return max(float(np.finfo(dtype).eps), EPSILON) if dtype.kind == "f" else 0.0


def _plain_table(values: Array, labels: tuple[Hashable, ...] | None = None) -> Table:
    d = values.shape[1]
    return Table(values, np.zeros(d), np.full(d, _epsilon(values.dtype)), labels)


def _join_columns(
    columns: Sequence[Array],
    near: Array | None,
    labels: tuple[Hashable, ...] | None = None,
    frame: Any = None,
) -> Table:
    """One float64 matrix from columns that each have a type of their own."""
    d = len(columns)
    table = Table(np.empty((d, len(columns[0]))).T, np.zeros(d), np.zeros(d), labels, frame)
    columns = [_numbers(column, table.column_name(j)) for j, column in enumerate(columns)]
    for j, column in enumerate(columns):
        table.values[:, j], table.epsilon[j] = column, _epsilon(column.dtype)
    table.base[:] = integers.long_bases(table.values, near) * (table.epsilon == 0)
    for j in np.flatnonzero(table.base).tolist():
        high, low = integers.halves(columns[j])
        table.values[:, j] = (high - table.base[j]) + low
    return table


def _numbers(column: Array, name: str) -> Array:
    """The column as real numbers with NaN for gaps, or an error that says what it holds."""
    if column.dtype.kind in "biuf":
        return column
    kind = _KINDS.get(column.dtype.kind)
    example = column[0]
    if kind is None:
        types = set(map(type, column))
        if all(issubclass(each, Integral) for each in types):
            return column
        column = np.where(frames.is_missing(column), np.nan, column)
        strangers = [each for each in column if not isinstance(each, Real | Decimal | np.bool_)]
        if not strangers:
            return column.astype(float)
        example = strangers[0]
        if isinstance(example, list | tuple | np.ndarray):
            raise TypeError(frames.SEVERAL.format(name))
        kind = _KINDS.get(np.asarray(example).dtype.kind, f"{type(example).__name__} objects")
    remedy = _REMEDIES.get(kind, "Leave it out, or convert it to numbers.")
    raise TypeError(f"PCA needs real numbers, but {name} holds {kind} ('{example}'). {remedy}")
