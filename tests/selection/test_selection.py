from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA
from threadpoolctl import threadpool_limits

import pcalib
from pcalib import datasets, selection
from pcalib.selection.validation import _entry_errors
from tests.strategies import frame, planted

RULES = {
    "kaiser": selection.kaiser,
    "broken_stick": selection.broken_stick,
    "gavish_donoho": selection.gavish_donoho,
    "minka": selection.minka,
    "parallel_analysis": partial(selection.parallel_analysis, draws=39, rng=0),
    "cross_validation": partial(selection.cross_validation, rng=0),
    "sequential": partial(selection.sequential, rng=0),
}
WINE = datasets.wine().drop(columns="cultivar").to_numpy()


@pytest.mark.parametrize("name", RULES)
@pytest.mark.parametrize("scale", [False, True])
def test_the_unit_and_a_constant_column_change_nothing(name, scale):
    rule, X = partial(RULES[name], scale=scale), np.log(WINE)
    expected = rule(X)
    for changed in (X * 1e-120, X * 1e9, np.insert(X, [0, 4, 4], [0.1, 0, 1.7e9], axis=1)):
        answer = rule(changed)
        assert answer.n_components == expected.n_components
        for numbers in ("thresholds", "losses"):
            if getattr(expected, numbers) is not None:
                assert_allclose(getattr(answer, numbers), getattr(expected, numbers))


@pytest.mark.parametrize("name", [name for name in RULES if name != "kaiser"])
@pytest.mark.parametrize("shape", [(150, 20), (30, 80)])
@pytest.mark.parametrize("rank", [0, 3])
def test_planted_ranks_are_recovered(rng, name, shape, rank):
    tables = [planted(rng, *shape, [60] * rank) + rng.normal(size=shape) for _ in range(20)]
    assert sum(RULES[name](X).n_components == rank for X in tables) >= 17


@pytest.mark.parametrize("name", RULES)
def test_data_without_noise_gives_its_rank(rng, name):
    assert RULES[name](planted(rng, 100, 20, [5, 4, 3.5])).n_components == 3


@pytest.mark.parametrize("name", RULES)
@pytest.mark.parametrize("shape", [(2, 1), (2, 5), (3, 2), (30, 1)])
def test_tiny_tables_get_an_answer(rng, name, shape):
    assert RULES[name](rng.normal(size=shape)).n_components <= min(shape[0] - 1, shape[1])


def test_kaiser_counts_correlation_eigenvalues_above_one():
    expected = np.sum(np.linalg.eigvalsh(np.corrcoef(WINE.T)) > 1)
    assert selection.kaiser(WINE, scale=True).n_components == expected == 3


def test_the_broken_stick_is_the_mean_of_random_sticks(rng):
    pieces = np.sort(rng.dirichlet(np.ones(13), size=50_000))[:, ::-1]
    assert_allclose(selection.broken_stick(WINE).thresholds, pieces.mean(axis=0), atol=1e-3)


@pytest.mark.parametrize("d", [10, 25, 50, 100])
def test_the_gavish_donoho_factor_is_the_published_one(rng, d):
    X, beta = rng.normal(size=(101, d)), d / 100
    sigma = np.linalg.svdvals(X - X.mean(axis=0))
    factor = np.sqrt(selection.gavish_donoho(X).thresholds[0] * np.sum(sigma**2)) / np.median(sigma)
    assert factor == pytest.approx(0.56 * beta**3 - 0.95 * beta**2 + 1.82 * beta + 1.43, abs=0.02)
    assert d < 100 or factor == pytest.approx(2.858, abs=5e-4)


def test_minka_agrees_with_scikit_learn(rng):
    for _ in range(40):
        X = planted(rng, 60, 12, 12 * 0.5 ** np.arange(7)) + rng.normal(size=(60, 12))
        assert selection.minka(X).n_components == PCA("mle").fit(X).n_components_


def test_minka_survives_exact_ties(rng):
    assert selection.minka(planted(rng, 200, 6, [9, 9, 1, 1, 1, 1])).n_components == 2


def test_parallel_analysis_keeps_its_level_on_skewed_noise(rng):
    tables = rng.exponential(size=(600, 15, 4))
    found = [
        selection.parallel_analysis(X, draws=9, level=0.8, rng=rng).n_components for X in tables
    ]
    assert np.mean(np.array(found) > 0) == pytest.approx(0.2, abs=0.04)


def test_the_held_out_shortcut_equals_one_regression_for_each_entry(rng):
    held, V, slow = rng.normal(size=(7, 6)), frame(rng, 6, 3), 0
    for j in range(6):
        scores = np.linalg.lstsq(np.delete(V, j, axis=0), np.delete(held, j, axis=1).T)[0]
        slow += np.sum((held[:, j] - V[j] @ scores) ** 2)
    assert_allclose(_entry_errors(held, V)[[0, 3]], [np.sum(held**2), slow])


