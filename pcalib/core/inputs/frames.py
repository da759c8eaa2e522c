"""Data frames in and out, whichever library made them."""

import re
from collections import Counter
from collections.abc import Hashable, Sequence
from typing import Any

import narwhals as nw
import numpy as np
from narwhals.dependencies import is_pandas_dataframe, is_pandas_series, is_polars_dataframe
from scipy.sparse import issparse
lazy import pandas as pd

from pcalib.core.arrays import Array

SEVERAL = "PCA needs one number in each cell, but {} holds several. Give each its own column."
_PLAIN = {name: np.dtype(name.lower()) for name in ("Float64", "Float32", "Int64", "Int32")}


def as_frame(X: Any) -> Any:
    """``X`` as a narwhals frame, or None if it is not a frame."""
    if isinstance(X, np.ndarray | list | tuple) or issparse(X):
        return None
    if isinstance(X, nw.DataFrame):
        return X
    if is_pandas_dataframe(X) and not X.columns.is_unique:
        repeated = [label for label, count in Counter(X.columns).items() if count > 1]
        raise ValueError(f"Duplicate column labels: {repeated}. Give each column its own label.")
    if is_pandas_series(X):
        raise ValueError(
            "X is a Series, which is 1-D. For one row, pass X.to_frame().T, or select it with "
            "double brackets as in table.iloc[[0]]. For one feature, pass X.to_frame()."
        )
    frame = nw.from_native(X, pass_through=True)
    if isinstance(frame, nw.LazyFrame):
        raise TypeError("X is a lazy frame. Load it first, with collect() or compute().")
    return frame if isinstance(frame, nw.DataFrame) else None


def select(frame: Any, labels: Sequence[Hashable]) -> Any:
    """The columns called ``labels``, in that order."""
    if tuple(frame.columns) == tuple(labels):
        return frame
    positions = {label: position for position, label in enumerate(frame.columns)}
    missing = [label for label in labels if label not in positions]
    as_text = {str(label): label for label in frame.columns}
    if missing and str(missing[0]) in as_text:
        found = as_text[str(missing[0])]
        raise ValueError(
            f"The fit has the column {missing[0]!r}, and this table has {found!r}. "
            "A CSV file turns labels into text. Convert them, as with X.columns.astype(float)."
        )
    if missing:
        raise ValueError(
            f"Missing columns: {missing[:10]}. Columns are matched by label; "
            "add or rename them, or pass an array to match by position."
        )
    return frame[:, [positions[label] for label in labels]]


def plain_types(frame: Any) -> list[np.dtype]:
    """Each column's NumPy type; nothing, unless all are numbers that convert without surprise."""
    native = frame.to_native()
    # Asked directly, a library answers far sooner than narwhals can translate.
    if is_pandas_dataframe(native):
        types = list(native.dtypes)
    else:
        dtypes = native.dtypes if is_polars_dataframe(native) else frame.schema.dtypes()
        types = [_PLAIN.get(type(each).__name__) for each in dtypes]
    plain = all(isinstance(each, np.dtype) and each.kind in "biuf" for each in set(types))
    return types if plain else []


def all_numeric(frame: Any) -> bool:
    return bool(plain_types(frame)) or all(
        each.is_numeric() or each == nw.Boolean for each in set(frame.schema.dtypes())
    )


def values(frame: Any, dtype: type | None = None) -> Array:
    """A frame whose columns have plain types, as an array."""
    native = frame.to_native()
    # narwhals would look at each pandas column in turn.
    if is_pandas_dataframe(native):
        return native.to_numpy(dtype)
    return np.asarray(frame.to_numpy(), dtype)


def columns(frame: Any) -> list[Array]:
    """Each column as an array of its own type."""
    arrays = []
    for series in frame.iter_columns():
        # Categories coded as numbers would otherwise pass for measurements.
        if series.dtype in (nw.Categorical, nw.Enum):
            raise TypeError(
                f"PCA needs real numbers, but column {series.name!r} holds categories. "
                "Leave it out, or convert it to numbers."
            )
        if series.dtype.is_nested():
            raise TypeError(SEVERAL.format(f"column {series.name!r}"))
        # NumPy has no integers of 128 bits, and Python has.
        long = series.dtype in (nw.Int128, nw.UInt128)
        arrays.append(np.array(series.to_list(), dtype=object) if long else series.to_numpy())
    return arrays


def is_missing(objects: Array) -> Array:
    """Which entries of an array of Python objects stand for a gap."""
    return pd.isna(objects)


def index(frame: Any) -> Any:
    """The row labels of a pandas frame; None for anything else."""
    return None if frame is None else nw.maybe_get_index(frame)


def row_name(frame: Any, row: int) -> str:
    labels = index(frame)
    label = row if labels is None else labels[row]
    parts = label if isinstance(label, tuple) else [label]
    # A time stamp sheds the zeros at its end.
    return " ".join(re.sub(r"(?<=-\d\d) 00:00:00.*|(?<= \d\d:\d\d):00$", "", str(x)) for x in parts)


def align(per_row: Any, frame: Any) -> Array:
    """One value per row; a pandas series is matched to a pandas frame by its index."""
    labels = index(frame)
    if labels is not None and is_pandas_series(per_row) and not per_row.index.equals(labels):
        if not (per_row.index.is_unique and labels.isin(per_row.index).all()):
            raise ValueError(
                "The series has other row labels than the table. Give it the same index, "
                "or pass an array to match by position."
            )
        per_row = per_row.reindex(labels)
    return np.asanyarray(per_row)


def like(frame: Any, values: Array, labels: Sequence[Hashable] | None) -> Any:
    """A frame of the same library with the same rows and new columns."""
    if is_pandas_dataframe(frame.to_native()):
        header = None if labels is None else pd.Index(list(labels))
        return pd.DataFrame(values, index=index(frame), columns=header, copy=False)
    names = None if labels is None else [str(label) for label in labels]
    return nw.from_numpy(values, schema=names, backend=frame.implementation).to_native()


def by_row(X: Any, values: Array, columns: Any) -> Any:
    """A pandas table with the row labels of ``X``."""
    return pd.DataFrame(values, index(as_frame(X)), columns)
