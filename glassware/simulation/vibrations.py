"""Harmonic frequencies, from the eigenvalues of the mass-weighted Hessian."""

from math import copysign, fsum, pi, sqrt
from operator import truediv
from typing import Any

from glassware.core.progress import track_progress
from glassware.core.types import Matrix, Vector
from glassware.core.units import SPEED_OF_LIGHT
from glassware.eigen import jacobi
from glassware.linalg import (
    add_scaled,
    combine,
    compute_inner_products,
    cross_product,
    flatten_rows,
    multiply_vector,
    norm,
    normalize_vector,
    transpose,
)
from glassware.simulation.surface import (
    Surface,
    compute_forces,
    get_masses,
    resolve_symbols,
    split_into_atoms,
    validate_positions,
)

DISPLACEMENT = 0.002  # angstrom, in a central difference of the forces
LINEAR_TOLERANCE = 0.01  # angstrom; the radius of gyration about a linear molecule's axis


def compute_hessian(model: Surface, positions: Matrix) -> Matrix:
    """Return H_ij = d^2 E / dx_i dx_j = -dF_j / dx_i, made exactly symmetric."""
    x = flatten_rows(positions)

    def compute_displaced_forces(i: int, step: float) -> Vector:
        displaced = [*x[:i], x[i] + step, *x[i + 1 :]]
        return flatten_rows(compute_forces(model, split_into_atoms(displaced)))

    differences = [
        add_scaled(
            compute_displaced_forces(i, -DISPLACEMENT),
            -1.0,
            compute_displaced_forces(i, DISPLACEMENT),
        )
        for i in track_progress(range(len(x)), "Hessian rows")
    ]
    indices = range(len(x))
    return [
        [(differences[i][j] + differences[j][i]) / (4.0 * DISPLACEMENT) for j in indices]
        for i in indices
    ]


def compute_vibration_basis(positions: Matrix, masses: Vector) -> Matrix:
    """Return an orthonormal basis of the mass-weighted displacements that are not rigid motions.

    A translation along the unit vector e moves atom i by sqrt(m_i) e, and a rotation about e by
    sqrt(m_i) e x (r_i - centre). A linear molecule has no rotation about its own axis.
    """
    total_mass, roots = fsum(masses), [sqrt(m) for m in masses]
    centre = [c / total_mass for c in combine(masses, positions)]
    arms = [
        [root * (x - c) for x, c in zip(r, centre, strict=True)]
        for root, r in zip(roots, positions, strict=True)
    ]
    _, principal_axes = jacobi(compute_inner_products(transpose(arms)))
    rigid_motions = []
    for e in principal_axes:
        rigid_motions.append([root * e_k for root in roots for e_k in e])
        rotation = flatten_rows(cross_product(e, arm) for arm in arms)
        if norm(rotation) > LINEAR_TOLERANCE * sqrt(total_mass):
            rigid_motions.append(rotation)
    # The projector on the rigid motions has the eigenvalue 0 on all other displacements.
    basis = [normalize_vector(motion) for motion in rigid_motions]
    _, vectors = jacobi(compute_inner_products(transpose(basis)))
    return vectors[len(basis) :]


def compute_frequencies(model: Surface, positions: Any, symbols: Any = None) -> Vector:
    """Return the 3N - 6 wavenumbers in cm^-1 (3N - 5 if linear), ascending; negative if imaginary.

    omega^2 is an eigenvalue of H_ij / sqrt(m_i m_j), and the wavenumber is omega / (2 pi c).
    They are the molecule's frequencies only at a stationary point, so optimise the geometry first.
    """
    masses = get_masses(resolve_symbols(model, positions, symbols))
    r = validate_positions(model, positions)
    H = compute_hessian(model, r)
    roots = [sqrt(m) for m in masses for _ in range(3)]
    displacements = [
        list(map(truediv, v, roots, strict=True)) for v in compute_vibration_basis(r, masses)
    ]
    images = [multiply_vector(H, u) for u in displacements]
    values, _ = jacobi([multiply_vector(images, u) for u in displacements])
    return sorted(copysign(sqrt(abs(v)), v) / (2.0 * pi * SPEED_OF_LIGHT) for v in values)
