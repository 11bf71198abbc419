"""Solving (A + s I) x = b for many shifts s, with Lanczos and Cholesky together.

Lanczos alone is fast for a large shift, but a small one can need nearly n steps. One factorisation
is then faster, and it serves as a preconditioner for all shifts near its own.
"""

from collections.abc import Sequence
from math import inf, sqrt

from glassware.core.errors import NotPositiveDefiniteError
from glassware.core.types import LinearMap, Matrix, Row, Vector
from glassware.eigen.lanczos import iterate_lanczos, solve_tridiagonal
from glassware.linalg import (
    add_to_diagonal,
    cholesky,
    combine,
    copy_contiguously,
    create_linear_map,
    create_lower_solver,
    create_upper_solver,
    multiply_vector,
    norm,
    solve,
    transpose,
)

MAX_SHIFT_RATIO = 1e4  # among the shifts that share a factorisation
ROWS_PER_STEP = 10  # n / 10 steps take over half as long as a factorisation
MIN_STEP_BUDGET = 170  # for many shifts, which would need several factorisations


def solve_shifted(
    multiply: LinearMap, b: Vector, shifts: Row, tolerance: float, step_budget: float = inf
) -> Matrix:
    """Solve (A + s I) x = b for every shift s, from one Lanczos run.

    x = Q^T z with (T + s I) z = |b| e_1, and |b - (A + s I) x| = beta_k |z_k|.
    The smallest shift is the last to converge. The run passes `step_budget` only if that shift
    has half of its digits by then. It needs several times the steps of a shift MAX_SHIFT_RATIO
    times larger, so if that one takes half of the budget, the run abandons all shifts up to it.
    A shift that has not converged gets an empty x.
    """

    def solve_projected(shift: float, tolerance: float) -> Vector:
        z = solve_tridiagonal(alphas, betas, shift, [length] + [0.0] * (len(Q) - 1))
        return z if betas[-1] * abs(z[-1]) <= tolerance * length else []

    length, slowest, probe = norm(b), min(shifts), MAX_SHIFT_RATIO * min(shifts)
    for Q, alphas, betas in iterate_lanczos(multiply, b):  # noqa: B007
        if len(Q) == step_budget // 2 and not solve_projected(probe, tolerance):
            slowest = min((shift for shift in shifts if shift > probe), default=inf)
        if slowest == inf or solve_projected(slowest, tolerance):
            break
        if len(Q) >= step_budget and not solve_projected(slowest, sqrt(tolerance)):
            break
    columns, solutions = transpose(Q), [solve_projected(shift, tolerance) for shift in shifts]
    return [z and multiply_vector(columns, z) for z in solutions]


def _solve_with_factor(L: Matrix, b: Vector, offsets: Row, tolerance: float) -> Matrix:
    """Solve (L L^T + t I) x = b for each offset t, as (I + t L^-1 L^-T) L^T x = L^-1 b."""

    def solve_projected(t: float) -> Vector:
        e1 = [length] + [0.0] * (len(Q) - 1)
        return solve_tridiagonal([t * a for a in alphas], [t * beta for beta in betas], 1.0, e1)

    solve_lower, solve_upper = create_lower_solver(L), create_upper_solver(L)
    start = solve_lower(b)
    length = norm(start)
    steps = iterate_lanczos(lambda v: solve_lower(solve_upper(v)), start)
    for Q, alphas, betas in steps:  # noqa: B007
        residuals = [t * betas[-1] * solve_projected(t)[-1] for t in (min(offsets), max(offsets))]
        if norm(residuals) <= tolerance * length:
            break
    return [solve_upper(combine(solve_projected(t), Q)) for t in offsets]


def solve_nearby_shifts(A: Sequence[Row], b: Vector, shifts: Row, tolerance: float) -> Matrix:
    """Solve for positive shifts from one factorisation, at their geometric midpoint m.

    The number of Lanczos steps grows as sqrt(max(shifts) / m), whatever the condition number of A.
    """
    midpoint = min(shifts) * sqrt(max(shifts) / min(shifts))
    try:
        L = cholesky([[*row[:i], row[i] + midpoint] for i, row in enumerate(A)])
        return _solve_with_factor(L, b, [s - midpoint for s in shifts], tolerance)
    except NotPositiveDefiniteError:  # a shift is within the rounding error of A
        return [solve(add_to_diagonal(list(map(list, A)), s), b) for s in shifts]


def solve_for_shifts(A: Sequence[Row], b: Vector, shifts: Row, tolerance: float) -> Matrix:
    """Run Lanczos for about the time of a factorisation, and factorise for the remaining shifts."""
    steps_per_factor = len(A) // ROWS_PER_STEP + 1
    step_budget = min(len(shifts) * steps_per_factor, max(steps_per_factor, MIN_STEP_BUDGET))
    converged = solve_shifted(
        create_linear_map(copy_contiguously(A)), b, shifts, tolerance, step_budget
    )
    solutions = dict(zip(shifts, converged, strict=True))
    while pending := [s for s, x in solutions.items() if not x]:
        nearby = [s for s in pending if s <= MAX_SHIFT_RATIO * min(pending)]
        solutions.update(zip(nearby, solve_nearby_shifts(A, b, nearby, tolerance), strict=True))
    return [solutions[s] for s in shifts]
