"""Fresh exercises that can be worked by hand, and a sheet of them."""

from collections.abc import Callable, Iterable
from functools import cache
from itertools import product
from typing import Any

import numpy as np
import sympy as sp

from pcalib.core import Array, require_choice, require_count, require_flags
from pcalib.symbolic.decompositions import ExactPCA, ExactSVD, pca, svd
from pcalib.symbolic.eigen import Eigensystem, eigenproblem, equals, matrix_line
from pcalib.symbolic.exact import in_decimals, real_matrix
from pcalib.symbolic.steps import Derivation, Step, heading, plain, remark, step, tex, tex_tuple

#: Each kind's question, the name of its matrix, and its solver.
_KINDS: dict[str, tuple[str, str, Callable[[Any], Derivation[Any]]]] = {
    "eigen": (
        "Find the eigenvalues and eigenvectors. Diagonalize the matrix if you can, with "
        "orthonormal eigenvectors if it is symmetric.",
        "A",
        eigenproblem,
    ),
    "pca": (
        "Each row is a sample. Find the covariance matrix with the divisor $n - 1$, the principal "
        "directions, the scores, and each component's share of the variance.",
        "X",
        pca,
    ),
    "svd": (r"Find a singular value decomposition $A = U \Sigma V^\top$.", "A", svd),
}
#: How LaTeX spells the characters that it would otherwise take for commands.
_ESCAPES = str.maketrans(
    {sign: "\\" + sign for sign in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\~{}", "<": "$<$", ">": "$>$", "|": "$|$"}
)


def problem(kind: str, d: int, *, tie: bool = False, rng: Any = None) -> sp.Matrix:
    """A matrix of one-digit whole numbers with d columns, from 2 to 4, and a tidy solution.

    For ``"eigen"`` it is symmetric, for ``"pca"`` a table with whole means, and for ``"svd"``
    square or one row longer. The eigenvalues of A, S or AᵀA are different whole numbers, and they
    have eigenvectors with entries from −2 to 2. With ``tie=True``, an ``"eigen"`` problem with 3 or
    4 columns has one double eigenvalue, and so calls for Gram–Schmidt. ``rng`` is a seed or a NumPy
    generator. There are only so many small problems, so two seeds can give the same one.

    >>> all(value.is_integer for value in pca(problem("pca", 3, rng=7)).result.variances)
    True
    """
    require_choice("kind", kind, tuple(_KINDS))
    require_count("d", d, 2, 4)
    require_flags(tie=tie)
    if tie and (kind != "eigen" or d == 2):
        raise ValueError('tie=True needs the kind "eigen", with 3 or 4 columns.')
    try:
        rng = np.random.default_rng(rng)
    except (TypeError, ValueError) as error:
        message = f"rng must be a whole number from 0 up, or a NumPy generator, not {rng!r}."
        raise type(error)(message) from None
    while True:  # We choose the answer first, and try again until the question is small.
        P = _directions(d, rng)
        # New directions at every try would favor the simplest, which succeed most often.
        for _ in range(200 if d == 2 else 1):
            M = _symmetric(P, tie, rng) if kind == "eigen" else _table(P, kind == "pca", rng)
            if M is not None and np.abs(M).max() <= 9:
                return sp.Matrix(M.astype(int))


def sheet(
    problems: Iterable[tuple[str, Any]],
    *,
    title: str = "",
    solutions: bool = False,
    key: bool = False,
) -> str:
    """A whole LaTeX document. Each problem is a kind, as for :func:`problem`, and any matrix.

    The ``title`` is plain text. Under each question, ``solutions=True`` adds every step, and
    ``key=True`` the answers alone.
    """
    require_flags(solutions=solutions, key=key)
    if not isinstance(title, str):
        raise TypeError(f"title must be text, not {title!r}.")
    parts = [
        r"\documentclass{article}",
        r"\addtolength{\textwidth}{3cm}\addtolength{\hoffset}{-1.5cm}",
        r"\begin{document}",
    ]
    if title:
        parts.append(rf"\begin{{center}}\LARGE {title.translate(_ESCAPES)}\end{{center}}")
    for number, pair in enumerate(problems, start=1):
        if not (isinstance(pair, tuple | list) and len(pair) == 2):
            raise TypeError('problems must be a list of pairs, such as [("eigen", A), ("pca", X)].')
        kind, M = pair
        require_choice("kind", kind, tuple(_KINDS))
        question, name, solver = _KINDS[kind]
        parts += [rf"\section*{{Problem {number}}}", question]
        if solutions:
            parts.append(solver(M).latex())
        else:
            given = in_decimals(*real_matrix(M, square=kind == "eigen"))
            parts.append(plain(rf"\[ {name} = {tex(given, whole=True)} \]"))
        if key:
            result = solver(M).result
            parts.append(Derivation(result, (heading("Answer"), *_answers(result))).latex())
    return "\n".join([*parts, r"\end{document}", ""])


def _answers(result: Eigensystem | ExactPCA | ExactSVD) -> list[Step]:
    if isinstance(result, ExactSVD):
        return [
            step("", line) for line in map(matrix_line, ("U", r"\Sigma", "V"), result, strict=True)
        ]
    values = result.variances if isinstance(result, ExactPCA) else result.values
    roots = [step("", rf"\lambda_{{{i}}} {equals(value)}") for i, value in enumerate(values, 1)]
    if isinstance(result, ExactPCA):
        shares = [] if result.covariance.is_zero_matrix else result.explained_ratio
        return [
            step("covariances", matrix_line("S", result.covariance)),
            *roots,
            step("directions", matrix_line("V", result.directions)),
            step("scores", matrix_line("Z", result.scores)),
            step("shares", r",\ ".join(rf"{100 * float(share):.1f}\%" for share in shares)),
        ]
    if result.vectors is not None:
        columns = (result.vectors[:, i] for i in range(len(values)))
        lines = (matrix_line(f"v_{{{i}}}", v, tex_tuple) for i, v in enumerate(columns, 1))
        return [*roots, *(step("", line) for line in lines)]
    vectors = [
        Step(rf"\lambda = {tex(value)}", f"v = {tex_tuple(v)}")
        for value, basis in result.spaces.items()
        for v in basis
    ]
    return [*roots, *vectors, *remark("The matrix cannot be diagonalized.")]


def _directions(d: int, rng: np.random.Generator) -> Array:
    """Orthogonal rows. In the plane there are only three oblique pairs, and each is as likely."""
    if d > 2:
        return _orthogonal_rows(d, d, rng)
    a, b = rng.choice([(1, 1), (1, 2), (2, 1)])
    return np.array([(a, b), (-b, a)])


def _symmetric(P: Array, tie: bool, rng: np.random.Generator) -> Array | None:
    """Σ λᵢ vᵢvᵢᵀ, for the first of many lists of eigenvalues that makes it whole."""
    d, values = len(P), rng.integers(-6, 13, size=(300, len(P)))
    candidates = np.einsum("mi,ij,ik->mjk", values / np.sum(P**2, axis=1), P, P)
    for A, spectrum in zip(candidates, values, strict=True):
        is_whole = np.abs(A - A.round()).max() < 1e-9
        if is_whole and len(set(spectrum)) == d - tie and _is_coupled(A.round()):
            return A.round()
    return None


def _table(P: Array, centered: bool, rng: np.random.Generator) -> Array | None:
    """Orthogonal columns of scores, times the directions."""
    d = len(P)
    n = d + int(rng.integers(2)) + 2 * centered
    scores = _orthogonal_rows(d, n, rng, centered) * rng.choice([1, 1, 2], size=(d, 1))
    M = scores.T @ P
    M //= np.gcd.reduce(M.ravel())
    values = np.sum((M @ P.T) ** 2, axis=0) / np.sum(P**2, axis=1) / (n - 1 if centered else 1)
    if np.any(values % 1) or len(set(values)) < d or values.max() > 99 or not _is_coupled(M.T @ M):
        return None
    return M - centered * (M.min(axis=0) - rng.integers(2, size=d))


def _is_coupled(A: Array) -> bool:
    """Whether the problem does not fall apart into smaller ones."""
    return bool(np.linalg.matrix_power(np.abs(A) + np.eye(len(A)), len(A)).all())


def _orthogonal_rows(k: int, d: int, rng: np.random.Generator, centered: bool = False) -> Array:
    while True:
        rows: list[Array] = []
        pool = _small_vectors(d)
        pool = pool[pool.sum(axis=1) == 0] if centered else pool
        while len(pool) and len(rows) < k:
            odds = np.sum(pool**2, axis=1) ** -2.0  # Short vectors make small entries.
            rows.append(rng.choice(pool, p=odds / odds.sum()))
            pool = pool[pool @ rows[-1] == 0]
        if len(rows) == k:
            return np.array(rows)


@cache
def _small_vectors(d: int) -> Array:
    vectors = np.array(list(product(range(-2, 3), repeat=d)))
    return vectors[np.gcd.reduce(vectors, axis=1) == 1]
