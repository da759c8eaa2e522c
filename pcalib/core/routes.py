"""One record for each route, and the plan: which to try, by cost (:prf:ref:`prop-route-costs`)."""

from collections.abc import Callable
from math import inf
from typing import Any, NamedTuple

import numpy as np

from pcalib.core import accuracy, shares
from pcalib.core.arrays import Array
from pcalib.core.checks import fits_in_memory, require_memory
from pcalib.core.decomposition import TIE
from pcalib.core.inputs.table import Table
from pcalib.core.krylov import block_width, krylov_route
from pcalib.core.matrix.centered import Centered
from pcalib.core.solvers import Eigenpairs, covariance_route, gram_route, svd_route

# Costs are counted in multiplications of dense matrices. Each of these takes as long as so many:
_READ = 40  # reading an entry from memory
_SPARSE_BY_DENSE, _SPARSE_BY_SPARSE = 20, 300  # a multiplication with one or two sparse factors
_EIGENPROBLEM = 2.5  # an eigenproblem, for each unit of its side cubed
_KRYLOV_STEP = 5e6  # the bookkeeping of a step

#: Up to this side a direct route is quick, and has digits to spare.
_ALWAYS_DIRECT = 400
#: Up to this side, BLAS's threads save an eigenproblem less than their idle spinning then costs.
_SHORT_SIDE = 600
#: The entries of a table that is read in several blocks, and of one that repays float32.
_LARGE, _WORTH_FLOAT32 = 2**18, 2**20
#: The products after which an iteration gives up, even with no other route left.
_MOST = 20_000


class Size(NamedTuple):
    n: int
    d: int
    #: The nonzero entries of a sparse table; None for a dense one.
    nonzeros: int | None = None

    @classmethod
    def of(cls, values: Any) -> Size:
        return cls(values.shape[0], values.shape[1], getattr(values, "nnz", None))


def _by_a_square(side: int, length: int, nonzeros: int | None) -> float:
    product = length * side**2 / 2 if nonzeros is None else _SPARSE_BY_SPARSE * nonzeros**2 / length
    return product + _EIGENPROBLEM * side**3


def _usual_products(size: Size, k: int) -> int:
    return 2 * k + 6 * block_width(k, size.nonzeros is not None)


def _by_iteration(size: Size, k: int) -> float:
    (n, d, nonzeros), products = size, _usual_products(size, k)
    width, side = block_width(k, nonzeros is not None), d if nonzeros is None else min(n, d)
    each = n * d * (2 + _READ / width) if nonzeros is None else 2 * _SPARSE_BY_DENSE * nonzeros
    orthogonalizing = side * products * (1 + _READ / width)
    return products * (each + orthogonalizing + _KRYLOV_STEP / width) + 30 * products**3


def _budget(size: Size, k: int) -> float:
    """The cost of the best direct route."""
    direct = _cheapest(size, k)
    return direct.cost(size, k) if fits_in_memory(direct.memory(size, k)) else inf


def _iterate(Xc: Centered, k: int, found: Array | None = None) -> Eigenpairs | None:
    """The Krylov route, for as long as it costs less than a direct one."""
    size = Size.of(Xc.values)
    affordable = _budget(size, k) / _by_iteration(size, k)
    if affordable < 1 or not fits_in_memory(KRYLOV.memory(size, k)):
        return None  # A share has led to a larger count than was planned for.
    return krylov_route(Xc, k, int(min(affordable * _usual_products(size, k), _MOST)), found)


