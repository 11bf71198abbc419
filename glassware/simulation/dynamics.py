"""The equations of molecular dynamics, in angstrom, fs and eV."""

import random
from collections.abc import Callable, Iterator, Sequence
from math import exp, sqrt, sumprod

from glassware.core.types import Matrix, Vector
from glassware.core.units import BOLTZMANN
from glassware.linalg import add_scaled, combine, normalize_vector
from glassware.simulation.surface import get_masses, split_into_atoms

type Thermostat = Callable[[Matrix], Matrix]

THERMOSTAT_TIME = 100.0  # fs, in which friction reduces a velocity by the factor e


def compute_kinetic_energy(symbols: Sequence[str], velocities: Matrix) -> float:
    """Return sum_i m_i |v_i|^2 / 2."""
    return 0.5 * sum(
        m * sumprod(v, v) for m, v in zip(get_masses(symbols), velocities, strict=True)
    )


def integrate_velocity_verlet(
    compute_forces: Callable[[Matrix], Matrix],
    symbols: Sequence[str],
    positions: Matrix,
    time_step: float,
    velocities: Matrix | None = None,
    thermostat: Thermostat | None = None,
) -> Iterator[tuple[Matrix, Matrix]]:
    """Yield the positions r and velocities v at times 0, dt, 2 dt, ..., by default from rest.

    v <- v + F dt / 2m,   r <- r + v dt,   v <- v + F dt / 2m
    """
    masses = get_masses(symbols)

    def accelerate(v: Matrix, forces: Matrix) -> Matrix:
        return [
            add_scaled(v_i, 0.5 * time_step / m, F)
            for v_i, m, F in zip(v, masses, forces, strict=True)
        ]

    r, v = positions, velocities or [[0.0, 0.0, 0.0] for _ in masses]
    forces = compute_forces(r)
    while True:
        yield r, v
        v = accelerate(v, forces)
        r = [add_scaled(r_i, time_step, v_i) for r_i, v_i in zip(r, v, strict=True)]
        forces = compute_forces(r)
        v = accelerate(v, forces)
        if thermostat:
            v = thermostat(v)


def draw_velocities(
    masses: Vector, basis: Matrix, temperature: float, rng: random.Random
) -> Matrix:
    """Return random velocities along a mass-weighted basis, with kT / 2 per basis vector in all.

    A random vector is projected on the basis, so the result depends only on the space it spans.
    """
    z = [rng.gauss(0.0, 1.0) for _ in basis[0]]
    direction = normalize_vector(combine([sumprod(z, u) for u in basis], basis))
    speed = sqrt(len(basis) * BOLTZMANN * temperature)
    return [
        [speed * u_k / sqrt(m) for u_k in u]
        for m, u in zip(masses, split_into_atoms(direction), strict=True)
    ]


def create_langevin_thermostat(
    masses: Vector, temperature: float, time_step: float, rng: random.Random
) -> Thermostat:
    """Return one step of friction and noise, whose balance is the Maxwell-Boltzmann distribution.

    v <- c v + sqrt((1 - c^2) kT / m) z,   with c = exp(-dt / THERMOSTAT_TIME) and a normal z
    """
    c = exp(-time_step / THERMOSTAT_TIME)
    deviations = [sqrt((1.0 - c * c) * BOLTZMANN * temperature / m) for m in masses]

    def apply_thermostat(velocities: Matrix) -> Matrix:
        return [
            [c * v_k + rng.gauss(0.0, deviation) for v_k in v]
            for v, deviation in zip(velocities, deviations, strict=True)
        ]

    return apply_thermostat
