"""Solving a large positive definite system by conjugate gradients, after a partial Cholesky.

Cholesky takes n^3 / 6 multiply-adds. Its first r pivots take n r^2 / 2, and each iteration on the
other unknowns n^2, which is several times less for a kernel matrix of a few thousand rows.
"""

from array import array
from collections.abc import Sequence
from math import sumprod
from operator import truediv

from glassware.core.errors import ConvergenceError
from glassware.core.indexing import select_items
from glassware.core.progress import track_progress
from glassware.core.types import LinearMap, Row, Vector
from glassware.linalg.factorization import create_upper_solver, solve_lower
from glassware.linalg.lazy_pivoting import lazy_pivoted_cholesky
from glassware.linalg.pivoting import extract_pivot_triangle
from glassware.linalg.vectors import EPSILON, add_scaled, combine, multiply_vector, norm


def solve_by_conjugate_gradients(
    multiply: LinearMap, b: Row, precondition: LinearMap, tolerance: float, max_iterations: int
) -> Vector:
    """Return an x whose residual r = b - A x has a norm within the tolerance, for v -> A v.

    Each step minimises x^T A x / 2 - b^T x along a direction p that is conjugate to all earlier
    ones: p^T A p' = 0. The norm of r oscillates widely, so a second pair (x, r) follows the
    first, and moves towards it only as far as lowers its own residual: minimal residual smoothing.
    Each r is orthogonal to all earlier preconditioned residuals z. Rounding errors destroy that,
    and restoring it saves up to a quarter of the steps.
    """
    x, r = [0.0] * len(b), list(b)
    if not any(r):
        return x
    smooth_x, smooth_r, p = x, r, precondition(r)
    rz = sumprod(r, p)
    residuals, duals = [r], [[z_i / rz for z_i in p]]
    for _ in track_progress(iter(range(max_iterations)), "conjugate gradients"):
        Ap = multiply(p)
        step = rz / sumprod(p, Ap)
        x, r = add_scaled(x, step, p), add_scaled(r, -step, Ap)
        r = add_scaled(r, -1.0, combine(multiply_vector(duals, r), residuals))
        change = add_scaled(r, -1.0, smooth_r)
        fraction = -sumprod(smooth_r, change) / sumprod(change, change)
        smooth_r = add_scaled(smooth_r, fraction, change)
        smooth_x = add_scaled(smooth_x, fraction, add_scaled(x, -1.0, smooth_x))
        if norm(smooth_r) <= tolerance:
            return smooth_x
        z = precondition(r)
        previous_rz, rz = rz, sumprod(r, z)
        p = add_scaled(z, rz / previous_rz, p)
        residuals.append(r)
        duals.append([z_i / rz for z_i in z])
    raise ConvergenceError(
        f"the residual is {norm(smooth_r):.2g} after {max_iterations} iterations; "
        "give a larger tolerance"
    )


def solve_by_partial_cholesky(
    A: Sequence[Row], b: Row, rank: int, tolerance: float, max_iterations: int
) -> Vector:
    """Eliminate the unknowns x_1 of `rank` pivots, and find the others, x_2, by iterating.

    With A_11 = L L^T, A_21 = G L^T and z = L^-1 b_1, the equations become

        L^T x_1 = z - G^T x_2      and      S x_2 = b_2 - G z,   where   S = A_22 - G G^T.

    The Schur complement S lacks the large eigenvalues of A, and its own diagonal preconditions it.
    It is never formed: S v = A_21 u + A_22 v, where L^T u = -G^T v.
    """
    diagonal = [row[i] for i, row in enumerate(A)]
    pivots, factor = lazy_pivoted_cholesky(diagonal, lambda i, p: A[i][p], rank)
    others = sorted(set(range(len(A))).difference(pivots))
    L, G = extract_pivot_triangle(pivots, factor), select_items(factor, others)
    solve_upper = create_upper_solver(L)
    G_columns = [array("d", [g[k] for g in G]) for k in range(len(pivots))]
    S_diagonal = [
        max(diagonal[i] - sumprod(g, g), EPSILON * diagonal[i])
        for i, g in zip(others, G, strict=True)
    ]

    def complete_solution(x_2: Row, z: Row) -> Vector:
        x_1 = solve_upper(add_scaled(z, -1.0, multiply_vector(G_columns, x_2)))
        return [x_i for _, x_i in sorted(zip(pivots + others, [*x_1, *x_2], strict=True))]

    def multiply(v: Row) -> Vector:
        return multiply_vector(select_items(A, others), complete_solution(v, [0.0] * len(pivots)))

    def precondition(r: Row) -> Vector:
        return list(map(truediv, r, S_diagonal, strict=True))

    z = solve_lower(L, select_items(b, pivots))
    c = add_scaled(select_items(b, others), -1.0, multiply_vector(G, z))
    x_2 = solve_by_conjugate_gradients(multiply, c, precondition, tolerance, max_iterations)
    return complete_solution(x_2, z)