class Route(NamedTuple):
    name: str
    #: From X_c and k to the leading eigenpairs.
    solve: accuracy.Solver
    #: The entries that it holds, and its time, for a table's size and k.
    memory: Callable[[Size, int], float]
    cost: Callable[[Size, int], float]
    #: What holds its answer to the contract.
    check: Callable[..., Eigenpairs | None] = accuracy.by_refinement
    #: The count to try first for a share of the variance.
    first_count: Callable[[Centered, float], int] = lambda Xc, _: min(Xc.shape)
    #: Whether to hold BLAS to one thread, so that ours have the cores to themselves.
    alone: Callable[[int, int], bool] = lambda n, d: min(n, d) <= _SHORT_SIDE and n * d > _LARGE
    #: Whether the pass that finds the mean should form X_cᵀX_c too.
    needs_scatter: bool = False
    #: How near two entries of a direction may be, and differ only by this route's error.
    tie: float = TIE
    #: The type in which blocks are multiplied.
    dtype: type = np.float64


COVARIANCE = Route(
    "covariance",
    covariance_route,
    memory=lambda size, k: 5 * size.d**2,
    cost=lambda size, k: _by_a_square(size.d, size.n, size.nonzeros),
    needs_scatter=True,
)
GRAM = Route(
    "gram",
    gram_route,
    memory=lambda size, k: 5 * size.n**2 + 2 * size.d * k,
    cost=lambda size, k: _by_a_square(size.n, size.d, size.nonzeros),
    first_count=shares.count_from_gram,
)
SVD = Route(
    "svd",
    svd_route,
    memory=lambda size, k: 4 * size.n * size.d,
    cost=lambda size, k: inf,  # It is never the cheapest, and serves as a check on the others.
    alone=lambda n, d: False,
)
KRYLOV = Route(
    "krylov",
    _iterate,
    memory=lambda size, k: (size.n + size.d) * 4 * _usual_products(size, k),
    cost=_by_iteration,
    check=accuracy.by_deflation,
    first_count=shares.count_from_sample,
    alone=lambda n, d: True,
    tie=1e-6,
)
#: The routes that always have an answer.
DIRECT = (COVARIANCE, GRAM, SVD)
ROUTES = {route.name: route for route in (*DIRECT, KRYLOV)}
SOLVERS = ("auto", *ROUTES)


def plan(solver: str, table: Table, k: int, weighted: bool) -> list[Route]:
    """Routes in the order in which to try them. Only the last is sure to succeed."""
    size = Size.of(table.values)
    direct = _cheapest(size, k)
    if solver == "krylov":
        tireless = KRYLOV._replace(solve=lambda Xc, k, *V: krylov_route(Xc, k, _MOST, *V))
        return [tireless, direct]
    if solver != "auto":
        return [ROUTES[solver]]
    routes = [direct]
    # An iteration may need more steps than usual, so it must promise a clear gain.
    if min(size.n, size.d) > _ALWAYS_DIRECT and 1.3 * KRYLOV.cost(size, k) < _budget(size, k):
        routes.insert(0, KRYLOV)
    # Products in float32 take half the time, but may need a second look at k directions.
    single = table.values.dtype == np.float32 and not (weighted or table.is_sparse)
    if single and size.n * size.d > _WORTH_FLOAT32 and 4 * (k + 4) <= min(size.n, size.d):
        routes.insert(0, _in_float32(routes[0]))
    return routes


def require_room(route: Route, values: Any, k: int, solver: str) -> None:
    size = Size.of(values)
    if fits_in_memory(entries := route.memory(size, k)):
        return
    remedy = "Ask for fewer components or a smaller share, or use fewer rows or columns."
    what = f"The {route.name} route for a {size.n:,} × {size.d:,} table"
    require_memory(entries, what, remedy if solver in ("auto", "krylov") else "Try solver='auto'.")


def _cheapest(size: Size, k: int) -> Route:
    return min(DIRECT, key=lambda route: route.cost(size, k))


def _in_float32(route: Route) -> Route:
    spare = 4 if route in DIRECT else 0  # An iteration returns some anyway.
    return route._replace(
        solve=lambda Xc, k: route.solve(Xc, k + spare),
        check=accuracy.in_float64,
        tie=1e-4,
        dtype=np.float32,
    )
