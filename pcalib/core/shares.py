"""How many components a share of the variance takes, found without solving for all of them."""

import numpy as np

from pcalib.core.arrays import Array
from pcalib.core.matrix.centered import Centered

_SAMPLED_ROWS = 200


def count_reaching(share: float, variances: Array, total: float) -> int:
    """The fewest components that reach the share, or one more than were given."""
    # The allowance lets a share of exactly 3/4, computed as 0.7499999999999999, reach 0.75.
    is_short = (np.cumsum(variances) < (share - 1e-12) * total) | (share == 1)
    rank = np.count_nonzero(variances) if variances[-1] == 0 else np.inf
    return int(max(min(is_short.sum() + 1, rank), 1))


def count_from_gram(Xc: Centered, share: float) -> int:
    """The eigenvalues alone cost little beside the directions."""
    return count_reaching(share, np.linalg.eigvalsh(Xc.gram)[::-1], float(Xc.gram.trace()))


def count_from_sample(Xc: Centered, share: float) -> int:
    """A guess from a few rows. Few rows span few directions, so a large count needs raising."""
    G = Xc.gram_of(slice(None, None, 1 + Xc.shape[0] // _SAMPLED_ROWS))
    k = count_reaching(share, np.linalg.eigvalsh(G)[::-1], float(G.trace()))
    return int(k * (1.3 + 2 * k / _SAMPLED_ROWS))


def larger_count(share: float, variances: Array, total: float) -> int:
    """A next count to try, supposing that variances go on falling as a power of their number."""
    k, missing = len(variances), share * total - variances.sum()
    power = np.log2(variances[k // 2] / variances[-1])
    later = variances[-1] * (np.arange(k + 1, 8 * k) / k) ** -power
    return int(1.1 * (k + np.searchsorted(np.cumsum(later), missing))) + 2
