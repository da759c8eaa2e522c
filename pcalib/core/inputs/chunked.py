"""Dask arrays: sums over their chunks of rows, and lazy results."""

from collections.abc import Callable
from functools import reduce, wraps
from operator import add
from typing import Any, cast

import numpy as np

from pcalib.core.arrays import Array
from pcalib.core.inputs.reading import is_chunked, require_matrix


def add_over_chunks(summary: Callable[..., Any], X: Any, weights: Any) -> Any:
    """Summarize each chunk once, wherever it lives, and add the results eight at a time."""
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
        dask.delayed(_of_chunk)(summary, *each)
        for each in zip(chunks, parts, range(len(chunks)), strict=True)
    ]
    while len(level) > 1:
        level = [dask.delayed(reduce)(add, level[i : i + 8]) for i in range(0, len(level), 8)]
    return level[0].compute()


def lazy_on_dask[Method: Callable[..., Any]](method: Method) -> Method:
    """Let a model's method that treats each row alone map a Dask array to a lazy one."""

    @wraps(method)
    def either(model: Any, *arguments: Any, **options: Any) -> Any:
        if not (arguments and is_chunked(arguments[0])):
            return method(model, *arguments, **options)
        X = _whole_rows(arguments[0])

        def apply(rows: Array) -> Array:
            return method(model, rows, *arguments[1:], **options)

        # A wrong width fails now, and not on a worker.
        none = apply(np.zeros((1, X.shape[1])))[:0]
        return X.map_blocks(
            lambda rows: apply(rows) if rows.shape[0] else none,
            chunks=(X.chunks[0], *none.shape[1:]),
            drop_axis=[1] * (none.ndim == 1),
            meta=none,
        )

    return cast(Method, either)


def _whole_rows(X: Any) -> Any:
    require_matrix(X.shape)
    X = _with_known_sizes(X) if np.isnan(X.shape[1]) else X
    return X if X.numblocks[1] == 1 else X.rechunk({1: -1})


def _with_known_sizes(X: Any) -> Any:
    """After a filter, Dask must go through the data to learn the sizes of its chunks."""
    return X.copy().compute_chunk_sizes() if np.isnan(X.shape).any() else X


def _of_chunk(summary: Callable[..., Any], chunk: Array, weights: Any, number: int) -> Any:
    try:
        return summary(chunk, weights)
    except ValueError as error:
        raise ValueError(f"In chunk {number}, counting rows from its start: {error}") from None
