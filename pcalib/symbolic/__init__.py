"""Exact linear algebra for small matrices, one displayed step at a time.

Matrices may be nested lists, arrays or sympy matrices. A float is read as the decimal that it
prints as, so 0.1 is exactly 1/10, or as a small fraction such as 1/3 if it is within rounding of
one. Row reduction and Gram–Schmidt stay exact with the square roots of up to three primes, and for
two rows with other irrational numbers too. Beyond that they go on in decimals, and say so.
"""

from pcalib.symbolic.decompositions import ExactPCA, ExactSVD, diagonalize, pca, svd
from pcalib.symbolic.eigen import (
    NoClosedFormError,
    characteristic_polynomial,
    eigenspace,
    eigenvalues,
)
from pcalib.symbolic.elimination import gram_schmidt, row_reduce
from pcalib.symbolic.identities import gradient, matrix, orthogonal, symmetric, vector, verify
from pcalib.symbolic.steps import Derivation

__all__ = [
    "Derivation",
    "ExactPCA",
    "ExactSVD",
    "NoClosedFormError",
    "characteristic_polynomial",
    "diagonalize",
    "eigenspace",
    "eigenvalues",
    "gradient",
    "gram_schmidt",
    "matrix",
    "orthogonal",
    "pca",
    "row_reduce",
    "svd",
    "symmetric",
    "vector",
    "verify",
]
