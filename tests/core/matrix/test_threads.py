"""Fits beside other threads and processes."""

import multiprocessing
import os
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from threadpoolctl import ThreadpoolController, threadpool_info, threadpool_limits

import pcalib
from pcalib.core.matrix import threads

BLOCKS = [slice(0, 1), slice(1, 2)]
TABLE = np.random.default_rng(0).normal(size=(40_000, 30))


def blas_threads(_=None):
    return {library.num_threads for library in threads._blas().lib_controllers}


def test_every_worker_holds_blas_to_one_thread():
    with threadpool_limits(2):
        assert threads.in_threads(blas_threads, BLOCKS) == [{1}, {1}]
        assert blas_threads() == {2}


def test_fits_in_several_threads_agree_and_restore_blas():
    before = threadpool_info()
    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(lambda _: pcalib.pca(TABLE, 3).directions, range(8))
    assert all(np.array_equal(first, other) for other in others)
    assert threadpool_info() == before


def test_a_fit_does_not_wait_for_another():
    expected = pcalib.pca(TABLE, 3).variances
    with ThreadPoolExecutor(1) as pool, threads.one_blas_thread():
        assert_array_equal(pool.submit(pcalib.pca, TABLE, 3).result(60).variances, expected)


def fit_in_child():
    return pcalib.pca(TABLE, 3).variances, blas_threads()


@pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows cannot fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_child_forked_during_another_threads_fit_can_fit():
    (expected, allowed), held = fit_in_child(), threads.one_blas_thread()
    with ThreadPoolExecutor(1) as other:
        other.submit(held.__enter__).result()
        try:
            with multiprocessing.get_context("fork").Pool(1) as children:
                variances, in_child = children.apply_async(fit_in_child).get(60)
        finally:
            other.submit(held.__exit__, None, None, None).result()
    assert_array_equal(variances, expected)
    assert in_child == allowed


@pytest.mark.skipif(not hasattr(os, "fork"), reason="Windows cannot fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")  # of the test runner's own threads
def test_idle_workers_end_before_a_fork_and_start_again():
    def worker():
        return threads.in_threads(lambda _: threading.current_thread(), BLOCKS)[1]

    with threadpool_limits(2):
        first = worker()
        assert first.is_alive()
        child = multiprocessing.get_context("fork").Process()
        child.start()
        child.join(60)
        assert not first.is_alive()
        assert worker() is not threading.current_thread()


def test_a_blas_that_cannot_be_asked_still_gets_threads(monkeypatch):
    monkeypatch.setattr(threads, "_blas", lambda: ThreadpoolController().select(prefix="none"))
    monkeypatch.setenv("VECLIB_MAXIMUM_THREADS", "2")
    assert len(set(threads.in_threads(lambda _: threading.get_ident(), BLOCKS))) == 2


def test_an_error_waits_for_the_workers_and_restores_blas():
    finished = []

    def work(run):
        if run == BLOCKS[:1]:
            raise KeyboardInterrupt
        finished.append((TABLE.T @ TABLE).shape)

    with threadpool_limits(2):
        with pytest.raises(KeyboardInterrupt):
            threads.in_threads(work, BLOCKS)
        assert finished == [(30, 30)]
        assert blas_threads() == {2}
