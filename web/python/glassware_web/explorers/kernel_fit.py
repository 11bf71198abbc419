"""Kernel ridge regression on noisy energies of a diatomic molecule."""

import random
from math import exp
from statistics import fmean
from typing import TypedDict

from glassware.core.types import Matrix, Vector
from glassware.learning.kernels import compute_gram_matrix, create_kernel
from glassware.metrics import rmse
from krr import KRR, compute_leave_one_out_errors, ridge_path

SAMPLE_COUNT = 24
NOISE = 0.25  # eV, the standard deviation
MIN_LENGTH, MAX_LENGTH = 0.4, 3.0  # angstrom
GRID_SIZE = 131
LAMBDAS = [10.0 ** (k / 2) for k in range(-16, 3)]


class ErrorCurves(TypedDict):
    """The RMSE in eV for each lambda."""

    lambdas: Vector
    training: Vector
    leave_one_out: Vector


class KernelFit(TypedDict):
    gamma: float
    lam: float
    lengths: Vector
    energies: Vector
    grid: Vector
    true_curve: Vector
    fitted_curve: Vector
    training_rmse: float
    leave_one_out_rmse: float
    true_rmse: float  # against the true curve, on the grid
    noise: float
    errors: ErrorCurves


def compute_morse_energy(length: float) -> float:
    """Return D (1 - exp(-a (r - r_e)))^2 in eV, with constants close to those of H2."""
    return 4.75 * (1.0 - exp(-1.94 * (length - 0.74))) ** 2


def _draw_samples(seed: int) -> tuple[Matrix, Vector]:
    """Return one random length from each of SAMPLE_COUNT equal intervals, and noisy energies."""
    rng, interval = random.Random(seed), (MAX_LENGTH - MIN_LENGTH) / SAMPLE_COUNT
    X = [[MIN_LENGTH + (i + rng.random()) * interval] for i in range(SAMPLE_COUNT)]
    return X, [compute_morse_energy(length) + rng.gauss(0.0, NOISE) for (length,) in X]


def _compute_error_curves(X: Matrix, y: Vector, gamma: float, lambdas: Vector) -> ErrorCurves:
    kernel, mean = create_kernel("rbf", gamma), fmean(y)
    K, centred = compute_gram_matrix(kernel, X), [value - mean for value in y]
    shifts = [lam * len(X) for lam in lambdas]
    predictions = ridge_path(kernel, X, centred, shifts, "cholesky").predict(X)
    return {
        "lambdas": lambdas,
        "training": [rmse(centred, predicted) for predicted in predictions],
        "leave_one_out": [
            rmse(compute_leave_one_out_errors(K, centred, s), [0.0] * len(X)) for s in shifts
        ],
    }


def compute_fit(gamma: float, lam: float, seed: int) -> KernelFit:
    """Return the fit at `gamma` and `lam`, and the errors at this gamma for all LAMBDAS."""
    X, y = _draw_samples(seed)
    grid = [MIN_LENGTH + (MAX_LENGTH - MIN_LENGTH) * i / (GRID_SIZE - 1) for i in range(GRID_SIZE)]
    true_curve = list(map(compute_morse_energy, grid))
    fitted_curve = KRR("rbf", gamma, lam).fit(X, y).predict([[length] for length in grid])
    errors = _compute_error_curves(X, y, gamma, [lam])
    return {
        "gamma": gamma,
        "lam": lam,
        "lengths": [length for (length,) in X],
        "energies": y,
        "grid": grid,
        "true_curve": true_curve,
        "fitted_curve": fitted_curve,
        "training_rmse": errors["training"][0],
        "leave_one_out_rmse": errors["leave_one_out"][0],
        "true_rmse": rmse(true_curve, fitted_curve),
        "noise": NOISE,
        "errors": _compute_error_curves(X, y, gamma, LAMBDAS),
    }
