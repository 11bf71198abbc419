"""The Cholesky factorisation A = L L^T, and solving with its triangular factor."""

from collections.abc import Iterable, Sequence
from math import sqrt, sumprod

from glassware.core.errors import NotPositiveDefiniteError
from glassware.core.progress import track_progress
from glassware.core.types import LinearMap, Matrix, Row, Vector
from glassware.linalg.vectors import EPSILON


def add_to_diagonal(A: Matrix, shift: float) -> Matrix:
    """Return A + shift I."""
    return [row[:i] + [row[i] + shift] + row[i + 1 :] for i, row in enumerate(A)]


def cholesky(A: Sequence[Row]) -> Matrix:
    """Return the rows of the lower triangle L with A = L L^T.

    L[i][j] = (A[i][j] - sum_{k<j} L[i][k] L[j][k]) / L[j][j]
    L[i][i] = sqrt(A[i][i] - sum_{k<i} L[i][k]^2)
    """
    L: Matrix = []  # without the diagonal, so that row j has the j terms of each sum
    diagonal: Vector = []
    for i, a in enumerate(track_progress(A, "Cholesky rows")):
        row: Vector = []
        for j in range(i):
            row.append((a[j] - sumprod(row, L[j])) / diagonal[j])
        pivot = a[i] - sumprod(row, row)
        if pivot <= len(A) * EPSILON * abs(a[i]):  # the pivot is within its rounding error of zero
            raise NotPositiveDefiniteError(f"the matrix is not positive definite at row {i}")
        L.append(row)
        diagonal.append(sqrt(pivot))
    return [[*row, entry] for row, entry in zip(L, diagonal, strict=True)]


def solve_lower(L: Matrix, b: Row) -> Vector:
    """Solve L z = b from the top: z_i = (b_i - sum_{k<i} L[i][k] z_k) / L[i][i]."""
    z: Vector = []
    for i, row in enumerate(L):
        z.append((b[i] - sumprod(z, row[:i])) / row[i])
    return z


def solve_upper(L: Matrix, z: Row) -> Vector:
    """Solve L^T x = z from the bottom: x_i = (z_i - sum_{k>i} L[k][i] x_k) / L[i][i]."""
    x: Vector = []  # from the last entry to the first
    for i in reversed(range(len(L))):
        column = [row[i] for row in L[:i:-1]]
        x.append((z[i] - sumprod(x, column)) / L[i][i])
    return x[::-1]


def create_lower_solver(L: Iterable[Row]) -> LinearMap:
    """Return b -> `solve_lower(L, b)`, for many b. Each row is sliced once, not for every b."""
    rows = [(row[:i], row[i]) for i, row in enumerate(L)]

    def solve(b: Row) -> Vector:
        z: Vector = []
        for b_i, (row, diagonal_entry) in zip(b, rows, strict=True):
            z.append((b_i - sumprod(z, row)) / diagonal_entry)
        return z

    return solve


def create_upper_solver(L: Matrix) -> LinearMap:
    """Return z -> `solve_upper(L, z)`. With its rows and columns reversed, L^T is lower triangular.

    Multiplying by 1 allocates each column's floats contiguously.
    """
    flipped = ([1.0 * row[i] for row in reversed(L[i:])] for i in reversed(range(len(L))))
    solve_flipped = create_lower_solver(flipped)
    return lambda z: solve_flipped(z[::-1])[::-1]


def solve_factored(L: Matrix, b: Row) -> Vector:
    """Solve L L^T x = b."""
    return solve_upper(L, solve_lower(L, b))


def compute_inverse_diagonal(L: Matrix) -> Vector:
    """Return (A^-1)_ii = |L^-1 e_i|^2 for A = L L^T. The first i entries of L^-1 e_i are zero."""
    rows = [row[:j] for j, row in enumerate(L)]  # at step i, row j holds L[j][i:j]
    diagonal = []
    for i in range(len(L)):
        z = [1.0 / L[i][i]]
        for j in range(i + 1, len(L)):
            z.append(-sumprod(z, rows[j]) / L[j][j])
            del rows[j][0]
        diagonal.append(sumprod(z, z))
    return diagonal
