"""Removing known eigenvectors from a basis or a matrix, so that a solver finds the others."""

from math import sumprod

from glassware.core.types import LinearMap, Matrix, Vector
from glassware.linalg import multiply_vector, norm, normalize_vector, project_out, transpose


def extend_basis(basis: Matrix, candidates: Matrix) -> Matrix:
    """Return orthonormal vectors that add the candidates' span to an orthonormal basis."""
    extension: Matrix = []
    for v in candidates:
        first_pass = normalize_vector(project_out(normalize_vector(v), basis + extension))
        second_pass = project_out(first_pass, basis + extension)  # removes its rounding error
        if norm(second_pass) > 0.5:
            extension.append(normalize_vector(second_pass))
    return extension


def deflate_linear_map(multiply: LinearMap, vectors: Matrix) -> LinearMap:
    """Return v -> P A P v, where P projects out the orthonormal `vectors`. It stays symmetric."""
    if not vectors:
        return multiply
    columns = transpose(vectors)

    def project(v: Vector) -> Vector:
        coefficients = multiply_vector(vectors, v)
        return [x - sumprod(column, coefficients) for x, column in zip(v, columns, strict=True)]

    return lambda v: project(multiply(project(v)))


def deflate_matrix(A: Matrix, vectors: Matrix) -> Matrix:
    """Return A - 3 sum_k v_k v_k^T, which moves the eigenvalue of each v_k from 1 to -2."""
    entries = transpose(vectors)
    return [
        [a - 3.0 * sumprod(v_i, v_j) for a, v_j in zip(row, entries, strict=True)]
        for row, v_i in zip(A, entries, strict=True)
    ]
