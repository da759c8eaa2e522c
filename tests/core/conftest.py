import pytest
from threadpoolctl import ThreadpoolController

BLAS = ThreadpoolController()


@pytest.fixture(autouse=True)
def two_threads():
    """A parallel run holds BLAS to one thread, and the core would then start none of its own."""
    with BLAS.limit(limits=2, user_api="blas"):
        yield
