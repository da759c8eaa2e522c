"""A table whose gaps are drawn has the components of the table that had none."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import pcalib
from pcalib import cleaning, selection


@pytest.mark.parametrize("in_runs", [False, True])
@pytest.mark.parametrize("k", [0, 3])
def test_the_count_and_the_shares_survive_the_gaps(rng, in_runs, k):
    curves = np.cos(np.pi * np.outer(range(k), np.linspace(0, 1, 20))) / 3.0 ** np.c_[:k]
    counts = []
    for _ in range(16):
        X = pd.DataFrame(rng.normal(size=(200, k)) @ curves + 0.03 * rng.normal(size=(200, 20)))
        in_a_run = (np.arange(20) - rng.integers(20, size=(200, 1))) % 20 < 4
        hidden = in_a_run if in_runs else rng.random(X.shape) < 0.2
        whole = cleaning.without_gaps(X.mask(hidden))
        pd.testing.assert_frame_equal(whole.mask(hidden), X.mask(hidden))
        assert_allclose(pcalib.pca(whole).explained_ratio, pcalib.pca(X).explained_ratio, atol=0.02)
        counts.append(selection.sequential(whole, rng=rng).n_components)
    assert counts.count(k) >= 14
