"""The options of ``pca``, and the result that it returns."""

import dataclasses
import pickle
import subprocess
import sys
import weakref

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import pcalib
from tests.strategies import planted


@pytest.mark.parametrize(
    ("shape", "center", "count"), [((9, 4), True, 4), ((4, 9), True, 3), ((4, 9), False, 4)]
)
def test_none_keeps_every_possible_component(rng, shape, center, count):
    assert pcalib.pca(rng.normal(size=shape), center=center).directions.shape == (shape[1], count)


@pytest.mark.parametrize(("share", "count"), [(0.1, 1), (0.75, 1), (0.7501, 2), (1.0, 2)])
def test_a_share_keeps_the_fewest_components_that_reach_it(rng, solver, share, count):
    for _ in range(10):
        assert len(pcalib.pca(planted(rng, 9, 4, [3, 1]), share, solver=solver).variances) == count


def test_the_whole_share_keeps_a_faint_component(rng):
    assert len(pcalib.pca(planted(rng, 9, 4, [1, 1e-18]), 1.0).variances) == 2


def test_shares_are_of_all_the_variance(rng, solver):
    fit = pcalib.pca(planted(rng, 9, 4, [5, 3, 2]), 2, solver=solver)
    assert_allclose(fit.explained_ratio, [0.5, 0.3])
    assert_allclose(fit.summary().loc["Cumulative proportion"], [0.5, 0.8])


@pytest.mark.parametrize("ddof", [0, 1, 2.5])
def test_scaling_gives_the_correlation_matrix(base, solver, ddof):
    fit = pcalib.pca(base, scale=True, ddof=ddof, solver=solver)
    assert_allclose(fit.loadings @ fit.loadings.T, np.corrcoef(base.T))
    assert_allclose(fit.scale, base.std(axis=0, ddof=ddof))


@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize("center", [False, True])
def test_weights_count_repetitions(rng, base, solver, scale, center):
    X, counts = base + 1e3, rng.integers(0, 4, size=len(base))
    X[counts == 0] = 1e12
    options = {"scale": scale, "center": center, "solver": solver}
    weighted = pcalib.pca(X, weights=counts, **options)
    repeated = pcalib.pca(X.repeat(counts, axis=0), **options)
    for name in ("variances", "directions", "mean", "scale", "singular_values", "n_samples"):
        assert_allclose(getattr(weighted, name), getattr(repeated, name), rtol=1e-8)


def test_a_series_of_weights_is_matched_by_index(base):
    X, weights = pd.DataFrame(base), pd.Series(np.arange(200.0))
    fit = pcalib.pca(X, weights=weights[::-1])
    assert_allclose(fit.mean, np.average(base, axis=0, weights=weights))


@pytest.mark.parametrize("scale", [False, True])
@pytest.mark.parametrize("whiten", [False, True])
def test_inverse_transform_undoes_transform(base, scale, whiten):
    fit, new = pcalib.pca(base[:100] + 7, scale=scale), base[100:]
    assert_allclose(fit.inverse_transform(fit.transform(new, whiten), whiten), new)


def test_one_new_row_is_centered_with_the_fitted_mean(base):
    fit = pcalib.pca(base + 7, 2)
    assert_allclose(fit.transform([[0, 0, 0]]), [-(base + 7).mean(axis=0) @ fit.directions])


@pytest.mark.parametrize("labels", [["a", "b", "c"], [2, 0, 1], [("x", 1), ("x", 2), ("y", 1)]])
def test_pandas_columns_are_matched_by_label(base, labels):
    X = pd.DataFrame(base, columns=pd.Index(labels), index=range(500, 700))
    fit = pcalib.pca(X)
    scores = fit.transform(X.iloc[:, [2, 0, 1]])
    assert fit.feature_names == tuple(labels)
    assert list(scores.columns) == ["PC1", "PC2", "PC3"]
    assert_allclose(scores, pcalib.pca(base).transform(base))
    pd.testing.assert_frame_equal(fit.inverse_transform(scores.iloc[:, ::-1]), X)
    pd.testing.assert_frame_equal(fit.reconstruct(X), X)


