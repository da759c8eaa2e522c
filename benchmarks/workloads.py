"""The tables to fit, and their true variances."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.linalg import LinearOperator, eigsh

from benchmarks import real


class Workload(NamedTuple):
    n: int
    d: int
    k: int | float | None
    #: float32, sparse, stream, flat, Fortran, pandas, a real table or none; then maybe transform.
    kind: str = ""

    @property
    def name(self) -> str:
        name = f"{self.n:,} × {self.d:,}, {'all' if self.k is None else self.k}"
        return f"{name}, {self.kind}" if self.kind else name


#: The workloads that the headline figures are taken over.
STANDARD = [
    Workload(150, 4, 2),
    Workload(1_797, 64, 10),
    Workload(1_000_000, 20, 5),
    Workload(200_000, 100, 10),
    Workload(200_000, 100, 10, "float32"),
    Workload(60_000, 784, 50),
    Workload(60_000, 784, 50, "float32"),
    Workload(5_000, 1_000, None),
    Workload(20_000, 1_500, 0.95),
    Workload(400, 10_000, 50),
    Workload(400, 10_000, None),
    Workload(1_000, 50_000, 20),
    Workload(10_000, 4_000, 20),
    Workload(50_000, 5_000, 20, "sparse"),
    Workload(200_000, 100, 10, "stream"),
]
OTHER = [
    Workload(150, 4, 2, "transform"),
    Workload(200_000, 100, 10, "transform"),
    Workload(60_000, 784, 50, "transform"),
    Workload(20_000, 15_000, 10, "text transform"),
    Workload(178, 13, 3, "pandas"),
    Workload(12_000, 45, 6),
    Workload(5_000_000, 3, 2),
    Workload(300_000, 60, 8, "Fortran"),
    Workload(300_000, 60, 8, "pandas"),
    Workload(6_000, 3_000, 10, "flat"),
    Workload(3_000, 12_000, 5, "float32"),
    Workload(2_500, 40, None),
    Workload(300_000, 72, 10, "float32"),
    Workload(300_000, 72, None, "float32"),
    Workload(40_000, 512, 20),
    Workload(20_000, 15_000, 10, "text"),
    Workload(20_000, 15_000, 50, "text"),
    Workload(20_000, 15_000, 100, "text"),
    Workload(5_000, 784, 50, "digits"),
    Workload(5_000, 784, 0.9, "digits"),
    Workload(30_000, 768, 20, "photos"),
]


def generate(workload: Workload) -> Any:
    """A signal of rank 200 with variances 1/i, plus noise of size 0.02, plus an offset of 3."""
    n, d, _, kind = workload
    rng = np.random.default_rng(0)
    if make := real.TABLES.get(kind.removesuffix(" transform")):
        return make(n, d)
    if kind == "sparse":
        X = sparse.random_array((n, d), density=0.01, format="csr", rng=rng)
        X.data /= np.sqrt(X.indices + 1)
        return X
    X = rng.standard_normal((n, d))
    if kind != "flat":
        rank = min(200, d)
        directions = np.linalg.qr(rng.standard_normal((d, rank))).Q
        X *= 0.02
        X += rng.standard_normal((n, rank)) @ (directions / np.sqrt(np.arange(1, rank + 1))).T
    X += 3
    if kind == "pandas":
        return pd.DataFrame(X).add_prefix("x")
    return np.asarray(
        X, "float32" if kind == "float32" else float, "F" if kind == "Fortran" else "C"
    )


def true_variances(X: Any) -> np.ndarray:
    """From the centered data in float64. These spectra are mild enough for that to be the truth."""
    n, d = X.shape
    if sparse.issparse(X):
        mean = X.mean(axis=0)
        if d > 5_000:  # Too large for LAPACK, so ARPACK at its full precision stands in.
            S = LinearOperator((d, d), lambda w: X.T @ (X @ w - mean @ w) / (n - 1), dtype=float)
            return eigsh(S, 110, return_eigenvectors=False)[::-1]
        product = (X.T @ X).toarray() - n * np.outer(mean, mean)
    else:
        Xc = np.array(X, dtype=float)
        for _ in range(2):
            Xc -= Xc.mean(axis=0)
        product = Xc.T @ Xc if n > d else Xc @ Xc.T
    return np.linalg.eigvalsh(product)[::-1][: min(n - 1, d)] / (n - 1)
