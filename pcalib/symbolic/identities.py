"""Matrices of symbols, and a check that two expressions in them are the same."""

import sys
from typing import Any

import numpy as np
import sympy as sp


def vector(name: str, d: int) -> sp.Matrix:
    """A column of d real symbols."""
    return sp.Matrix(d, 1, lambda i, _: sp.Symbol(f"{name}_{i + 1}", real=True))


def matrix(name: str, rows: int, columns: int) -> sp.Matrix:
    """A matrix of distinct real symbols."""
    comma = "," * (max(rows, columns) > 9)
    return sp.Matrix(
        rows, columns, lambda i, j: sp.Symbol(f"{name}_{i + 1}{comma}{j + 1}", real=True)
    )


def symmetric(name: str, d: int) -> sp.Matrix:
    """The general real symmetric d × d matrix.

    >>> symmetric("s", 2)
    Matrix([
    [s_11, s_12],
    [s_12, s_22]])
    """
    entries = matrix(name, d, d)
    return sp.Matrix(d, d, lambda i, j: entries[min(i, j), max(i, j)])


def orthogonal(name: str, d: int) -> sp.Matrix:
    """The general d × d rotation, as Cayley's rational function (I − K)(I + K)⁻¹ of a skew K.

    It misses only rotations with the eigenvalue −1, and those are limits of the rest.
    """
    entries = symmetric(name, d)
    K = sp.Matrix(d, d, lambda i, j: sp.sign(j - i) * entries[i, j])
    forward = sp.eye(d) + K
    return ((sp.eye(d) - K) * forward.adjugate()).expand() / sp.expand(forward.det())


def gradient(function: sp.Expr, variables: sp.Matrix) -> sp.Matrix:
    """The partial derivatives of a scalar, laid out as ``variables`` is."""
    function = _expression(function)
    return _as_matrix(variables).applyfunc(lambda variable: sp.diff(function, variable))


def verify(claim: str, left: Any, right: Any) -> None:
    """Print the claim if ``left - right`` simplifies to zero; raise AssertionError if not.

    Both sides are exact scalars or matrices of one shape. A plain 0 stands for any zero matrix.

    >>> w = vector("w", 2)
    >>> verify("the gradient of wᵀw is 2w", gradient(w.dot(w), w), 2 * w)
    ✓ the gradient of wᵀw is 2w
    """
    difference = _as_matrix(left)
    if right != 0:
        difference -= _as_matrix(right)
    for entry in difference:
        remainder = _normal_form(entry)
        if remainder != 0:
            raise AssertionError(f"Not verified: {claim}. The two sides differ by {remainder}.")
    # A console on Windows may lack the check mark, and some letters of the claim.
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    mark = "✓" if "✓".encode(encoding, "ignore") else "OK:"
    print(f"{mark} {claim}".encode(encoding, "replace").decode(encoding))


def _as_matrix(value: Any) -> sp.Matrix:
    if isinstance(value, sp.MatrixBase | sp.MatrixExpr):
        return sp.Matrix(value)
    entries = np.vectorize(_expression, otypes=[object])(np.array(value, dtype=object, ndmin=1))
    return sp.Matrix(entries.tolist())


def _expression(value: Any) -> Any:
    """Left to itself, sympy would run a string as Python."""
    if isinstance(value, sp.MatrixBase):
        return value
    try:
        return sp.sympify(value, strict=True)
    except sp.SympifyError:
        raise TypeError(f"A number or a sympy expression is needed, not {value!r}.") from None


def _normal_form(value: sp.Expr) -> Any:
    symbols = sorted(value.free_symbols, key=str)
    try:
        # Arithmetic on ratios of polynomials is exact, and far quicker than a general simplify.
        # Over one denominator, only the last division has common factors to look for.
        above, below = map(sp.ZZ.frac_field(*symbols).from_sympy, sp.fraction(sp.together(value)))
        return above / below
    except ValueError, sp.CoercionFailed:
        return sp.simplify(value)
