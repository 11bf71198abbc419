"""Lesson 2 on energies alone: fundamental invariants and kernel ridge regression.

    positions -> distances -> invariants -> standardised z -> E = sum_i alpha_i k(c_i, z)

The forces follow the same chain backwards.
"""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from math import comb, dist, exp, fsum, sqrt, sumprod
from statistics import fmean
from typing import Any

from fi_descriptors import VARIABLES, FIDescriptors
from glassware.core.errors import LimitError
from glassware.core.indexing import select_items
from glassware.core.parallel import map_batches
from glassware.core.progress import track_progress
from glassware.core.types import Matrix, Vector
from glassware.core.validation import create_random_generator
from glassware.eigen.shifted_systems import solve_nearby_shifts
from glassware.geometry import Bond
from glassware.learning.estimator import clone
from glassware.learning.kernels import (
    Kernel,
    choose_gamma,
    compute_gram_matrix,
    create_kernel,
    iterate_kernel_rows,
)
from glassware.learning.outliers import MAX_DISTANCE_RATIO, choose_range_limit
from glassware.learning.ridge import build_normal_equations
from glassware.learning.scaling import StandardScaler
from glassware.learning.splits import create_folds
from glassware.linalg import (
    add_matrices,
    add_scaled,
    add_to_diagonal,
    cholesky,
    compute_inverse_diagonal,
    create_lower_solver,
    extract_pivot_triangle,
    multiply_vector,
    norm,
    solve,
    solve_upper,
    transpose,
)
from krr import (
    NystromKRR,
    RegularizationPath,
    compute_leave_one_out_errors,
    factorize_kernel,
    select_lowest_risk_index,
    select_most_uncertain,
)

SEARCH_FRAMES, TUNING_FRAMES = 400, 200  # samples that choose the degree, and the other settings
TARGET_FRAMES = 500  # unlabelled frames that get pseudo-labels
MAX_INVARIANTS = 1500
MAX_MONOMIALS = 4500  # of a degree above 2
WIDTHS = [1.0, 10.0, 100.0, 1000.0]  # gamma is the median heuristic's, divided by the width
RIDGES = [1e-1, 1e-3, 1e-5, 1e-7, 1e-9]  # the shift is a ridge divided by the width
SHIFT_FACTORS = [0.01, 0.1, 1.0, 10.0, 100.0]  # pseudo-labels choose a multiple of that shift
SELECTION_TOLERANCE = 1e-5  # on the fits that choose the shift, relative to the energies
MAX_DEVIATION_RATIO = 10.0  # of a deviation in range, to the centres' 90th percentile
PREDICTION_BATCH_SIZE = 125  # frames in one task of an executor
MIN_VARIANCE_SHIFT = 1e-10  # lower bound on the shift in a posterior variance


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    variable: str
    degree: int
    width: float
    ridge: float


def build_descriptors_by_degree(
    symbols: list[str], bonds: list[Bond], max_degree: int = 4
) -> dict[int, FIDescriptors]:
    """Return the molecule's invariants up to each degree that is within the size limits."""
    descriptors_by_degree = {1: FIDescriptors.for_bonds(symbols, bonds, 1)}
    for degree in range(2, max_degree + 1):
        monomials = comb(comb(len(symbols), 2) + degree - 1, degree)
        if descriptors_by_degree[degree - 1].complete or degree > 2 and monomials > MAX_MONOMIALS:
            break
        try:
            descriptors = FIDescriptors.for_bonds(symbols, bonds, degree)
        except LimitError:
            break
        if len(descriptors.orbits) > MAX_INVARIANTS:
            break
        descriptors_by_degree[degree] = descriptors
    return descriptors_by_degree


def fit_scaler(invariants: Matrix) -> StandardScaler:
    """Standardise, but do not magnify the rounding in an invariant that a scan holds fixed."""
    scaler = StandardScaler().fit(invariants)
    scaler.std_ = [
        max(std, 1e-3 * abs(mean)) for std, mean in zip(scaler.std_, scaler.mean_, strict=True)
    ]
    return scaler


