"""What a release pickled opens in every later one.

``stored/0.1.0.pickle`` was written by that release. It holds some rows, their pickled moments,
and pickled models of each kind with the scores that they gave those rows. Never write it again.
"""

import pickle
from pathlib import Path

import pytest
from numpy.testing import assert_allclose

import pcalib

STORED = pickle.loads((Path(__file__).parent / "stored" / "0.1.0.pickle").read_bytes())
ROWS = STORED["rows"]


@pytest.mark.parametrize("name", STORED["models"])
def test_a_stored_model_gives_the_same_scores(name):
    blob, scores = STORED["models"][name]
    model = pickle.loads(blob)
    assert repr(model)
    assert_allclose(model.transform(ROWS), scores, atol=1e-12)


def test_stored_moments_can_be_added_to():
    total = pickle.loads(STORED["moments"]) + pcalib.Moments.of(ROWS)
    assert_allclose(pcalib.pca(total, ddof=0).variances, pcalib.pca(ROWS, ddof=0).variances)
