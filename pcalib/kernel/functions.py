"""The kernels, each between any rows and the fitted ones."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from pcalib.core import (
    OVERFLOW,
    Array,
    Features,
    Result,
    Table,
    require_count,
    require_memory,
    require_samples,
)


@dataclass(frozen=True, eq=False, repr=False)
class Kernel(Result):
    name: str
    #: What is subtracted from every row first.
    origin: Array
    feature_names: tuple[Hashable, ...] | None = None
    #: The fitted rows, times √gamma for ``"rbf"`` and times gamma for ``"polynomial"``.
    points: Any = None
    gamma: Any = None
    degree: int = 1
    coef0: float = 0

    @classmethod
    def of(cls, table: Table, name: str, gamma: Any, degree: int, coef0: Any) -> Kernel:
        n, d = table.values.shape
        if name == "precomputed":
            if n != d:
                raise ValueError(f"A precomputed kernel matrix must be square, not {n} × {d}.")
            return cls(name, np.zeros(d), table.labels)
        require_samples(table)
        require_memory(2 * n * d, "A dense copy of X", "Reduce its columns with pcalib.pca first.")
        # Distances ignore a shift, and small coordinates keep their digits.
        is_rbf = name == "rbf"
        origin = table.base + table.values.mean(axis=0, dtype=float) if is_rbf else np.zeros(d)
        kernel = cls(name, origin, table.labels)
        points = kernel.features.standardize(table)
        if gamma is None:
            size = np.vdot(points, points) / n - (np.sum(points.mean(0) ** 2) if is_rbf else 0)
            if not np.isfinite(size):
                raise ValueError(OVERFLOW)
            gamma = 1 / size if size > 1e-300 else 1
        if not (isinstance(gamma, Real) and 0 < float(gamma) < np.inf):
            raise ValueError(f"gamma must be a positive number, not {gamma!r}.")
        gamma = float(gamma)
        if is_rbf:
            return replace(kernel, points=points * np.sqrt(gamma), gamma=gamma)
        require_count("degree", degree, 1)
        if not (isinstance(coef0, Real) and 0 <= float(coef0) < np.inf):
            raise ValueError(f"coef0 must be at least 0 for a valid kernel, not {coef0!r}.")
        return replace(
            kernel, points=points * gamma, gamma=gamma, degree=degree, coef0=float(coef0)
        )

    @cached_property
    def features(self) -> Features:
        d = len(self.origin)
        return Features(self.feature_names, self.origin, np.zeros(d), np.ones(d))

    def values(self, table: Table, rows: slice) -> Array:
        """The kernel of some rows with each fitted one, as a new array."""
        Y = self.features.standardize(table.take(rows))
        if self.name == "precomputed":
            return Y
        return self._rbf(Y * np.sqrt(self.gamma)) if self.name == "rbf" else self._polynomial(Y)

    def _polynomial(self, Y: Array) -> Array:
        base = Y @ self.points.T + self.coef0
        power = base.copy()
        for _ in range(self.degree - 1):  # far quicker than NumPy's general power
            power *= base
        return power

    def _rbf(self, Y: Array) -> Array:
        reach = self._norms.max()
        if reach > 1e4:
            # Expanding the square would cancel the digits of near neighbors.
            exponents = -cdist(Y, self.points, "sqeuclidean")
        else:
            exponents = (2 * Y) @ self.points.T
            exponents -= self._norms
            exponents -= np.einsum("ij,ij->i", Y, Y)[:, None]
        # Centering removes a constant, and values near 1 keep their digits only without it.
        return (np.expm1 if reach < 0.01 else np.exp)(exponents, out=exponents)

    @cached_property
    def _norms(self) -> Array:
        return np.einsum("ij,ij->i", self.points, self.points)
