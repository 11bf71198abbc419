"""The Lanczos iteration, and two uses: many shifted linear systems, and the lowest eigenpair.

From a vector b it builds an orthonormal basis Q of span(b, A b, A^2 b, ...), in which the
symmetric A is the tridiagonal T, with `alphas` on its diagonal and `betas` beside it.
"""

from collections import deque
from collections.abc import Iterator
from math import sumprod

from glassware.core.errors import NotPositiveDefiniteError
from glassware.core.progress import track_progress
from glassware.core.types import LinearMap, Matrix, Row, Vector
from glassware.linalg import (
    EPSILON,
    add_scaled,
    combine,
    multiply_vector,
    norm,
    normalize_vector,
    transpose,
)


def iterate_lanczos(multiply: LinearMap, b: Vector) -> Iterator[tuple[Matrix, Vector, Vector]]:
    """Yield (Q, alphas, betas) after each step. The last beta is 0 if no direction is left.

    beta_k q_{k+1} = A q_k - alpha_k q_k - beta_{k-1} q_{k-1}
    """
    Q = [normalize_vector(b)]
    alphas: Vector = []
    betas: Vector = []
    columns = transpose(Q)  # Q^T, kept so that Q^T c is a product of rows too

    def reorthogonalize(w: Vector) -> Vector:
        return add_scaled(w, -1.0, multiply_vector(columns, multiply_vector(Q, w)))

    for step in track_progress(iter(range(1, len(b) + 1)), "Lanczos steps"):
        w = multiply(Q[-1])
        scale = norm(w)
        alphas.append(sumprod(Q[-1], w))
        w = add_scaled(w, -alphas[-1], Q[-1])
        if betas:
            w = add_scaled(w, -betas[-1], Q[-2])
        initial_norm = norm(w)
        w = reorthogonalize(w)  # rounding errors destroy orthogonality to earlier vectors
        if norm(w) < 0.5 * initial_norm:
            w = reorthogonalize(w)
        is_exhausted = step == len(b) or norm(w) <= EPSILON * scale
        betas.append(0.0 if is_exhausted else norm(w))
        yield Q, alphas, betas
        if is_exhausted:
            return
        Q.append(normalize_vector(w))
        for column, entry in zip(columns, Q[-1], strict=True):
            column.append(entry)


def compute_tridiagonal_pivots(alphas: Row, betas: Row, shift: float) -> Vector:
    """Return D of T + shift I = L D L^T, up to the first entry that is not positive.

    d_k = alpha_k + shift - beta_{k-1}^2 / d_{k-1}
    """
    d = alphas[0] + shift
    D = [d]
    for alpha, beta in zip(alphas[1:], betas, strict=False):
        if d <= 0.0:
            break
        d = alpha + shift - beta * beta / d
        D.append(d)
    return D


def solve_tridiagonal(alphas: Row, betas: Row, shift: float, b: Row) -> Vector:
    """Solve (T + shift I) x = b, for a positive definite T + shift I.

    z_k = b_k - beta_{k-1} z_{k-1} / d_{k-1},   and then   x_k = (z_k - beta_k x_{k+1}) / d_k
    """
    D = compute_tridiagonal_pivots(alphas, betas, shift)
    if D[-1] <= 0.0:
        raise NotPositiveDefiniteError(
            "the kernel has negative eigenvalues; use a valid kernel or a larger lam"
        )
    z_k, couplings = b[0], betas[: len(b) - 1]
    z = [z_k]
    for b_k, beta, d in zip(b[1:], couplings, D, strict=False):
        z_k = b_k - beta * z_k / d
        z.append(z_k)
    x_k = z.pop() / D.pop()
    x = [x_k]
    for z_k, beta, d in zip(reversed(z), reversed(couplings), reversed(D), strict=True):
        x_k = (z_k - beta * x_k) / d
        x.append(x_k)
    return x[::-1]


def iterate_shifted_solutions(
    multiply: LinearMap, b: Vector, shifts: Row, tolerances: Row
) -> Iterator[Vector]:
    """Yield the solution for each shift as soon as it meets its own tolerance.

    With decreasing shifts, a caller that stops early saves the steps that smaller shifts need.
    """
    length, pending = norm(b), deque(zip(shifts, tolerances, strict=True))
    for Q, alphas, betas in iterate_lanczos(multiply, b):
        while pending:
            shift, tolerance = pending[0]
            z = solve_tridiagonal(alphas, betas, shift, [length] + [0.0] * (len(Q) - 1))
            if betas[-1] * abs(z[-1]) > tolerance * length:
                break
            pending.popleft()
            yield combine(z, Q)
        if not pending:
            return


def _find_lowest_tridiagonal_eigenpair(alphas: Vector, betas: Vector) -> tuple[float, Vector]:
    """Bisect for the largest x for which T - x I is positive definite, then iterate its inverse."""
    scale = max(map(abs, alphas)) + 2.0 * max(betas) or 1.0
    low, high = -2.0 * scale, scale
    while high - low > 4.0 * EPSILON * scale:
        middle = 0.5 * (low + high)
        if compute_tridiagonal_pivots(alphas, betas, -middle)[-1] > 0.0:
            low = middle
        else:
            high = middle
    z = [1.0] + [0.0] * (len(alphas) - 1)
    for _ in range(2):
        z = normalize_vector(solve_tridiagonal(alphas, betas, -low, z))
    return high, z


def find_lowest_eigenpair(
    multiply: LinearMap, start: Vector, tolerance: float
) -> tuple[float, Vector]:
    """Return the lowest eigenvalue of v -> A v, and a unit v with |A v - lambda v| <= tolerance."""
    for Q, alphas, betas in iterate_lanczos(multiply, start):
        if len(Q) % 4 == 0 or betas[-1] <= tolerance:  # a check costs as much as a step
            value, z = _find_lowest_tridiagonal_eigenpair(alphas, betas)
            if betas[-1] * abs(z[-1]) <= tolerance:
                break
    return value, combine(z, Q)
