import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from numpy.testing import assert_allclose
from scipy import linalg

import pcalib
from pcalib import datasets, stability
from pcalib.stability import resampling
from tests.strategies import frame, generators, planted


def test_intervals_cover_the_truth(rng):
    truth = np.array([[3, 0.5], [-2.9, 0.5 * 3 / 2.9]])  # near a tie for the leading entry
    variance, covered = truth[:, 0] @ truth[:, 0], []
    for _ in range(80):
        result = stability.bootstrap(
            rng.normal(size=(300, 2)) @ truth.T, 1, draws=100, level=0.8, rng=rng
        )
        loading = truth[0, 0] * np.sign(result.fit.loadings[0, 0])
        pairs = [(result.variances.iloc[0], variance), (result.loadings.iloc[0], loading)]
        covered.append([row["lower"] <= value <= row["upper"] for row, value in pairs])
    assert_allclose(np.mean(covered, axis=0), 0.8, atol=0.1)


@pytest.mark.parametrize(
    ("n", "variances", "k", "scale"),
    [
        (100, [20] + [1] * 399, 1, False),
        (40, [40, 15] + [1] * 198, 2, False),
        (40, [40, 15] + [1] * 98, 2, True),
        (40, [4] * 10, 2, False),
        (40, [20] * 5 + [1] * 195, 5, False),
        (300, [5, 4.8, 1, 1], 2, False),
    ],
)
def test_intervals_cover_in_wide_tables_and_among_ties(rng, n, variances, k, scale):
    mixing = np.sqrt(variances) * frame(rng, len(variances), len(variances))
    C = mixing @ mixing.T
    C /= np.sqrt(np.outer(C.diagonal(), C.diagonal())) if scale else 1
    values, vectors = (each[..., : -k - 1 : -1] for each in np.linalg.eigh(C))
    covered = []
    for _ in range(50):
        X = rng.normal(size=(n, len(C))) @ mixing.T
        result = stability.bootstrap(X, k, scale=scale, draws=30, rng=rng)
        loadings = vectors * np.sqrt(values) * np.sign(np.sum(vectors * result.fit.directions, 0))
        tables = result.variances, result.explained_ratio, result.loadings
        truths = values, values / C.trace(), loadings.T.ravel()
        inside = [
            (t["lower"] <= x) & (x <= t["upper"]) for t, x in zip(tables, truths, strict=True)
        ]
        covered.append([each.to_numpy().reshape(k, -1).mean(axis=1) for each in inside])
    assert np.mean(covered, axis=0).min() >= 0.85


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng, shape: rng.lognormal(size=shape),
        lambda rng, shape: rng.pareto(4, shape),
        lambda rng, shape: rng.standard_t(3, shape),
    ],
    ids=["lognormal", "pareto", "student"],
)
def test_intervals_cover_with_long_tails(rng, draw):
    population = draw(rng, (200_000, 3)) * [4, 1.5, 0.5] @ frame(rng, 3, 3)
    truth, covered = pcalib.pca(population, 2), []
    for _ in range(400):
        result = stability.bootstrap(rng.choice(population, 80), 2, draws=20, rng=rng)
        loadings = stability.align(truth, result.fit).loadings.T.ravel()
        tables = result.variances, result.explained_ratio, result.loadings
        pairs = zip(tables, (truth.variances, truth.explained_ratio, loadings), strict=True)
        covered.append([np.mean((t["lower"] <= x) & (x <= t["upper"])) for t, x in pairs])
    assert np.mean(covered, axis=0).min() >= 0.92


def test_scaled_shares_allow_for_features_that_seldom_vary(rng):
    pixels = datasets.digits().drop(columns="digit").to_numpy()
    truth, covered = pcalib.pca(pixels, 1, scale=True).explained_ratio[0], []
    for _ in range(40):
        result = stability.bootstrap(rng.choice(pixels, 100), 1, scale=True, draws=30, rng=rng)
        covered.append(result.explained_ratio.eval(f"lower <= {truth} <= upper").item())
    assert np.mean(covered) >= 0.9