def test_parallel_analysis_of_a_large_table_does_not_depend_on_the_threads(rng):
    X = planted(rng, 9_000, 16, [9, 5]) + rng.normal(size=(9_000, 16))
    with threadpool_limits(2):
        threaded = selection.parallel_analysis(X, draws=21, rng=0)
    with threadpool_limits(1):
        assert_allclose(
            selection.parallel_analysis(X, draws=21, rng=0).thresholds, threaded.thresholds
        )
    assert threaded.n_components == 2


def test_parallel_analysis_of_a_large_table_takes_a_legacy_generator(rng):
    X, legacy = (
        planted(rng, 9_000, 16, [9]) + rng.normal(size=(9_000, 16)),
        np.random.RandomState(0),
    )
    assert selection.parallel_analysis(X, draws=19, rng=legacy).n_components == 1


@pytest.mark.parametrize(
    ("shape", "strengths", "noise", "least"),
    [
        ((100, 20), [], 1, 0.85),
        ((100, 20), [20, 10, 5], 1, 0.85),
        ((100, 20), [3, 2, 1.5], 1, 0.7),
        ((100, 20), [500, 10, 5], 1, 0.85),
        ((100, 20), [20, 10, 5], np.linspace(0.3, 2, 20), 0.85),
        ((30, 100), [80, 40, 20], 1, 0.85),
        ((100, 20), [20, 10, 5], 0.01, 0.85),
    ],
)
def test_the_sequential_test_is_right_in_every_design(rng, shape, strengths, noise, least):
    (n, d), k, right = shape, len(strengths), []
    for _ in range(100):
        signal = rng.normal(size=(n, k)) * np.sqrt(strengths) @ frame(rng, d, k).T
        X = signal + noise * rng.normal(size=shape)
        right.append(selection.sequential(X, rng=rng).n_components == k)
    assert np.mean(right) >= least


def test_the_sequential_test_keeps_its_level_when_rows_have_heavy_tails(rng):
    tables = rng.normal(size=(300, 60, 10)) / np.sqrt(rng.chisquare(4, size=(300, 60, 1)))
    found = [selection.sequential(X, rng=rng).n_components > 0 for X in tables]
    assert np.mean(found) == pytest.approx(0.05, abs=0.03)


@pytest.mark.parametrize(("d", "most"), [(2, 1), (3, 1), (4, 2), (5, 3), (6, 3)])
def test_a_few_features_can_show_only_a_few_components(rng, d, most):
    X = rng.normal(size=(20_000, d)) @ (rng.normal(size=(d, d)) + 2 * np.eye(d))
    assert 1 <= selection.sequential(X, rng=rng).n_components <= most


def test_a_long_table_has_the_thresholds_of_free_shuffles(rng):
    X = rng.exponential(size=(6000, 25)) * np.linspace(1, 1.1, 25)
    X[:, 1:4] += X[:, :1]
    spectra = [pcalib.pca(rng.permuted(X, axis=0), scale=True).explained_ratio for _ in range(300)]
    answer = selection.parallel_analysis(X, scale=True, rng=0)
    assert np.allclose(answer.thresholds, np.quantile(spectra, 0.95, axis=0), rtol=6e-3, atol=0)


@pytest.mark.parametrize("k", [0, 1, 6, 11])
@pytest.mark.parametrize("shape", [(3500, 40), (100, 1400)])
def test_the_sequential_test_of_a_large_table_skips_no_count(rng, k, shape):
    signal = rng.normal(size=(shape[0], k)) @ rng.normal(size=(k, shape[1]))
    X = signal + rng.standard_t(8, size=shape) * rng.uniform(0.5, 1.5, shape[1])
    assert selection.sequential(X, rng=0).n_components == k


@pytest.mark.parametrize("decimals", [3, 4, 5, 8])
@pytest.mark.parametrize("n", [200, 7000])
def test_the_sequential_test_does_not_count_the_rounding_of_a_saved_table(rng, decimals, n):
    tables = rng.normal(size=(8, n, 3)) @ rng.normal(size=(8, 3, 20)) * rng.lognormal(size=20)
    counts = [selection.sequential(X.round(decimals), rng=rng).n_components for X in tables]
    assert counts.count(3) >= 6


@pytest.mark.parametrize("noise", [0.3, 1e-3])
def test_the_sequential_test_keeps_its_level_in_long_tables_of_mixed_units(rng, noise):
    def table(n=20_000, d=15):
        signal = rng.normal(size=(n, 3)) @ rng.normal(size=(3, d)) * rng.lognormal(size=d)
        return signal + noise * rng.normal(size=(n, d))

    counts = [selection.sequential(table(), rng=rng).n_components for _ in range(15)]
    assert counts.count(3) >= 13


def test_a_column_entered_twice_makes_one_more_component(rng):
    tables = rng.normal(size=(30, 100, 1)) + rng.normal(size=(30, 100, 9))
    counts = [selection.sequential(X[:, [0, *range(9)]], rng=rng).n_components for X in tables]
    assert counts.count(2) >= 25
