"""Integers too long for float64, such as timestamps in nanoseconds."""

import numpy as np

from pcalib.core.arrays import Array


def long_bases(values: Array, near: Array | None) -> Array:
    """What to subtract from each column before converting it; 0 where that would gain nothing.

    That is ``near`` if given, and otherwise a typical entry. An entry far from it needs no help,
    since its rounding is small beside its distance.
    """
    if near is None or len(near) != values.shape[1]:
        sample = np.sort(values[:: 1 + len(values) // 32].astype(float), axis=0)
        near = sample[len(sample) // 2]
    return np.where(np.abs(near) >= 2**52, near, 0.0)


def halves(values: Array) -> tuple[Array, Array]:
    """Two floats that add up to each integer exactly. Take a base from the first, and then add."""
    return (values >> 32 << 32).astype(float), (values & 0xFFFFFFFF).astype(float)