def search_settings(
    descriptors_by_degree: dict[int, FIDescriptors], geometries: list[Matrix], E: Vector
) -> Settings:
    """Improve one setting at a time, by the leave-one-out error."""
    mean = fmean(E)

    @cache
    def compute_distances(n: int, variable: str, degree: int) -> tuple[Matrix, float]:
        """Return the distances in z among the first n frames, and the median heuristic's gamma."""
        descriptors = clone(descriptors_by_degree[degree]).set_params(variable=variable)
        invariants = descriptors.transform(geometries[:n])
        Z = fit_scaler(invariants).transform(invariants)
        return compute_gram_matrix(dist, Z), choose_gamma("rbf", None, Z)

    @cache
    def compute_error(n: int, s: Settings) -> float:
        distances, median_gamma = compute_distances(n, s.variable, s.degree)
        gamma = median_gamma / s.width
        K = [[exp(-gamma * d**2) for d in row] for row in distances]
        return norm(
            compute_leave_one_out_errors(K, [energy - mean for energy in E[:n]], s.ridge / s.width)
        )

    chosen = Settings(
        variable="inverse", degree=min(2, max(descriptors_by_degree)), width=100.0, ridge=1e-7
    )
    if max(descriptors_by_degree) > 2:
        # A small sample would favour a low degree, so this choice uses all frames.
        higher = [replace(chosen, degree=degree) for degree in descriptors_by_degree if degree >= 2]
        chosen = min(higher, key=partial(compute_error, len(E)))
    options: dict[str, Any] = {"ridge": RIDGES, "width": WIDTHS, "variable": VARIABLES}
    for name in track_progress([*options, "ridge", "width"], "settings"):
        candidates = [replace(chosen, **{name: value}) for value in options[name]]
        chosen = min(candidates, key=partial(compute_error, TUNING_FRAMES))
    return chosen


def sample_indices(n: int, max_count: int, seed: int) -> list[int]:
    return create_random_generator(seed).sample(range(n), min(n, max_count))


@dataclass(kw_only=True)
class EnergyModel:
    """A fitted surface. `max_variance` is the posterior variance at the edge of its range.

    A model in file format version 1 has None, and keeps the novelties that it was saved with.
    """

    descriptors: FIDescriptors
    scaler: StandardScaler
    regressor: NystromKRR
    shift: float
    max_variance: float | None = None

    @property
    def symbols(self) -> list[str]:
        return self.descriptors.symbols

    def _compute_scaled_features(self, geometries: Sequence[Matrix]) -> Matrix:
        return self.scaler.transform(self.descriptors.transform(geometries))

    def _create_kernel(self) -> Kernel:
        return create_kernel("rbf", self.regressor.gamma_)

    @cached_property
    def _centre_columns(self) -> Matrix:
        return transpose(self.regressor.X_)

    def compute_energies(self, geometries: list[Matrix]) -> Vector:
        return self.regressor.predict(self._compute_scaled_features(geometries))

    def compute_forces(self, positions: Matrix) -> Matrix:
        """Return -dE/dr for each atom.

        dE/dz = -2 gamma sum_i alpha_i k(c_i, z) (z - c_i),   and   dz/df = 1 / std
        """
        (z,) = self._compute_scaled_features([positions])
        centres, gamma = self.regressor.X_, self.regressor.gamma_
        (similarities,) = iterate_kernel_rows(self._create_kernel(), [z], centres)
        weighted_kernel_values = [
            alpha * k for alpha, k in zip(self.regressor.alpha_, similarities, strict=True)
        ]
        total = fsum(weighted_kernel_values)
        negative_feature_gradient = [
            2.0 * gamma * (total * z_j - sumprod(weighted_kernel_values, c_j)) / std
            for z_j, c_j, std in zip(z, self._centre_columns, self.scaler.std_, strict=True)
        ]
        return self.descriptors.gradient(positions, negative_feature_gradient)

    @property
    def _noise(self) -> float:
        return max(self.shift, MIN_VARIANCE_SHIFT)

    @cached_property
    def _factor(self) -> Matrix:
        """Return the Cholesky factor of K + shift I, on the centres."""
        K = compute_gram_matrix(self._create_kernel(), self.regressor.X_)
        return cholesky(add_to_diagonal(K, self._noise))

    @cached_property
    def centre_variances(self) -> Vector:
        """Return the variance of each centre, given the others: 1 / (K + shift I)^-1_ii."""
        return [1.0 / entry for entry in compute_inverse_diagonal(self._factor)]

    @cached_property
    def _centre_spacing(self) -> float:
        """Return the distance in z within which nearly every centre has another."""
        distances = [
            min(row[:i] + row[i + 1 :], default=1.0)
            for i, row in enumerate(compute_gram_matrix(dist, self.regressor.X_))
        ]
        return choose_range_limit(distances, MAX_DISTANCE_RATIO)

    def _assess_batch(
        self, factor: Matrix, geometries: Sequence[Matrix]
    ) -> list[tuple[float, float]]:
        Z, centres = self._compute_scaled_features(geometries), list(map(tuple, self.regressor.X_))
        max_variance, assessments = self.max_variance or max(self.centre_variances), []
        solve_lower = create_lower_solver(factor)
        for z, row in zip(Z, iterate_kernel_rows(self._create_kernel(), Z, centres), strict=True):
            u = solve_lower(row)
            novelty = sqrt(max(1.0 + self._noise - sumprod(u, u), 0.0) / max_variance)
            if novelty > 1.0 and self.max_variance is not None:
                distance = min(map(partial(dist, tuple(z)), centres))
                novelty = max(novelty**0.25, distance / self._centre_spacing)
            energy = self.regressor.offset_ + sumprod(self.regressor.alpha_, row)
            assessments.append((energy, novelty))
        return assessments

    def assess_geometries(
        self, geometries: list[Matrix], executor: Executor | None
    ) -> list[tuple[float, float]]:
        """Return each energy, and each posterior deviation over the largest that is in range.

        Out of range, that ratio rises as a high power of the distance and then levels off. So
        its fourth root, or the distance from the centres if that is more, replaces it.
        """
        assess_batch = partial(self._assess_batch, self._factor)
        return map_batches(assess_batch, geometries, PREDICTION_BATCH_SIZE, executor, "predictions")

    def select_informative(self, geometries: list[Matrix], count: int) -> list[int]:
        """Return the indices of the geometries whose energies would reduce the variance most."""
        Z = self._compute_scaled_features(geometries)
        k, centres = self._create_kernel(), self.regressor.X_
        return select_most_uncertain(k, centres, Z, count, self._noise)


