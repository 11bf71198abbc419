"""The pivoted Cholesky factorisation, for matrices of low rank, and a solver that allows them."""

from collections.abc import Callable, Sequence
from math import sqrt, sumprod

from glassware.core.errors import NotPositiveDefiniteError
from glassware.core.progress import track_progress
from glassware.core.types import Matrix, Row, Vector
from glassware.linalg.factorization import cholesky, solve_factored
from glassware.linalg.vectors import (
    EPSILON,
    compute_inner_products,
    multiply_vector,
    transpose,
)


def estimate_rounding_error(diagonal: Row) -> float:
    """Return the size below which a residual of a matrix with this diagonal counts as zero."""
    return len(diagonal) * EPSILON * max(map(abs, diagonal))


def require_semidefinite(diagonal: Row, residuals: Row) -> None:
    """Raise NotPositiveDefiniteError if a residual is more negative than rounding explains."""
    if min(residuals) < -1e-6 * max(map(abs, diagonal)):
        raise NotPositiveDefiniteError("the kernel has negative eigenvalues; use a valid kernel")


def pivoted_cholesky(
    diagonal: Row, get_column: Callable[[int], Row], rank: int, forced_count: int = 0
) -> tuple[list[int], Matrix]:
    """Return the pivots and the n x r matrix G with A ~ G G^T, reading only r columns of A.

    Each step pivots on the row with the largest residual A[i][i] - |G[i]|^2. It stops after
    `rank` steps, or when all residuals are rounding errors. Pivots come from the first
    `forced_count` rows for as long as one of them has a residual.
    """
    residuals = list(diagonal)
    rounding_error = estimate_rounding_error(diagonal)
    G: Matrix = [[] for _ in residuals]
    pivots: list[int] = []
    for _ in track_progress(range(min(rank, len(residuals))), "pivots"):
        candidate_count = (
            forced_count
            if max(residuals[:forced_count], default=0.0) > rounding_error
            else len(residuals)
        )
        p = max(range(candidate_count), key=residuals.__getitem__)
        if residuals[p] <= rounding_error:
            break
        root, pivot_row = sqrt(residuals[p]), tuple(G[p])
        for i, entry in enumerate(get_column(p)):
            g = (entry - sumprod(G[i], pivot_row)) / root
            G[i].append(g)
            residuals[i] -= g * g
        residuals[p] = 0.0
        pivots.append(p)
    require_semidefinite(diagonal, residuals)
    return pivots, G


def extract_pivot_triangle(pivots: list[int], G: Sequence[Row]) -> Matrix:
    """Return the pivots' own rows of G, which form a lower triangle L."""
    return [list(G[p][: i + 1]) for i, p in enumerate(pivots)]


def solve_least_squares(A: Matrix, b: Row) -> Vector:
    """Return the shortest x that minimises |A x - b|, for a positive semidefinite A.

    With A = G G^T and G of full column rank, x = G (G^T G)^-2 G^T b.
    """
    _, G = pivoted_cholesky([a[i] for i, a in enumerate(A)], A.__getitem__, len(A))
    columns = transpose(G)
    L = cholesky(compute_inner_products(columns))
    z = solve_factored(L, solve_factored(L, multiply_vector(columns, b)))
    return [float(x_i) for x_i in multiply_vector(G, z)]


def solve(A: Matrix, b: Row) -> Vector:
    """Solve A x = b for a symmetric A by Cholesky, or by least squares if A is singular."""
    try:
        return solve_factored(cholesky(A), b)
    except NotPositiveDefiniteError:
        return solve_least_squares(A, b)
