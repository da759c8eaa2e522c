"""Threads over blocks of the data."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import copy_context
from functools import cache
from itertools import pairwise
from threading import Lock, get_ident
from typing import Any, NamedTuple

from threadpoolctl import ThreadpoolController

_MOST_THREADS = 16


class _Loan(NamedTuple):
    """The threads that a fit has taken from BLAS, and the way to give them back."""

    threads: int
    limiter: Any


#: The open loans, by the thread that took each.
_loans: dict[int, _Loan] = {}
#: Held only while a loan begins or ends, so that no fit waits for another.
_LOAN_LOCK = Lock()


@cache
def _blas() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


@cache
def _workers() -> ThreadPoolExecutor:
    """They start when first needed, and stay, since starting one takes as long as a small fit."""
    return ThreadPoolExecutor(_MOST_THREADS, "pcalib")


def _allowed_threads() -> int:
    asked = min((library.num_threads for library in _blas().lib_controllers), default=0)
    # Apple's Accelerate cannot be asked, and is limited through the environment.
    return asked or int(os.environ.get("VECLIB_MAXIMUM_THREADS") or os.cpu_count() or 1)


def _before_fork() -> None:
    """End idle workers, since Python warns of a fork beside other threads."""
    _LOAN_LOCK.acquire()
    if not _loans:
        _workers().shutdown()
        _workers.cache_clear()


def _start_child() -> None:
    """A forked process has no workers, and no borrowers to end the loans."""
    _workers.cache_clear()
    while _loans:
        _loans.popitem()[1].limiter.restore_original_limits()
    _LOAN_LOCK.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before_fork, after_in_parent=_LOAN_LOCK.release, after_in_child=_start_child
    )


@contextmanager
def one_blas_thread() -> Iterator[int]:
    """Hold BLAS to one thread, and yield the number that it was allowed before.

    OpenBLAS has one limit for the whole process, so another fit may be holding it already.
    """
    with _LOAN_LOCK:
        borrows = get_ident() not in _loans and (allowed := _allowed_threads()) > 1
        if borrows:
            _loans[get_ident()] = _Loan(allowed, _blas().limit(limits=1))
        threads = min((loan.threads for loan in _loans.values()), default=1)
    try:
        yield threads
    finally:
        if borrows:
            with _LOAN_LOCK:
                _loans.pop(get_ident()).limiter.restore_original_limits()


def in_threads[Part, Outcome](
    work: Callable[[Sequence[Part]], Outcome], parts: Sequence[Part]
) -> list[Outcome]:
    """Give each thread a run of the parts, using as many threads as BLAS was allowed.

    BLAS's own threads would leave the centering serial, and divide a thin product badly.
    """
    if len(parts) < 2:
        return [work(parts)]
    with one_blas_thread() as allowed:
        count = min(allowed, len(parts), _MOST_THREADS)
        cuts = [len(parts) * i // count for i in range(count + 1)]
        runs = [parts[start:stop] for start, stop in pairwise(cuts)]
        if count == 1 or get_ident() not in _loans:
            return [work(run) for run in runs]  # the same runs, so that sums round alike
        # The copied context carries the caller's np.errstate.
        others = [_workers().submit(copy_context().run, _alone, work, run) for run in runs[1:]]
        try:
            return [work(runs[0]), *(future.result() for future in others)]
        finally:
            wait(others)  # Even after an error, no worker may outlast the loan.


def _alone[Part, Outcome](work: Callable[[Part], Outcome], part: Part) -> Outcome:
    for library in _blas().lib_controllers:
        library.set_num_threads(1)  # MKL's limit belongs to each thread.
    return work(part)


def map_in_threads[Part, Outcome](
    work: Callable[[Part], Outcome], parts: Sequence[Part]
) -> list[Outcome]:
    """``work`` on each of the parts, in order."""
    return [each for run in in_threads(lambda run: list(map(work, run)), parts) for each in run]
