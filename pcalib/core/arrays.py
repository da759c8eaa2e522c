"""The array type and the limits of the machine."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import psutil
from numpy.typing import NDArray

Array = NDArray[Any]

EPSILON = float(np.finfo(np.float64).eps)
OVERFLOW = "The variances overflow float64. Divide X by a large constant first."
UNDERFLOW = "The variances underflow float64. Multiply X, or its tiny columns, by a constant first."
_CGROUP = Path("/sys/fs/cgroup")


def two_part_mean(base: Array, origin: Array, offset: Array) -> tuple[Array, Array]:
    """The sum of three terms of descending size, and the digits of it that one float loses."""
    mean = base + (origin + offset)
    return mean, ((base - mean) + origin) + offset


@cache
def _total_memory() -> int:
    """The machine's memory, or a Linux container's lower limit."""
    files = [_CGROUP / "memory.max", _CGROUP / "memory" / "memory.limit_in_bytes"]
    limits = [file.read_text().strip() for file in files if file.exists()]
    return min([psutil.virtual_memory().total, *(int(text) for text in limits if text.isdigit())])


def fits_in_memory(entries: float) -> bool:
    """Whether the machine can hold so many float64 entries."""
    return 8 * entries < 2**28 or 8 * entries <= _total_memory()


def require_memory(entries: float, what: str, remedy: str) -> None:
    """Refuse at once a request that the machine cannot hold."""
    if not fits_in_memory(entries):
        needed, total = 8 * entries, _total_memory()
        raise ValueError(
            f"{what} needs about {needed / 2**30:,.0f} GiB of memory, and this machine has "
            f"{total / 2**30:,.0f} GiB. {remedy}"
        )
