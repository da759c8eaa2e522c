"""Numbers and claims that a chapter's prose quotes, and that no cell of it computes."""

import numpy as np
import pytest
from scipy import stats

import pcalib
from pcalib import datasets, probabilistic, robust, selection, stability


def test_chapter_10_the_sequential_test_often_finds_five_in_the_wines():
    wine = datasets.wine().drop(columns="cultivar")
    counts = [selection.sequential(wine, scale=True, rng=seed).n_components for seed in range(30)]
    assert np.mean(np.equal(counts, 5)) >= 0.2


def test_chapter_10_lognormal_rows_are_covered_at_the_price_of_length(rng):
    sizes, truth, found = np.sqrt([16, 1, 0.25, 0.04]), 16 * np.e * (np.e - 1), []
    for _ in range(500):
        result = stability.bootstrap(rng.lognormal(size=(50, 4)) * sizes, 1, draws=20, rng=rng)
        found.append(result.variances.iloc[0])
    estimate, lower, upper = np.transpose(found)
    assert np.mean((lower <= truth) & (truth <= upper)) == pytest.approx(0.95, abs=0.025)
    assert np.median(upper / estimate) > 10


def test_chapter_15_erratic_countries_are_covered_less_often():
    complete = datasets.fertility().dropna()
    whole, years = complete.to_numpy(), complete.columns.astype(int)
    hidden_years, covered = (years >= 1975) & (years <= 1989), np.zeros(len(whole))
    for tenth in range(10):
        rows = np.arange(len(whole)) % 10 == tenth
        gapped = np.where(np.outer(rows, hidden_years), np.nan, whole)
        filled, deviations = probabilistic.ppca(gapped, 5).impute(gapped)
        covered[rows] = (np.abs(filled - whole) < 1.96 * deviations)[rows][:, hidden_years].mean(1)
    roughness = np.abs(np.diff(whole, 2)).mean(axis=1)
    erratic = roughness > np.median(roughness)
    assert covered[erratic].mean() < covered[~erratic].mean() - 0.02


def test_chapter_18_bartletts_test_rejects_one_short_table_in_five(rng):
    variances = np.array([pcalib.pca(rng.normal(size=(100, 18))).variances for _ in range(2000)])
    statistics = 100 * np.log(variances.mean(axis=1, keepdims=True) / variances).sum(axis=1)
    assert np.mean(statistics > stats.chi2.isf(0.05, 17 * 20 / 2)) == pytest.approx(0.2, abs=0.03)


def test_chapter_21_a_far_third_drags_the_median_and_not_the_shortest_half():
    good = stats.norm.ppf(np.arange(0.5, 20_000) / 20_000)
    mixed = np.r_[good, np.full(10_000, 100)]

    def shortest_half(values):
        half = len(values) // 2
        start = np.argmin(values[half:] - values[:-half])
        return values[[start, start + half]]

    assert np.median(mixed) == pytest.approx(2 / 3, abs=0.01)
    mads = stats.median_abs_deviation(mixed), stats.median_abs_deviation(good)
    assert mads[0] / mads[1] == pytest.approx(2, abs=0.15)
    assert np.ptp(shortest_half(mixed)) / np.ptp(shortest_half(good)) == pytest.approx(1.7, 0.01)
    assert shortest_half(mixed).mean() == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize(("n", "is_missed"), [(24, True), (200, False)])
def test_chapter_21_a_near_cluster_needs_rows_to_show(rng, n, is_missed):
    found = []
    for _ in range(20):
        rows = rng.normal(size=(n, 10)) * np.r_[6, 3, np.ones(8)]
        rows[: n // 4, 2:] += 8 / np.sqrt(8)
        found.append(robust.robust_pca(rows, 2, rng=rng).is_outlier[: n // 4].mean())
    assert (min(found) < 0.5) == is_missed
