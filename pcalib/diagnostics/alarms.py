"""The rows' T² and Q, set against their limits."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from pcalib.core import Array, Result, require_count

_COLUMNS = pd.Index(["T2", "Q", "T2 alarm", "Q alarm"])


@dataclass(frozen=True, eq=False)
class Monitor(Result):
    """How unusual each row is, within the fitted subspace and away from it."""

    #: A table with the columns ``T2``, ``Q``, ``T2 alarm`` and ``Q alarm``.
    statistics: pd.DataFrame
    #: The T² that an ordinary row passes with probability about ``alpha``.
    t2_limit: float
    #: The same for Q.
    q_limit: float
    #: Each feature's part of each row's T². The parts are squares, and add up to T².
    t2_contributions: pd.DataFrame
    #: Each feature's part of each row's Q, which is its squared residual.
    q_contributions: pd.DataFrame
    #: The rate of false alarms at which each limit aims.
    alpha: float = 0.01

    @classmethod
    def of(cls, t2_parts: Array, q_parts: Array, limits: Any, rows: Any, labels: Any) -> Monitor:
        t2, q = t2_parts.sum(axis=1), q_parts.sum(axis=1)
        columns = t2, q, t2 > limits.t2_limit, q > limits.q_limit
        statistics = pd.DataFrame(dict(enumerate(columns)), rows, copy=False)
        statistics.columns = _COLUMNS
        t2_table, q_table = (
            pd.DataFrame(each, statistics.index, labels, copy=False) for each in (t2_parts, q_parts)
        )
        return cls(statistics, limits.t2_limit, limits.q_limit, t2_table, q_table, limits.alpha)

    @property
    def is_alarm(self) -> Array:
        """For each row, whether it passes either limit."""
        return (self.statistics["T2 alarm"] | self.statistics["Q alarm"]).to_numpy()

    @property
    def excess(self) -> Array:
        """For each row, the larger of T² and Q, each as a multiple of its limit."""
        return np.max(self.statistics[["T2", "Q"]].to_numpy() / [self.t2_limit, self.q_limit], 1)

    @property
    def worst_first(self) -> Array:
        """The positions of the rows that pass either limit, in descending order of excess."""
        return np.argsort(-self.excess, kind="stable")[: self.is_alarm.sum()]

    @property
    def alarms(self) -> pd.DataFrame:
        """The rows of ``statistics`` that pass either limit, the worst first."""
        return self.statistics.iloc[self.worst_first]

    def worst(self, count: int = 10) -> pd.DataFrame:
        """The most unusual rows, with their excess and the feature that adds most to it."""
        require_count("count", count, 1)
        order = np.argsort(-self.excess, kind="stable")[:count]
        t2_parts, q_parts = self.t2_contributions.iloc[order], self.q_contributions.iloc[order]
        parts = t2_parts.to_numpy() / self.t2_limit + q_parts.to_numpy() / self.q_limit
        causes = q_parts.columns.to_flat_index()[parts.argmax(axis=1)]
        return self.statistics.iloc[order].assign(excess=self.excess[order], cause=causes)