def test_in_a_wide_table_the_interval_leaves_out_the_bias(rng):
    X = rng.normal(size=(200, 2000)) * np.sqrt([12] + [1] * 1999)
    result = stability.bootstrap(X, 1, draws=50, rng=rng)
    estimate, lower, upper = result.variances.iloc[0]
    assert lower < 12 < upper < 0.8 * estimate
    assert "overstates" in pcalib.report.paragraph(result.fit, intervals=result)


def test_with_a_gap_the_interval_is_about_as_short_as_the_gaussian_one(rng):
    result = stability.bootstrap(rng.normal(size=(2000, 4)) * [3, 2, 1, 1], draws=200, rng=rng)
    lengths = np.log(result.variances["upper"] / result.variances["lower"])
    assert_allclose(lengths[:2], 2 * 1.96 * np.sqrt(2 / 2000), rtol=0.15)
    assert list(result.is_distinct) == [True, True, False, False]


@pytest.mark.parametrize("shape", [(2, 1), (3, 2), (4, 3), (3, 9), (30, 1)])
@pytest.mark.parametrize("scale", [False, True])
def test_tiny_tables_and_null_components_get_intervals(rng, shape, scale):
    X = np.column_stack([rng.normal(size=shape), np.ones(shape[0])])
    result = stability.bootstrap(X, min(X.shape), scale=scale, draws=20, rng=rng)
    for table in (result.variances, result.explained_ratio, result.loadings):
        assert table["estimate"].between(table["lower"] - 1e-9, table["upper"] + 1e-9).all()


def test_components_that_swap_places_are_matched(rng):
    X = np.zeros((200, 2))
    X[:100, 0], X[100:, 1] = np.tile([1.01, -1.01], 50), np.tile([1, -1], 50)
    result = stability.bootstrap(X, 1, draws=200, rng=rng)
    assert np.median(result.angles) < 5
    assert np.mean(result.subspace_angles > 45) > 0.3


def test_a_seed_repeats_the_result_and_labels_are_kept():
    first, second = (stability.bootstrap(datasets.elnino(), 2, draws=20, rng=1) for _ in range(2))
    pd.testing.assert_frame_equal(first.loadings, second.loadings)
    assert first.loadings.loc[("PC2", "dec"), "estimate"] == first.fit.loadings[11, 1]


def test_a_draw_of_one_repeated_row_has_no_variance():
    assert stability.bootstrap([[0, 0], [1, 2]], draws=50, rng=0).variances["lower"].item() == 0


@given(generators)
def test_principal_angles_agree_with_scipy(rng):
    A, B = rng.normal(size=(7, 2)), rng.normal(size=(7, 3))
    assert_allclose(
        stability.principal_angles(A, B), np.degrees(linalg.subspace_angles(A, B))[::-1]
    )


def test_a_tiny_angle_keeps_its_digits_beside_a_right_angle():
    angles = stability.principal_angles(np.eye(4)[:, :2], [[1, 0], [0, 0], [1e-12, 0], [0, 1]])
    assert_allclose(angles, [np.degrees(1e-12), 90])


def test_fits_are_matched_by_label():
    X = datasets.elnino()
    assert (
        stability.principal_angles(pcalib.pca(X, 2), pcalib.pca(X.iloc[:, ::-1], 2)).max() < 1e-10
    )


def test_dependent_columns_are_refused():
    with pytest.raises(ValueError, match="independent"):
        stability.principal_angles([[1, 2], [2, 4]], [[1], [0]])


@given(generators)
def test_the_gap_bounds_the_movement(rng):
    X = planted(rng, 20, 4, [9, 7, 2, 1])
    Y = X + 0.1 * rng.normal(size=X.shape)
    sines = np.sin(np.radians(stability.principal_angles(pcalib.pca(X, 2), pcalib.pca(Y, 2))))
    assert np.sqrt(2 * sines @ sines) <= 2 * np.linalg.norm(np.cov(X.T) - np.cov(Y.T)) / 5


