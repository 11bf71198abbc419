"""Eigenpairs of symmetric matrices: Jacobi's method, subspace iteration and Lanczos."""

from glassware.eigen.rotations import jacobi
from glassware.eigen.subspace import (
    find_leading_eigenpairs,
    find_operator_eigenpairs,
    normalize_sign,
)

__all__ = ["find_leading_eigenpairs", "find_operator_eigenpairs", "jacobi", "normalize_sign"]
