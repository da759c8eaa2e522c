import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse

import pcalib
from pcalib.core.routes import SOLVERS
from pcalib.sklearn import PCA
from tests.strategies import generators
from tests.truth import assert_contract


def thin(rng, n, d):
    X = rng.normal(size=(n, d)) * (rng.random((n, d)) < 0.08)
    X[0, 0] = 1
    return X


@settings(max_examples=150)
@given(
    generators,
    st.sampled_from([(60, 20), (15, 40)]),
    st.sampled_from([None, 3, 0.8, 1.0]),
    st.sampled_from([sparse.csr_array, sparse.csc_matrix, sparse.coo_array, sparse.lil_matrix]),
    st.fixed_dictionaries(
        {
            "scale": st.booleans(),
            "center": st.booleans(),
            "solver": st.sampled_from(SOLVERS),
        }
    ),
    st.booleans(),
)
def test_sparse_gives_what_dense_gives(rng, shape, k, kind, options, weighted):
    X = thin(rng, *shape)
    X[:, 1] = 100 * options["center"] + rng.normal(size=len(X))
    options["weights"] = rng.integers(1, 4, size=len(X)) if weighted else None
    ours, dense = pcalib.pca(kind(X), k, **options), pcalib.pca(X, k, **options)
    assert ours.rank == dense.rank
    assert_allclose(ours.variances, dense.variances, rtol=1e-8)
    assert_allclose(ours.transform(kind(X)), ours.transform(X), atol=1e-10)
    assert_allclose(ours.mean, dense.mean, atol=1e-13)


@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize("kind", ["seconds", "year", "constant", "float32", "int64", "sum"])
def test_hard_columns_in_a_sparse_matrix(rng, solver, kind, scale):
    X, steps = np.round(10 * thin(rng, 80, 14)), np.arange(80)
    X = X.astype({"float32": np.float32, "int64": np.int64}.get(kind, float))
    X[:, 2] = {
        "seconds": 1.7e9 + steps / 10,
        "year": 1.7e9 + steps * 4e5,
        "constant": 1.7e9,
        "float32": 1e4 + steps / 10,
        "int64": 17 * 10**17 + steps,
        "sum": X[:, 0] + X[:, 1],
    }[kind]
    fit = pcalib.pca(sparse.csr_array(X), scale=scale, solver=solver)
    assert fit.rank == 14 - (kind in ("constant", "sum"))
    assert_contract(fit, X, scale=scale)
    assert_allclose(fit.transform(sparse.csr_array(X)), fit.transform(X), atol=1e-7)


@pytest.mark.parametrize("mean", [0, 1.5, 3, 1e6, -1e12])
@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
@pytest.mark.parametrize("scale", [False, True])
def test_new_sparse_rows_lose_no_digits_to_a_mean(rng, mean, unit, scale):
    X = thin(rng, 200, 14)
    X[:, 2] = mean + rng.normal(size=200)
    old, new = np.split(X * unit, 2)
    for fit in (pcalib.pca(sparse.csr_array(old), 3, scale=scale), PCA(3, scale=scale).fit(old)):
        scores = fit.transform(new)
        assert_allclose(fit.transform(sparse.csr_array(new)), scores, 0, 1e-13 * scores.std())


@pytest.mark.parametrize("unit", [1e-150, 1e150])
@pytest.mark.parametrize("scale", [False, True])
def test_extreme_units(rng, unit, scale):
    X = thin(rng, 60, 10)
    fit = pcalib.pca(sparse.csr_array(X * unit), scale=scale)
    assert_allclose(fit.explained_ratio, pcalib.pca(X, scale=scale).explained_ratio)


def test_duplicate_entries_add_up_and_the_input_is_untouched():
    X = sparse.csr_array(([1.0, 2, 5], [3, 3, 0], [0, 2, 2, 3]), shape=(3, 9))
    assert_allclose(
        pcalib.pca(X, scale=True).variances, pcalib.pca(X.toarray(), scale=True).variances
    )
    assert_array_equal(X.data, [1, 2, 5])


def test_a_matrix_too_large_to_fill_in(rng):
    n = d = 300_000
    columns = np.minimum(rng.geometric(0.3, n) - 1, d - 1)
    X = sparse.csr_array((np.ones(n), (np.arange(n), columns)), shape=(n, d))
    shares = np.bincount(columns) / n
    truth = np.linalg.eigvalsh(np.diag(shares) - np.outer(shares, shares))[::-1]
    assert_allclose(pcalib.pca(X, 3, ddof=0).variances, truth[:3], rtol=1e-8)
    with pytest.raises(ValueError, match=r"GiB.*fewer components"):
        pcalib.pca(X)


def test_a_gap_is_named(rng):
    X = thin(rng, 30, 20)
    X[17, 5] = np.nan
    with pytest.raises(ValueError, match=r"missing.*column 5, row 17"):
        pcalib.pca(sparse.csc_array(X))


def test_long_runs_of_equal_values_keep_the_contract(rng):
    a = (rng.random(10**6) < 0.4) * 0.1
    b = a * (np.cumsum(a > 0) > 40)
    X = sparse.csr_array(np.column_stack([a, b, 3 * a, np.zeros((10**6, 3))]))
    # Some SVDs lose digits on such runs too. Counts give the scatter matrix with no long sum.
    counts, entries = np.count_nonzero([a, b, a], axis=1), np.array([0.1, 0.1, 3 * 0.1])
    of_indicators = (10**6 * np.minimum.outer(counts, counts) - np.outer(counts, counts)) / 10**6
    truth = np.linalg.eigvalsh(of_indicators * np.outer(entries, entries))[::-1]
    assert_allclose(pcalib.pca(X, 2).singular_values ** 2, truth[:2], rtol=1e-8)
    once = pcalib.pca(pcalib.Moments.of(X), 2)
    assert_allclose(once.singular_values**2, truth[:2], rtol=0, atol=1e-12 * truth[0])


@pytest.mark.parametrize("dtype", [np.int64, np.uint64])
def test_a_timestamp_with_some_zeros_and_unsorted_columns(rng, dtype):
    X = np.round(10 * np.abs(thin(rng, 80, 14))).astype(dtype)
    X[:, 2], X[5:, 7] = 17 * 10**17 + np.arange(80), 17 * 10**17 + rng.integers(10**18, size=75)
    order = rng.permutation(14)
    unsorted = sparse.csr_array(X)[:, order]
    indices = unsorted.indices.copy()
    assert not unsorted.has_sorted_indices
    assert_contract(pcalib.pca(unsorted, scale=True), X[:, order], scale=True)
    assert_array_equal(unsorted.indices, indices)