def fit_regressor(
    Z: Matrix,
    E: Vector,
    Z_target: Matrix,
    *,
    gamma: float,
    shifts: Vector,
    n_centres: int,
    seed: int,
) -> tuple[NystromKRR, float]:
    """Choose a shift as `PseudoLabelKRR` does, fit every row with it, and return both.

    The centres depend on no label, so all fits share one factorisation K ~ G G^T. The normal
    equations of the two halves then add up to those of all rows.
    """
    k, offset = create_kernel("rbf", gamma), fmean(E)
    pivots, G = factorize_kernel(k, Z, n_centres)
    centres, L = select_items(Z, pivots), extract_pivot_triangle(pivots, G)
    y, halves = [energy - offset for energy in E], create_folds(len(E), 2, seed)
    (G1, y1), (G2, y2) = ((select_items(G, half), select_items(y, half)) for half in halves)
    (A1, b1), (A2, b2) = build_normal_equations(G1, y1), build_normal_equations(G2, y2)

    candidates = solve_nearby_shifts(A1, b1, shifts, SELECTION_TOLERANCE)
    if Z_target:
        teachers = solve_nearby_shifts(A2, b2, shifts, SELECTION_TOLERANCE)
        teacher_index = select_lowest_risk_index([multiply_vector(G1, w) for w in teachers], y1)
        alphas = [solve_upper(L, w) for w in [teachers[teacher_index], *candidates]]
        labels, *predictions = RegularizationPath(k, centres, alphas).predict(Z_target)
    else:
        labels, predictions = y2, [multiply_vector(G2, w) for w in candidates]
    shift = shifts[select_lowest_risk_index(predictions, labels)]

    A, b = add_matrices(A1, A2), add_scaled(b1, 1.0, b2)
    alpha = solve_upper(L, solve(add_to_diagonal(A, shift), b))
    regressor = NystromKRR("rbf", gamma, shift / len(E), n_centres=n_centres)
    return regressor.set_coefficients(centres, alpha, offset), shift


def fit_energy_model(
    descriptors_by_degree: dict[int, FIDescriptors],
    geometries: list[Matrix],
    E: Vector,
    *,
    targets: list[Matrix],
    n_centres: int,
    seed: int,
) -> tuple[EnergyModel, Settings]:
    """Choose the settings, then lambda by pseudo-labels on the `targets`, and fit every frame."""
    sample = sample_indices(len(E), SEARCH_FRAMES, seed)
    chosen = search_settings(
        descriptors_by_degree, select_items(geometries, sample), select_items(E, sample)
    )
    descriptors = descriptors_by_degree[chosen.degree].set_params(variable=chosen.variable)
    invariants = descriptors.transform(geometries)
    scaler = fit_scaler(invariants)
    Z = scaler.transform(invariants)
    gamma = choose_gamma("rbf", None, Z) / chosen.width

    targets = select_items(targets, sample_indices(len(targets), TARGET_FRAMES, seed))
    Z_target = scaler.transform(descriptors.transform(targets)) if targets else []
    shifts = [chosen.ridge / chosen.width * factor for factor in SHIFT_FACTORS]
    regressor, shift = fit_regressor(
        Z, E, Z_target, gamma=gamma, shifts=shifts, n_centres=n_centres, seed=seed
    )
    model = EnergyModel(descriptors=descriptors, scaler=scaler, regressor=regressor, shift=shift)
    deviations = [sqrt(variance) for variance in model.centre_variances]
    model.max_variance = choose_range_limit(deviations, MAX_DEVIATION_RATIO) ** 2
    return model, chosen
