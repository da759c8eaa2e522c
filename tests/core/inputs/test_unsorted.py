"""A sparse table may be unsorted, as TF-IDF is, or store an entry in parts. It is read in place."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

import pcalib
import pcalib.sklearn
from pcalib import categorical, diagnostics, kernel, pca, probabilistic, robust, selection

CALLS = {
    **{
        solver: lambda X, solver=solver: pca(X, 3, scale=True, solver=solver).loadings
        for solver in ("covariance", "gram", "svd", "krylov")
    },
    "weights": lambda X: pca(X, 3, weights=np.arange(60) % 3, solver="krylov").loadings,
    "uncentered": lambda X: pca(X, 3, center=False, solver="gram").loadings,
    "moments": lambda X: pcalib.Moments.of(X).scatter,
    "transform": lambda X: pca(X, 3).transform(X),
    "reconstruct": lambda X: pca(X, 3).reconstruct(X),
    "estimator": lambda X: pcalib.sklearn.PCA(3).fit(X).score_samples(X),
    "ppca": lambda X: probabilistic.ppca(X, 3).log_likelihood(X),
    "kernel": lambda X: kernel.kernel_pca(X, 3).transform(X),
    "counts": lambda X: categorical.correspondence(X).variances,
    "robust": lambda X: robust.robust_pca(X, 1, rng=0).fit.variances,
    "pursuit": lambda X: robust.pursuit(X).sparse,
    "sparse_pca": lambda X: pcalib.sparsity.sparse_pca(X, 2, nonzeros=3).directions,
    "bootstrap": lambda X: pcalib.stability.bootstrap(X, 2, draws=5, rng=0).variances,
    "shuffles": lambda X: selection.parallel_analysis(X, rng=0).thresholds,
    "monitor": lambda X: diagnostics.monitor(pca(X, 3), X).q_contributions,
}


@pytest.mark.parametrize("dtype", [np.float64, np.float32, np.int64])
@pytest.mark.parametrize("name", CALLS)
def test_the_result_is_that_of_the_sorted_table(name, dtype):
    rng = np.random.default_rng(5)
    dense = rng.integers(2, 9, (60, 20)) * (rng.random((60, 20)) < 0.04)
    dense[0], dense[:, 4] = 3, rng.integers(20, 30, 60)
    tidy = sparse.csr_array(dense.astype(dtype))
    rows = np.repeat(np.arange(60), 2 * np.diff(tidy.indptr))
    order = np.lexsort([rng.random(len(rows)), rows])
    parts = np.column_stack([tidy.data - 1, np.ones_like(tidy.data)]).ravel()
    arrays = parts[order], tidy.indices.repeat(2)[order], 2 * tidy.indptr
    for array in arrays:
        array.setflags(write=False)
    X = sparse.csr_array(arrays, dense.shape)
    assert 4 * X.nnz < dense.size, "a fuller table would be made dense"
    assert_allclose(CALLS[name](X), CALLS[name](tidy), atol=1e-7)
