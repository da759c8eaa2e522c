import os

import pytest


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_setupnodes():
    """Parallel workers and their notebooks fill the cores, and BLAS's threads would fight them."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
