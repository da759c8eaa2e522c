"""The latent vector of each row, given the entries that were observed."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from pcalib.core import Array, require_memory


@dataclass(frozen=True)
class Gaps:
    """Where a table is observed. All complete rows share one pattern, the last."""

    observed: Array

    @cached_property
    def broken(self) -> Array:
        return np.flatnonzero(~self.observed.all(axis=1))

    @cached_property
    def patterns(self) -> Array:
        return np.vstack([self.observed[self.broken], np.ones(self.observed.shape[1])])

    @cached_property
    def pattern_of(self) -> Array:
        which = np.full(len(self.observed), len(self.broken))
        which[self.broken] = np.arange(len(self.broken))
        return which


class Latent(NamedTuple):
    #: n × k, one for each row.
    means: Array
    #: k × k, one for each pattern of gaps.
    covariances: Array
    log_likelihoods: Array


def infer(Y: Array, gaps: Gaps, W: Array, noise: float) -> Latent:
    """:prf:ref:`thm-posterior` for deviations ``Y`` that hold 0 in their gaps."""
    (d, k), patterns = W.shape, gaps.patterns
    require_memory(3 * (len(patterns) + d) * k * k, "The posterior", "Ask for fewer components.")
    precisions = (patterns @ outer_rows(W / np.sqrt(noise))).reshape(len(patterns), k, k) + np.eye(
        k
    )
    covariances, pulls = np.linalg.inv(precisions), Y @ (W / noise)
    means = pulls @ covariances[-1]
    means[gaps.broken] = np.einsum("mij,mj->mi", covariances[:-1], pulls[gaps.broken])

    residuals = Y - means @ W.T
    residuals *= gaps.observed
    volumes = patterns.sum(axis=1) * np.log(2 * np.pi * noise) + np.linalg.slogdet(precisions)[1]
    distances = np.einsum("mj,mj->m", residuals, residuals) / noise + np.sum(means**2, axis=1)
    return Latent(means, covariances, -(volumes[gaps.pattern_of] + distances) / 2)


def gap_deviations(gaps: Gaps, latent: Latent, W: Array, noise: float) -> Array:
    """The model's standard deviation for each entry, given its row; 0 where it is observed."""
    spread = latent.covariances.reshape(len(gaps.patterns), -1) @ outer_rows(W).T
    return ((1 - gaps.patterns) * np.sqrt(spread + noise))[gaps.pattern_of]


def outer_rows(M: Array) -> Array:
    """Each row's outer product with itself, flattened."""
    return (M[:, :, None] * M[:, None, :]).reshape(len(M), M.shape[1] ** 2)
