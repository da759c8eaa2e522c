"""A table cut into blocks that fit the cache, for threads to work on."""

from collections.abc import Callable, Sequence

import numpy as np

from pcalib.core.arrays import Array
from pcalib.core.matrix.threads import in_threads, map_in_threads

#: The entries of a block that stays in the cache, and of the largest that we ever make.
_CACHED, _LARGEST = 3 * 2**16, 2**24
#: Above this side, a square sum for each thread takes more memory than it is worth.
_LONGEST_SIDE = 2048


def spans(length: int, width: int, least: int = 64) -> list[slice]:
    """Cut ``length`` lines of ``width`` entries into equal blocks.

    A product with a large result needs at ``least`` so many lines to pay for writing it.
    """
    count = -(-length // max(_CACHED // width, min(least, _LARGEST // width), 1))
    step = -(-length // (count + count % 2 * (count > 2)))  # an even count splits evenly
    return [slice(start, start + step) for start in range(0, length, step)]


def add_up(
    terms: Callable[[slice], Sequence[Array]], blocks: Sequence[slice], side: int = 0
) -> list[Array]:
    """The float64 sums of each block's ``terms``, which are at most ``side`` by ``side``."""

    def add(run: Sequence[slice]) -> list[Array]:
        totals = [term.astype(float, copy=False) for term in terms(run[0])]
        for block in run[1:]:
            for total, term in zip(totals, terms(block), strict=True):
                total += term
        return totals

    if len(blocks) == 1 or side > _LONGEST_SIDE:
        return add(blocks)
    return [sum(parts[1:], parts[0]) for parts in zip(*in_threads(add, blocks), strict=True)]


def stack(make: Callable[[slice], Array], blocks: Sequence[slice], n: int, width: int) -> Array:
    """The n × width array whose rows ``make`` gives, a block at a time."""
    result = np.empty((n, width))
    map_in_threads(lambda rows: np.copyto(result[rows], make(rows)), blocks)
    return result
