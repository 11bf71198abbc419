"""The leading eigenpairs of a symmetric matrix, estimated by Lanczos and refined as a block."""

import random
from math import sumprod

from glassware.core.errors import ConvergenceError
from glassware.core.progress import track_progress
from glassware.core.types import LinearMap, Matrix, Vector
from glassware.eigen.deflation import extend_basis
from glassware.eigen.ritz import LanczosSolver, RitzPairs
from glassware.eigen.rotations import jacobi
from glassware.linalg import (
    add_scaled,
    combine,
    create_linear_map,
    norm,
)

MAX_RESTARTS = 300
TOLERANCE = 1e-11  # on |A v - lambda v|, relative to the largest eigenvalue
LANCZOS_TOLERANCE = TOLERANCE / 2.0  # inverting can double a residual, as |sigma I - A| <= 2


def iterate_subspace(
    multiply: LinearMap,
    n: int,
    k: int,
    known: Matrix,
    estimates: RitzPairs,
    apply_inverse: LinearMap | None = None,
) -> tuple[Vector, Matrix]:
    """Return the k largest eigenpairs of v -> A v, apart from the `known` eigenvectors.

    Jacobi diagonalises the small matrix B A B^T of a basis B. The basis then restarts from the
    best vectors, and grows by their residuals A v - lambda v. It starts from Lanczos's `estimates`,
    which usually pass the first check. If they did not converge they may lack a copy of a repeated
    eigenvalue, so a whole block of random vectors is added, which finds every copy.

    Closely spaced eigenvalues just below the largest converge slowly. `apply_inverse` is
    (sigma I - A)^-1, whose sigma just above them widens their gaps.
    """
    rng, block_size = random.Random(0), k + 2
    known_eigenvalue = max([norm(multiply(v)) for v in known[:1]], default=0.0)
    basis = extend_basis(known, estimates.vectors)
    images = list(map(multiply, basis))
    directions: Matrix = []
    if len(basis) < k or not estimates.is_converged:
        directions = [[rng.uniform(-1.0, 1.0) for _ in range(n)] for _ in range(block_size)]
    for _ in track_progress(range(MAX_RESTARTS), "block iteration"):
        for _ in range(3):
            block = extend_basis(
                known + basis, list(map(apply_inverse, directions)) if apply_inverse else directions
            )
            basis += block
            images += [multiply(v) for v in block]
            directions = block if apply_inverse else images[len(images) - len(block) :]
        values, ritz_vectors = jacobi([[sumprod(v, image) for image in images] for v in basis])
        spectral_radius = max([abs(value) for value in values] + [known_eigenvalue])
        values = values[:block_size]
        basis = [combine(coefficients, basis) for coefficients in ritz_vectors[:block_size]]
        images = [combine(coefficients, images) for coefficients in ritz_vectors[:block_size]]
        directions = [
            add_scaled(Av, -value, v) for Av, value, v in zip(images, values, basis, strict=True)
        ]
        if all(norm(residual) <= TOLERANCE * spectral_radius for residual in directions[:k]):
            return values[:k], basis[:k]
    raise ConvergenceError(
        f"the {k} leading eigenvectors did not converge, because many eigenvalues are nearly "
        "equal; ask for more components"
    )


def is_jacobi_faster(n: int, k: int) -> bool:
    """Return whether Jacobi on a whole n x n matrix is the faster way to k eigenpairs."""
    return n <= 2 * (k + 3)


def find_operator_eigenpairs(multiply: LinearMap, n: int, k: int) -> tuple[Vector, Matrix]:
    """Return the k largest eigenpairs of a symmetric v -> A v, without forming the matrix A."""
    solver = LanczosSolver(multiply=multiply, size=n, tolerance=LANCZOS_TOLERANCE)
    return iterate_subspace(multiply, n, k, [], solver.find_leading_pairs(k, known=[]))


def find_leading_eigenpairs(A: Matrix, k: int) -> tuple[Vector, Matrix]:
    """Return the k largest eigenvalues of a symmetric A, and their unit eigenvectors."""
    if not is_jacobi_faster(len(A), k):
        return find_operator_eigenpairs(create_linear_map(A), len(A), k)
    values, vectors = jacobi(A)
    return values[:k], vectors[:k]


def normalize_sign(v: Vector) -> Vector:
    """Return v or -v, whichever has its largest entry positive. Of near ties, the first counts."""
    nearly_largest = (1.0 - 1e-6) * max(map(abs, v))
    first_largest = next(x for x in v if abs(x) >= nearly_largest)
    return v if first_largest >= 0.0 else [-x for x in v]
