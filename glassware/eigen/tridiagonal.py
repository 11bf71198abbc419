"""All eigenvalues of a symmetric tridiagonal matrix, by the QL algorithm with implicit shifts."""

from dataclasses import dataclass
from math import copysign, hypot

from glassware.core.types import Row, Vector
from glassware.linalg import EPSILON

type Rotation = tuple[int, float, float]  # i, and the cosine and sine in the plane (i, i + 1)


@dataclass(frozen=True, slots=True)
class TridiagonalSpectrum:
    """T = Z diag(values) Z^T, where Z is the product of the `rotations`. `values` is not sorted.

    Z takes n^3 operations to form, but one of its rows or columns takes only n^2.
    """

    values: Vector
    rotations: list[Rotation]

    def compute_eigenvector(self, index: int) -> Vector:
        """Return the column of Z that belongs to values[index]."""
        z = [float(i == index) for i in range(len(self.values))]
        for i, c, s in reversed(self.rotations):
            z[i], z[i + 1] = c * z[i] + s * z[i + 1], c * z[i + 1] - s * z[i]
        return z

    def compute_last_entries(self) -> Vector:
        """Return the last entry of every eigenvector."""
        z = [0.0] * (len(self.values) - 1) + [1.0]
        for i, c, s in self.rotations:
            z[i], z[i + 1] = c * z[i] - s * z[i + 1], c * z[i + 1] + s * z[i]
        return z


def _apply_ql_step(d: Vector, e: Vector, first: int, last: int) -> list[Rotation]:
    """Reduce e[first], in place, by one rotation in each plane from `last` up to `first`.

    The shift is the eigenvalue of the leading 2 x 2 block that is nearer to d[first].
    """
    g = (d[first + 1] - d[first]) / (2.0 * e[first])
    g = d[last] - d[first] + e[first] / (g + copysign(hypot(g, 1.0), g))
    c, s, correction = 1.0, 1.0, 0.0
    rotations = []
    for i in reversed(range(first, last)):
        bulge, b = s * e[i], c * e[i]
        e[i + 1] = r = hypot(bulge, g)
        c, s = (g / r, bulge / r) if r else (1.0, 0.0)
        g = d[i + 1] - correction
        r = (d[i] - g) * s + 2.0 * c * b
        correction = s * r
        d[i + 1] = g + correction
        g = c * r - b
        rotations.append((i, c, s))
    d[first] -= correction
    e[first], e[last] = g, 0.0
    return rotations


def diagonalize_tridiagonal(diagonal: Row, off_diagonal: Row) -> TridiagonalSpectrum:
    """Return the spectrum of T, with T[i][i + 1] = off_diagonal[i]."""
    n = len(diagonal)
    d, e = list(diagonal), [*off_diagonal[: n - 1], 0.0]
    rounding_error = EPSILON * max(map(abs, d + e))
    rotations = []
    for first in range(n):
        while abs(e[first]) > rounding_error:
            last = first + 1
            while abs(e[last]) > rounding_error:
                last += 1
            rotations += _apply_ql_step(d, e, first, last)
    return TridiagonalSpectrum(d, rotations)
