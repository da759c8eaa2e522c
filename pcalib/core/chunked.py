"""Dask arrays: a tree of ``Moments`` over the chunks of rows, and lazy results."""

from collections.abc import Callable
from functools import reduce
from operator import add
from typing import Any

import numpy as np
from narwhals.dependencies import get_dask

from pcalib.core.arrays import Array
from pcalib.core.inputs import require_matrix
from pcalib.core.moments import Moments


def is_chunked(X: Any) -> bool:
    return get_dask() is not None and hasattr(X, "map_blocks") and hasattr(X, "numblocks")


def moments_of(X: Any, weights: Any) -> Moments:
    """Read each chunk once, wherever it lives, and merge the results eight at a time."""
    import dask
    import dask.array as da

    X = _whole_rows(X)
    parts = [None] * X.numblocks[0]
    if weights is not None:
        X, weights = _with_known_sizes(X), _with_known_sizes(da.asarray(weights))
        if weights.shape != X.shape[:1]:
            raise ValueError(f"weights must hold one number for each of the {X.shape[0]} rows.")
        parts = weights.rechunk(X.chunks[:1]).to_delayed()
    chunks = X.to_delayed().ravel()
    level = [
        dask.delayed(_of_chunk)(*each)
        for each in zip(chunks, parts, range(len(chunks)), strict=True)
    ]
    while len(level) > 1:
        level = [dask.delayed(reduce)(add, level[i : i + 8]) for i in range(0, len(level), 8)]
    return level[0].compute()


def map_rows(function: Callable[[Array], Array], X: Any, width: int) -> Any:
    """A lazy array of ``function`` applied to each chunk of rows."""
    X = _whole_rows(X)
    meta = np.empty((0, width))
    function(np.zeros((1, X.shape[1])))  # A wrong width fails now, and not on a worker.
    return X.map_blocks(
        lambda rows: function(rows) if rows.shape[0] else meta,
        chunks=(X.chunks[0], width),
        meta=meta,
    )


def _whole_rows(X: Any) -> Any:
    require_matrix(X.shape)
    X = _with_known_sizes(X) if np.isnan(X.shape[1]) else X
    return X if X.numblocks[1] == 1 else X.rechunk({1: -1})


def _with_known_sizes(X: Any) -> Any:
    """After a filter, Dask must go through the data to learn the sizes of its chunks."""
    return X.copy().compute_chunk_sizes() if np.isnan(X.shape).any() else X


def _of_chunk(chunk: Array, weights: Array | None, number: int) -> Moments:
    try:
        return Moments.of(chunk, weights)
    except ValueError as error:
        raise ValueError(f"In chunk {number}, counting rows from its start: {error}") from None
