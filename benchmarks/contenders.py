"""Each library's ways of doing a workload. Every one returns the variances that it found."""

from collections.abc import Callable
from functools import partial, reduce
from importlib.util import find_spec
from operator import add
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.decomposition import PCA, IncrementalPCA

import pcalib
import pcalib.sklearn
from benchmarks.workloads import Workload

Run = Callable[[], Any]
BATCH = 5_000


def contenders(workload: Workload, X: Any) -> dict[str, Run]:
    (n, d, k, kind), is_sparse = workload, sparse.issparse(X)
    if kind == "stream":
        batches = [X[start : start + BATCH] for start in range(0, n, BATCH)]
        return {
            "pcalib": lambda: pcalib.pca(reduce(add, map(pcalib.Moments.of, batches)), k).variances,
            "pcalib.sklearn": partial(_stream, pcalib.sklearn.PCA, k, batches),
            "scikit-learn default": partial(_stream, IncrementalPCA, k, batches),
        }
    estimators: dict[str, Any] = {"pcalib.sklearn": pcalib.sklearn.PCA, "scikit-learn default": PCA}
    # On wide data this library forms the d × d matrix, and takes minutes.
    if find_spec("sklearnex") and n >= d and not is_sparse:
        from sklearnex.decomposition import PCA as IntelPCA

        estimators["scikit-learn-intelex"] = IntelPCA
    if kind.endswith("transform"):
        fits = {"pcalib": pcalib.pca(X, k)} | {
            name: each(k).fit(X) for name, each in estimators.items()
        }
        return {name: partial(fit.transform, X) for name, fit in fits.items()}

    solvers = ["covariance_eigh"] * (d <= 5_000) + ["full"] * (not is_sparse)
    if isinstance(k, int):
        solvers += ["arpack"] + ["randomized"] * (not is_sparse)
    estimators |= {f"scikit-learn {solver}": partial(PCA, svd_solver=solver) for solver in solvers}
    runs: dict[str, Run] = {"pcalib": lambda: pcalib.pca(X, k).variances}
    return runs | {name: partial(_fit, each, k, X) for name, each in estimators.items()}


def _fit(estimator: Any, k: Any, X: Any) -> np.ndarray:
    return estimator(k).fit(X).explained_variance_


def _stream(estimator: Any, k: Any, batches: list[np.ndarray]) -> np.ndarray:
    model = estimator(k)
    for batch in batches:
        model.partial_fit(batch)
    return model.explained_variance_
