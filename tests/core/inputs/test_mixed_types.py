"""Frames whose columns differ in type give the fit of the same numbers in float64."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose

import pcalib
from pcalib.probabilistic import ppca

LIBRARIES = pytest.mark.parametrize("frame_of", [pd.DataFrame, pl.DataFrame, pa.table])


@LIBRARIES
@pytest.mark.parametrize("other", ["float32", "float64", "int32", "int64"])
@pytest.mark.parametrize(("whole", "start"), [("int32", 2**30), ("int64", 2**40), ("int64", 2**61)])
def test_no_column_is_rounded_to_the_type_of_another(rng, frame_of, other, whole, start):
    small = rng.integers(0, 50, size=(40, 2))
    X = frame_of({"a": small[:, 0].astype(whole) + start, "b": small[:, 1].astype(other)})
    fit, expected = pcalib.pca(X), pcalib.pca(small)
    assert_allclose(fit.variances, expected.variances, rtol=1e-12)
    assert_allclose(np.array(fit.transform(X)), expected.transform(small), atol=1e-10)


@LIBRARIES
@pytest.mark.parametrize("others", [int, float])
def test_a_null_among_integers_is_a_gap(rng, frame_of, others):
    A = (rng.integers(0, 9, size=(40, 1)) + rng.integers(0, 5, size=(40, 3))).astype(float)
    first = [None, *A[1:, 0].astype(int).tolist()]
    X = frame_of({"a": first, "b": A[:, 1].astype(others), "c": A[:, 2].astype(others)})
    A[0, 0] = np.nan
    with pytest.raises(ValueError, match=r"missing .* column 'a', row 0"):
        pcalib.pca(X)
    assert_allclose(ppca(X, 1).covariance(), ppca(A, 1).covariance())
