"""Vectors, matrices and the Cholesky factorisation.

A vector is a list of floats, and a matrix is a list of rows.
"""

from glassware.core.types import Matrix, Row, Vector
from glassware.linalg.factorization import (
    add_to_diagonal,
    cholesky,
    compute_inverse_diagonal,
    create_lower_solver,
    create_upper_solver,
    solve_factored,
    solve_lower,
    solve_upper,
)
from glassware.linalg.lazy_pivoting import lazy_pivoted_cholesky
from glassware.linalg.pivoting import extract_pivot_triangle, pivoted_cholesky, solve
from glassware.linalg.vectors import (
    EPSILON,
    add_matrices,
    add_scaled,
    combine,
    compute_inner_products,
    copy_contiguously,
    create_linear_map,
    cross_product,
    dot,
    fill_upper_triangle,
    flatten_rows,
    multiply_vector,
    norm,
    normalize_vector,
    project_out,
    transpose,
)

__all__ = [
    "EPSILON",
    "Matrix",
    "Row",
    "Vector",
    "add_matrices",
    "add_scaled",
    "add_to_diagonal",
    "cholesky",
    "combine",
    "compute_inner_products",
    "compute_inverse_diagonal",
    "copy_contiguously",
    "create_linear_map",
    "create_lower_solver",
    "create_upper_solver",
    "cross_product",
    "dot",
    "extract_pivot_triangle",
    "fill_upper_triangle",
    "flatten_rows",
    "lazy_pivoted_cholesky",
    "multiply_vector",
    "norm",
    "normalize_vector",
    "pivoted_cholesky",
    "project_out",
    "solve",
    "solve_factored",
    "solve_lower",
    "solve_upper",
    "transpose",
]