def test_a_wide_table_gives_the_draws_of_its_own_rows(rng):
    X = planted(rng, 12, 40, [9, 3, 1]) + 0.1 * rng.normal(size=(12, 40))
    result, again = stability.bootstrap(X, 1, draws=9, rng=1), np.random.default_rng(1)
    fits = [pcalib.pca(X[again.integers(12, size=12)], 1) for _ in range(9)]
    expected = [stability.principal_angles(result.fit, fit)[0] for fit in fits]
    assert_allclose(result.subspace_angles, expected)


@pytest.mark.parametrize("unit", [1e-90, 1e80])
def test_the_unit_changes_no_interval(base, unit):
    plain, other = (stability.bootstrap(base * u, 2, draws=20, rng=0) for u in (1, unit))
    assert_allclose(other.variances / unit**2, plain.variances)
    assert_allclose(other.loadings / unit, plain.loadings)


@pytest.mark.parametrize("sizes", [[3, 2, 1, 1], [3000, 2, 1, 1]])
@pytest.mark.parametrize("scale", [False, True])
def test_groups_of_rows_spread_as_the_rows_do(rng, monkeypatch, sizes, scale):
    X = rng.standard_t(9, size=(6000, 4)) * sizes @ np.triu(np.ones((4, 4))).T + 1e7
    X = np.column_stack([X[np.argsort(X[:, 0])], np.ones(6000)])  # sorted, with a constant column
    # Only the draws are compared, so each row is scored by the whole fit and not by random folds.
    monkeypatch.setattr(resampling, "_held_out_squares", lambda fit, X, _: fit.transform(X) ** 2)
    by_groups = stability.bootstrap(X, 2, scale=scale, draws=600, rng=0)
    monkeypatch.setattr(resampling, "count_units", lambda fit, values: len(values))
    by_rows = stability.bootstrap(X, 2, scale=scale, draws=600, rng=0)
    for name in ("variances", "explained_ratio", "loadings"):
        first, second = (getattr(each, name).eval("upper - lower") for each in (by_groups, by_rows))
        assert not first.equals(second)
        assert np.allclose(first, second, rtol=0.2, atol=1e-12)


@pytest.mark.parametrize("pattern", ["scattered", "two forms"])
def test_intervals_cover_in_a_table_with_gaps_and_stay_short(rng, pattern):
    V, variances = frame(rng, 10, 2), np.array([16.0, 6])
    found, lengths = [], []
    for _ in range(40):
        X = rng.normal(size=(200, 2)) * np.sqrt(variances - 1) @ V.T + rng.normal(size=(200, 10))
        if pattern == "scattered":
            X[rng.random(X.shape) < 0.25] = np.nan
        else:
            X[:100, 0] = X[100:, 1] = np.nan
        result = stability.bootstrap(X, 2, draws=30, rng=rng)
        loadings = V * np.sqrt(variances) * np.sign(np.sum(V * result.fit.directions, axis=0))
        pairs = (result.variances, variances), (result.loadings, loadings.T.ravel())
        found.append([np.mean((t["lower"] <= x) & (x <= t["upper"])) for t, x in pairs])
        lengths.append(np.log(result.variances["upper"] / result.variances["lower"]))
    assert np.mean(found, axis=0).min() >= 0.9
    assert np.mean(lengths) < 1.8 * 2 * 1.96 * np.sqrt(2 / 200)


def test_columns_that_no_rows_link_are_refused(rng):
    X = pd.DataFrame(rng.normal(size=(200, 6)), columns=list("abcdef"))
    X.iloc[:100, :3] = X.iloc[100:, 3:] = np.nan
    with pytest.raises(ValueError, match="links column 'a' with column 'd'"):
        stability.bootstrap(X, 1)
