"""Symmetric matrices that are zero away from the diagonal, and their factorisation L D L^T.

With a band of b entries, factorising takes n b^2 / 2 steps where a full matrix takes n^3 / 6.
"""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import compress, count
from math import sumprod
from operator import add, itemgetter, truediv

from glassware.core.progress import track_progress
from glassware.core.types import LinearMap, Matrix, Row, Vector
from glassware.linalg.vectors import EPSILON


def compute_band_ends(starts: list[int]) -> list[int]:
    """Return where each row's entries end, which follows by symmetry from where they start."""
    return [bisect_right(starts, i) for i in range(len(starts))]


@dataclass(frozen=True, slots=True)
class BandedMatrix:
    """Row i holds the entries from column starts[i] on. The starts never decrease."""

    starts: list[int]
    rows: Matrix

    def convert_to_dense(self) -> Matrix:
        """Return the matrix with its zeros written out."""
        size = len(self.rows)
        return [
            [0.0] * start + row + [0.0] * (size - start - len(row))
            for start, row in zip(self.starts, self.rows, strict=True)
        ]

    def multiply_vector(self, v: Row) -> Vector:
        """Return A v."""
        return [
            sumprod(row, v[start : start + len(row)])
            for start, row in zip(self.starts, self.rows, strict=True)
        ]

    def create_linear_map(self) -> LinearMap:
        """Return the function v -> A v, which skips the band's zeros if they are most of it."""
        if sum(row.count(0.0) for row in self.rows) < 0.8 * sum(map(len, self.rows)):
            return self.multiply_vector
        sparse_rows = []
        for start, row in zip(self.starts, self.rows, strict=True):
            # With fewer than two indices, itemgetter would not return a tuple.
            columns = [*compress(count(start), row), 0, 0]
            sparse_rows.append(((*filter(None, row), 0.0, 0.0), itemgetter(*columns)))
        return lambda v: [sumprod(entries, select(v)) for entries, select in sparse_rows]

    def scale_symmetrically(self, s: Row) -> BandedMatrix:
        """Return the matrix with the entries s_i A_ij s_j."""
        rows = [
            [s_i * s_j * a for s_j, a in zip(s[start : start + len(row)], row, strict=True)]
            for s_i, start, row in zip(s, self.starts, self.rows, strict=True)
        ]
        return BandedMatrix(self.starts, rows)

    def factorize(self, sigma: float) -> tuple[Matrix, Vector]:
        """Return the rows of L, left of its diagonal of ones, and D, with sigma I - A = L D L^T.

        u_j = L[i][j] D[j] = -A[i][j] - sum_{k<j} u_k L[j][k]
        D[i] = sigma - A[i][i] - sum_{k<i} u_k L[i][k]
        """
        active_rows: Matrix = []  # rows `start` to i - 1 of L, from column `start` on
        L: Matrix = []
        D: Vector = []
        for i, (start, a) in enumerate(
            zip(self.starts, track_progress(self.rows, "factorising rows"), strict=True)
        ):
            if len(active_rows) > i - start:
                dropped_count = len(active_rows) - (i - start)
                del active_rows[:dropped_count]
                for row in active_rows:
                    del row[:dropped_count]
            u: Vector = []
            for a_j, row in zip(a, active_rows, strict=False):
                u.append(-a_j - sumprod(u, row))
            L.append(list(map(truediv, u, D[start:], strict=True)))
            active_rows.append(L[i][:])
            pivot = sigma - a[i - start] - sumprod(u, L[i])
            D.append(pivot if pivot != 0.0 else EPSILON)
        return L, D

    def count_eigenvalues_above(self, sigma: float) -> int:
        """Count the eigenvalues above sigma: by Sylvester's law, the negative entries of D.

        No factorisation is needed if all are, by Gershgorin's bound A_ii - sum_{j != i} |A_ij|.
        """
        if all(
            row[i - start] + abs(row[i - start]) - sum(map(abs, row)) > sigma
            for i, (start, row) in enumerate(zip(self.starts, self.rows, strict=True))
        ):
            return len(self.rows)
        return sum(d < 0.0 for d in self.factorize(sigma)[1])

    def create_shifted_inverse(self, sigma: float) -> LinearMap:
        """Return the function b -> (sigma I - A)^-1 b."""
        L, D = self.factorize(sigma)
        columns = [column[::-1] for column in _transpose_band(self.starts, L)]
        return partial(_solve_factored_band, L, D, columns)


def _transpose_band(starts: list[int], lower_rows: Matrix) -> Iterator[Vector]:
    """Yield each column of a banded lower triangle, from just below the diagonal down."""
    for j, end in enumerate(compute_band_ends(starts)):
        yield [lower_rows[i][j - starts[i]] for i in range(j + 1, end)]


def complete_band(starts: list[int], lower_rows: Matrix) -> BandedMatrix:
    """Return the symmetric matrix whose row i holds lower_rows[i] from starts[i] to column i."""
    columns = _transpose_band(starts, lower_rows)
    return BandedMatrix(starts, list(map(add, lower_rows, columns, strict=True)))


def _solve_factored_band(L: Matrix, D: Vector, reversed_columns: Matrix, b: Vector) -> Vector:
    """Solve L z = b from the top, and then L^T x = z / D from the bottom."""
    z: Vector = []
    for i, row in enumerate(L):
        z.append(b[i] - sumprod(row, z[i - len(row) :]))
    reversed_x: Vector = []
    for z_j, d, column in zip(z[::-1], D[::-1], reversed_columns[::-1], strict=True):
        reversed_x.append(z_j / d - sumprod(column, reversed_x[len(reversed_x) - len(column) :]))
    return reversed_x[::-1]
