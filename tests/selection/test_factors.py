import numpy as np
import pytest
from numpy.testing import assert_allclose

from pcalib.selection.factors import factor_model


@pytest.mark.parametrize(("d", "k"), [(8, 2), (20, 3), (30, 10), (200, 4)])
def test_an_exact_model_gives_back_its_noise(rng, d, k):
    pattern, noise = rng.normal(size=(d, k)), rng.lognormal(-2, 1, d)
    S = pattern @ pattern.T + np.diag(noise)
    found, _ = factor_model(np.linalg.cholesky(S) / np.sqrt(S.diagonal())[:, None], k)
    assert_allclose(found, noise / S.diagonal(), rtol=0.02)
