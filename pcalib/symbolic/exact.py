"""Exact numbers: reading them, and keeping them in a form in which zero is visible."""

from fractions import Fraction
from typing import Any

import numpy as np
import sympy as sp

#: With more independent square roots than this, an exact entry is too long to read or compute.
MOST_ROOTS = 3
#: Such numbers are carried with so many digits instead.
DIGITS = 60


def number(entry: Any, beside: float = 0) -> sp.Expr:
    """An entry as an exact number. ``beside`` is the size of those it was computed along with."""
    if isinstance(entry, float | np.floating | sp.Float):
        value = _meant_by(entry, beside) if np.isfinite(float(entry)) else sp.nan
    elif isinstance(entry, bool | np.bool_):
        value = sp.Integer(int(entry))
    else:
        try:
            value = sp.sympify(entry, strict=True)
        except sp.SympifyError:
            value = sp.nan
    if not (isinstance(value, sp.Expr) and value.is_number and value.is_finite):
        raise ValueError(f"Exact steps need finite numbers, but one entry is {entry!r}.")
    return value


def _meant_by(entry: Any, beside: float) -> sp.Rational:
    """A short decimal as it prints; otherwise a small fraction, if one is within rounding."""
    printed, kind = Fraction(str(entry)), np.finfo(getattr(entry, "dtype", float))
    if printed == Fraction(f"{float(entry):.{max(kind.precision - 2, 5)}g}"):
        return sp.Rational(printed)
    inherited = np.finfo(float).eps * min(beside, 1e3)  # A huge entry must not erase small ones.
    rounding = 8 * max(float(kind.eps) * abs(float(entry)), inherited)
    # Among larger denominators, some fraction would be this near by chance.
    near = printed.limit_denominator(max(1, int(0.1 / np.sqrt(max(rounding, 1e-300)))))
    return sp.Rational(near if abs(near - printed) <= rounding < 0.01 else printed)


def exact_matrix(M: Any) -> sp.Matrix:
    # A float32 array keeps its type, so that each entry prints as it was typed.
    entries = M if isinstance(M, np.ndarray) else np.array(M, dtype=object)
    if entries.ndim != 2 or entries.size == 0:
        raise ValueError("A matrix is needed: one or more rows of numbers, all of one length.")
    largest = max((abs(entry) for entry in entries.flat if isinstance(entry, float)), default=0)
    return sp.Matrix(*entries.shape, [number(entry, largest) for entry in entries.flat])


def workable(M: sp.Matrix) -> sp.Matrix:
    """The matrix with tidy entries, or with decimals if it mixes too many irrational numbers."""
    M = M.applyfunc(sp.expand)
    powers = {power for power in M.atoms(sp.Pow) if not power.exp.is_Integer}
    others = (powers - _square_roots(M)) | M.atoms(sp.Function, sp.NumberSymbol)
    too_many = len(_primes_under_roots(M)) > MOST_ROOTS or (others and min(M.shape) > 2)
    return M.evalf(DIGITS) if too_many else M.applyfunc(tidy)


def _square_roots(value: Any) -> set[sp.Pow]:
    return {root for root in value.atoms(sp.Pow) if root.base.is_Integer and root.exp == sp.S.Half}


def _primes_under_roots(value: Any) -> set[int]:
    return {prime for root in _square_roots(value) for prime in sp.primefactors(root.base)}


def rational_matrix(M: Any, square: bool = False) -> sp.Matrix:
    matrix = exact_matrix(M)
    for entry in matrix:
        if not entry.is_Rational:
            raise ValueError(f"The entries must be rational, but one is {entry}.")
    if square and not matrix.is_square:
        raise ValueError(f"A square matrix is needed, not {matrix.rows} × {matrix.cols}.")
    return matrix


def tidy(value: sp.Expr) -> sp.Expr:
    """Write a number such as 1/(1 + √2) as a + b√m."""
    if value.is_Rational or value.is_Float:
        return value
    value = sp.expand(sp.radsimp(sp.expand(value)))
    return sp.S.Zero if abs(value.n(30)) < 1e-20 and value.equals(0) else value


def reciprocal(value: sp.Expr) -> sp.Expr:
    """1/value, with the square roots cleared from the denominator one prime at a time."""
    top = sp.S.One
    for prime in sorted(_primes_under_roots(value)) if _is_sum_of_roots(value) else []:
        mirror = {root: -root for root in _square_roots(value) if root.base % prime == 0}
        conjugate = value.xreplace(mirror)
        top, value = sp.expand(top * conjugate), sp.expand(value * conjugate)
    return tidy(top / value)


def _is_sum_of_roots(value: sp.Expr) -> bool:
    return set(value.as_coefficients_dict()) <= {sp.S.One, *_square_roots(value)}


def minus(a: sp.Matrix, b: sp.Matrix) -> sp.Matrix:
    """a − b in tidy entries. Decimals that cancel down to their rounding give an exact 0."""

    def entry(i: int, j: int) -> sp.Expr:
        value = tidy(a[i, j] - b[i, j])
        return sp.S.Zero if value.has(sp.Float) and abs(value) <= 1e-40 * abs(a[i, j]) else value

    return sp.Matrix(*a.shape, entry)


def whole(vector: sp.Matrix) -> sp.Matrix:
    """The multiple of a vector that has no fractions and starts with a positive entry."""
    first = next(entry for entry in vector if entry != 0)
    scaled = (vector / first).applyfunc(tidy)
    return (scaled * sp.lcm([entry.as_content_primitive()[0].q for entry in scaled])).expand()


def length(vector: sp.Matrix) -> sp.Expr:
    return sp.sqrtdenest(sp.sqrt(tidy(vector.dot(vector))))


def unit(vector: sp.Matrix) -> sp.Matrix:
    return vector / length(vector)