def test_polars_in_gives_polars_out(base):
    X = pl.DataFrame(base, schema=["a", "b", "c"])
    scores = pcalib.pca(X, 2).transform(X.select("c", "a", "b", note=pl.lit("text")))
    assert isinstance(scores, pl.DataFrame)
    assert scores.columns == ["PC1", "PC2"]
    assert_allclose(scores.to_numpy(), pcalib.pca(base, 2).transform(base))


@pytest.mark.parametrize(
    "convert",
    [
        np.ndarray.tolist,
        np.ma.masked_invalid,
        lambda X: X.astype(object),
        lambda X: X.astype(">f8"),
        lambda X: X.astype(np.longdouble),
        lambda X: pd.DataFrame(X).convert_dtypes(),
        lambda X: pd.DataFrame(X).astype(object),
        lambda X: pd.DataFrame(X).astype({0: "Float32", 1: "int8"}),
        lambda X: pl.DataFrame(X).cast(pl.Decimal(10, 2)),
    ],
)
def test_every_container_gives_the_same_fit(rng, convert):
    X = rng.integers(0, 50, size=(20, 3))
    assert_allclose(pcalib.pca(convert(X)).loadings, pcalib.pca(X).loadings)


def test_the_input_is_neither_changed_nor_kept(base, solver):
    X = base.copy()
    fit, reference = pcalib.pca(X, scale=True, solver=solver), weakref.ref(X)
    fit.reconstruct(X)
    assert_array_equal(X, base)
    del X
    assert reference() is None


def test_the_result_is_immutable_even_after_pickling(base):
    original = pcalib.pca(base.astype(np.float32))
    for fit in (original, pickle.loads(pickle.dumps(original))):
        assert_array_equal(fit.transform(base), original.transform(base))
        with pytest.raises(dataclasses.FrozenInstanceError):
            fit.mean = 0
        for array in (fit.directions, fit.variances, fit.mean, fit.scale):
            assert array.dtype == np.float64
            assert not array.flags.writeable


def test_a_fit_displays_as_a_table(rng):
    fit = pcalib.pca(planted(rng, 9, 2, [9, 1]))
    assert "Proportion of variance  0.9  0.1" in repr(fit)
    assert "<td>0.9</td>" in fit._repr_html_()


def test_a_plain_fit_loads_no_heavy_library():
    program = (
        "import sys, pcalib; pcalib.pca([[1, 2], [3, 5], [4, 4]]);"
        "print({'pandas', 'matplotlib', 'sympy', 'sklearn'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "set()"


@pytest.mark.parametrize("total", [1e-200, 0.01, 1, 1.002, 100, 200])
@pytest.mark.parametrize("scale", [False, True])
def test_equal_shares_of_any_total_change_nothing(base, solver, total, scale):
    fit = pcalib.pca(base, weights=np.full(200, total / 200), scale=scale, solver=solver)
    assert_allclose(fit.loadings, pcalib.pca(base, scale=scale).loadings)
    assert "200 samples" in repr(fit)


def test_decaying_weights_give_the_unbiased_covariance(base):
    weights, expected = 0.94 ** np.arange(200)[::-1], pd.DataFrame(base).ewm(alpha=0.06).cov()[-3:]
    batches = map(pcalib.Moments.of, np.split(base, 4), np.split(weights, 4), strict=True)
    for fit in (pcalib.pca(base, weights=weights), pcalib.pca(sum(batches))):
        assert_allclose(fit.loadings @ fit.loadings.T, expected)
        assert_allclose(fit.singular_values**2, weights @ fit.transform(base) ** 2)


@pytest.mark.parametrize(
    "build",
    [
        lambda X: pa.table({str(j): column.astype(float) for j, column in enumerate(X.T)}),
        lambda X: pl.DataFrame(X).cast(pl.Int128).select(pl.all() + 10**18),
    ],
)
def test_arrow_tables_and_very_long_integers(rng, build):
    X = rng.integers(100, size=(20, 3))
    assert_allclose(pcalib.pca(build(X)).variances, pcalib.pca(X).variances)
