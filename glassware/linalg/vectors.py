"""Operations on vectors, and products with a matrix."""

import sys
from collections.abc import Iterable, MutableSequence, Sequence
from functools import partial
from math import hypot, sumprod

from glassware.core.progress import track_progress
from glassware.core.types import LinearMap, Matrix, Row, Vector

EPSILON = sys.float_info.epsilon


def dot(a: Iterable[float], b: Iterable[float]) -> float:
    """Return sum_i a_i b_i over the shorter vector, as the rows of a triangular matrix need."""
    a, b = list(a), list(b)
    return sumprod(a[: len(b)], b[: len(a)])


def norm(v: Row) -> float:
    """Return the Euclidean length |v|."""
    return hypot(*v)


def normalize_vector(v: Row) -> Vector:
    """Return v / |v|. The zero vector stays zero."""
    length = norm(v) or 1.0
    return [x / length for x in v]


def add_scaled(a: Row, c: float, b: Row) -> Vector:
    """Return a + c b."""
    return [x + c * y for x, y in zip(a, b, strict=True)]


def cross_product(a: Row, b: Row) -> Vector:
    """Return a x b, in three dimensions."""
    return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]


def add_matrices(A: Matrix, B: Matrix) -> Matrix:
    """Return A + B."""
    return [add_scaled(a, 1.0, b) for a, b in zip(A, B, strict=True)]


def transpose(A: Iterable[Row]) -> Matrix:
    """Return the columns of A."""
    return [list(column) for column in zip(*A, strict=True)]


def flatten_rows(A: Iterable[Row]) -> Vector:
    """Return the entries of A, row after row."""
    return [entry for row in A for entry in row]


def combine(coefficients: Row, vectors: Iterable[Row]) -> Vector:
    """Return sum_k c_k v_k."""
    return multiply_vector(zip(*vectors, strict=True), coefficients)


def project_out(v: Vector, basis: Matrix) -> Vector:
    """Return v - sum_k (q_k . v) q_k, the part of v outside an orthonormal basis."""
    if not basis:
        return v
    return add_scaled(v, -1.0, combine(multiply_vector(basis, v), basis))


def multiply_vector(A: Iterable[Row], v: Row) -> Vector:
    """Return A v."""
    return [sumprod(row, v) for row in A]


def create_linear_map(A: Sequence[Row]) -> LinearMap:
    """Return the function v -> A v."""
    return partial(multiply_vector, A)


def copy_contiguously(A: Iterable[Row]) -> Matrix:
    """Return rows of new floats, which are adjacent in memory and so multiply faster.

    The floats of a transposed or mirrored matrix are scattered.
    """
    return [[1.0 * x for x in row] for row in A]


def compute_inner_products(vectors: Matrix) -> Matrix:
    """Return the symmetric matrix of all v_i . v_j.

    The last coordinate is dropped as soon as it is zero in all vectors that remain.
    """
    rows, products = copy_contiguously(vectors), []
    for i, v in enumerate(track_progress(rows, "inner products")):
        while len(v) > 1 and not any(row[-1] for row in rows[i:]):
            for row in rows:
                row.pop()
        products.append(multiply_vector(rows[: i + 1], v))
    return fill_upper_triangle(products)


def fill_upper_triangle[R: MutableSequence[float]](rows: list[R]) -> list[R]:
    """Complete a symmetric matrix in place, from rows that reach at least to the diagonal."""
    for i, row in enumerate(rows):
        row.extend([later_row[i] for later_row in rows[len(row) :]])
    return rows
