"""The fitted model, and what it says about rows."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from pcalib.core import (
    Array,
    Decomposition,
    Features,
    Result,
    Table,
    component_names,
    lazy_on_dask,
    require_count,
    require_memory,
)
from pcalib.probabilistic.inference import Gaps, Latent, gap_deviations, infer

MOST_INFLATION = 4


class Posterior(NamedTuple):
    """The Gaussian distribution of each row's latent vector."""

    #: n × k, in the kind of container that the rows came in.
    means: Any
    #: n × k × k.
    covariances: Array


class Imputation(NamedTuple):
    """Two tables of the shape and kind of the one given."""

    #: The observed entries, and the expected value of each gap.
    values: Any
    #: 0 where observed. Of gaps like those of the fitted table, about 95% lie within 1.96 of these.
    standard_deviations: Any


@dataclass(frozen=True, eq=False, repr=False)
class Model(Result):
    """The model x = mean + scale · (W z + noise) of :prf:ref:`def-ppca`."""

    #: The d × k matrix W, with orthogonal columns, longest first.
    loadings: Array
    #: The variance σ² of the noise in each feature.
    noise_variance: float
    #: The mean of the model.
    mean: Array
    #: What each column was divided by; ones when not scaling.
    scale: Array
    #: The column labels of a frame; None for an array.
    feature_names: tuple[Hashable, ...] | None = None
    #: False if EM ran out of iterations.
    converged: bool = True
    #: The log-likelihood of the table at each iteration of EM; empty for the closed form.
    history: Array = field(default_factory=lambda: np.empty(0))
    #: The digits of the mean that do not fit in ``mean``.
    mean_remainder: Array | None = None
    #: For each feature, the ratio of a filling's error to what the model itself would expect
    #: (:prf:ref:`alg-filling-errors`).
    widening: Array | float = 1.0
    #: The number of fitted rows that were not empty.
    n_samples: float = np.nan
    #: Each feature's variance after any scaling, with what the gaps are expected to add.
    feature_variances: Array | None = None
    #: For each feature, the ratio of that variance to the one of its observed entries alone.
    inflation: Array | float = 1.0

    @property
    def features(self) -> Features:
        remainder = 0 * self.mean if self.mean_remainder is None else self.mean_remainder
        return Features(self.feature_names, self.mean, remainder, self.scale)

    @property
    def fit(self) -> Decomposition:
        """The principal components of the model, with the divisor n.

        They are refused if most of a feature's variance comes from the model's own fillings.
        """
        if (worst := np.max(self.inflation)) > MOST_INFLATION:
            raise ValueError(
                f"The model fills the gaps of {self.features.labels[np.argmax(self.inflation)]!r} "
                f"with values far from those observed, and gives it {worst:.0f} times their "
                "variance. Leave it out, take logarithms of skewed features, or drop the "
                "incomplete rows."
            )
        W, (Q, R) = self.loadings, np.linalg.qr(self.loadings)
        own = np.sum(W**2, axis=1) + self.noise_variance
        return Decomposition(
            directions=Q * np.copysign(1, R.diagonal()),
            variances=np.sum(W**2, axis=0) + self.noise_variance,
            feature_variances=own if self.feature_variances is None else self.feature_variances,
            mean=self.mean,
            mean_remainder=self.features.remainder,
            scale=self.scale,
            n_samples=self.n_samples,
            ddof=0,
            centered=True,
            scaled=bool(np.any(self.scale != 1)),
            feature_names=self.feature_names,
            solver="em" if self.history.size else "closed form",
        )

    @property
    def component_names(self) -> list[str]:
        """PC1, PC2, and so on."""
        return component_names(self.loadings.shape[1])

    @lazy_on_dask
    def log_likelihood(self, X: Any) -> Array:
        """The log density of each row's observed entries. No d × d matrix is formed."""
        _, gaps, latent = self._infer(X)
        return latent.log_likelihoods - (gaps.patterns @ np.log(self.scale))[gaps.pattern_of]

    @lazy_on_dask
    def transform(self, X: Any) -> Any:
        """The posterior mean of each row's latent vector."""
        table, _, latent = self._infer(X)
        return table.like(latent.means, self.component_names)

    def posterior(self, X: Any) -> Posterior:
        """Each row's posterior (:prf:ref:`thm-posterior`). An empty row gets the prior."""
        table, gaps, latent = self._infer(X)
        means = table.like(latent.means, self.component_names)
        require_memory(
            latent.means.size * self.loadings.shape[1], "The posterior", "Use transform."
        )
        return Posterior(means, latent.covariances[gaps.pattern_of])

    def impute(self, X: Any) -> Imputation:
        """Fill the gaps of any rows, fitted or new, and say how uncertain each filling is."""
        table, gaps, latent = self._infer(X)
        expected = self.features.points(latent.means, self.loadings)
        deviations = gap_deviations(gaps, latent, self.loadings, self.noise_variance)
        deviations *= self.scale * self.widening
        values = np.where(gaps.observed, table.dense(), expected)
        return Imputation(*(table.like(each, table.labels) for each in (values, deviations)))

    def complete(self, X: Any, rng: Any = None) -> Any:
        """The rows, with their gaps drawn at random, given the entries that were observed.

        Unlike expected values, draws keep the model's variances and correlations.
        """
        rng, (table, gaps, latent) = np.random.default_rng(rng), self._infer(X)
        roots = np.linalg.cholesky(latent.covariances)[gaps.pattern_of]
        Z = latent.means + np.einsum("mij,mj->mi", roots, rng.normal(size=latent.means.shape))
        noise = rng.normal(
            scale=self.scale * np.sqrt(self.noise_variance), size=gaps.observed.shape
        )
        drawn = self.features.points(Z, self.loadings) + noise
        return table.like(np.where(gaps.observed, table.dense(), drawn), table.labels)

    def filled(self, Y: Array) -> Array:
        # Rows that are centered and scaled already, with each NaN at its expected value.
        gaps = Gaps(~np.isnan(Y))
        latent = infer(np.where(gaps.observed, Y, 0), gaps, self.loadings, self.noise_variance)
        return np.where(gaps.observed, Y, latent.means @ self.loadings.T)

    def sample(self, n: int, rng: Any = None) -> Array:
        """Draw ``n`` new rows. ``rng`` is a seed or a NumPy generator."""
        require_count("n", n, 1)
        rng, (d, k) = np.random.default_rng(rng), self.loadings.shape
        noise = rng.normal(scale=np.sqrt(self.noise_variance), size=(n, d))
        return self.mean + self.scale * (rng.normal(size=(n, k)) @ self.loadings.T + noise)

    def covariance(self) -> Array:
        """The model's d × d covariance matrix, in the original units."""
        d = len(self.mean)
        require_memory(2 * d * d, f"A {d:,} × {d:,} matrix", "Use loadings and noise_variance.")
        W = self.loadings * self.scale[:, None]
        return W @ W.T + np.diag(self.noise_variance * self.scale**2)

    def precision(self) -> Array:
        """The inverse of :meth:`covariance`, from the orthogonal loadings and with no solving."""
        d, W = len(self.mean), self.loadings
        require_memory(3 * d * d, f"A {d:,} × {d:,} matrix", "Use log_likelihood.")
        squares = np.sum(W**2, axis=0)
        V = W[:, squares > 0] / np.sqrt(squares[squares > 0])
        across = -V @ V.T
        # A projector equals its square, and the square does not cancel on the diagonal.
        across.flat[:: d + 1] += 1
        across.flat[:: d + 1] = np.einsum("ij,ij->i", across, across)
        along = V / (squares[squares > 0] + self.noise_variance) @ V.T
        return (along + across / self.noise_variance) / np.outer(self.scale, self.scale)

    def __repr__(self) -> str:
        d, k = self.loadings.shape
        state = "" if self.converged else "; NOT converged"
        noise = f"noise variance {self.noise_variance:.4g}"
        return f"Probabilistic PCA of {d} features, k = {k}, {noise}{state}"

    def _infer(self, X: Any) -> tuple[Table, Gaps, Latent]:
        table = self.features.read(X, gaps=True)
        Y = self.features.standardize(table)
        gaps = Gaps(~np.isnan(Y))
        Y[~gaps.observed] = 0
        return table, gaps, infer(Y, gaps, self.loadings, self.noise_variance)
