"""Fits that leave some rows out, since a fit flatters the rows that it has seen."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from pcalib.core.arrays import Array
from pcalib.core.decomposition import Decomposition
from pcalib.core.fitting import fit_with_moments
from pcalib.core.progress import rounds


def held_out_fits(
    values: Any, k: int, fold_of: Array, scale: bool = False
) -> Iterator[tuple[Array, Decomposition]]:
    """Each fold's rows, and a fit of all the others with up to k components, perhaps null."""
    for fold in rounds(fold_of.max() + 1, "folds"):
        others = values[fold_of != fold]
        fit, _ = fit_with_moments(others, min(k, *others.shape), scale=scale)
        yield np.flatnonzero(fold_of == fold), fit
