"""Lesson 2 with forces: kernel ridge regression whose labels are derivatives.

A frame gives one energy and 3N - 6 independent force components, and each is one equation. The
model is a function of the internal variables x: inverse distances, and cosines of angles and
torsions. Its kernel is Reynolds-averaged over the permutations g of like atoms:

    k(x, x') = mean_g m(|g x - x'|) + phi(x) . phi(x'),      m(r) = (3 + 3 r + r^2) exp(-r)

m is the Matern 5/2 function, which couples all variables. phi holds orbit sums of the squares and
cubes of single variables, which describe a stiff bond or a torsion with few coefficients.

Differentiation is linear, so the kernel between two derivatives is the derivative of the kernel,
and the fit is still (K + shift I) alpha = y. Read `compute_kernel_block`, then `ForceModel.fit`,
then `ForceModel.evaluate`.
"""

from array import array
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import batched, islice
from math import dist, exp, inf, sqrt, sumprod
from statistics import fmean
from typing import NamedTuple, Self

from glassware.core.errors import ConvergenceError
from glassware.core.indexing import find_maximum_index, select_items
from glassware.core.parallel import map_batches
from glassware.core.progress import track_progress
from glassware.core.types import Matrix, Row, Vector
from glassware.learning.estimator import Estimator
from glassware.learning.outliers import MAX_DISTANCE_RATIO, choose_range_limit
from glassware.linalg import (
    EPSILON,
    add_scaled,
    cholesky,
    combine,
    fill_upper_triangle,
    flatten_rows,
    multiply_vector,
    norm,
    solve_factored,
    transpose,
)
from glassware.linalg.conjugate_gradients import solve_by_partial_cholesky
from glassware.symmetry import Permutation, invert_permutation
from glassware.symmetry.variables import InternalVariables, Jacobian, compute_orbit_distances
from glassware.xyz import Frame, get_energies

POWERS = (2, 3)
POWER_SCALE = 0.027  # L in phi_n = sum_p x_p^n / (n L^(n-1)); about the largest change of an x_p
ENERGY_WEIGHT = 0.1  # per angstrom; it multiplies each energy equation, to give it a force's unit
ROUNDING_MARGIN = 1e-12  # added to the diagonal in proportion, to keep K positive definite
MAX_CHOLESKY_EQUATIONS = 1200  # above this, conjugate gradients are faster
RANK_FACTOR = 13.0  # of n unknowns, RANK_FACTOR sqrt(n) are eliminated before iterating
EQUATIONS_PER_ITERATION = 10  # n / 10 iterations take almost as long as Cholesky
KERNEL_BATCH_SIZE, PREDICTION_BATCH_SIZE = 4, 20  # frames in one task of an executor
MAX_CACHED_PREDICTIONS = 2000


@dataclass(frozen=True, slots=True)
class Sample:
    """A frame as equations: first its energy, then dE/dR for each column of its Jacobian."""

    x: Vector
    jacobian: Jacobian
    labels: Vector
    features: Matrix  # phi as each equation measures it: its value, then its derivatives


class Prediction(NamedTuple):
    energy: float
    forces: Matrix
    distance: float  # in x, to the nearest training frame under any permutation


def compute_power_sums(x: Vector, orbits: list[list[int]]) -> tuple[Vector, Matrix]:
    """Return phi = sum_{p in orbit} x_p^n / (n L^(n-1)) for each orbit and n, and each dphi/dx."""
    values, gradients = [], []
    for orbit in orbits:
        for n in POWERS:
            gradient = [0.0] * len(x)
            for p in orbit:
                gradient[p] = (x[p] / POWER_SCALE) ** (n - 1)
            values.append(sum(x[p] * gradient[p] for p in orbit) / n)
            gradients.append(gradient)
    return values, gradients


def create_samples(variables: InternalVariables, frames: Sequence[Frame]) -> list[Sample]:
    """Return the frames' equations. The energies are measured from their mean."""
    samples, energies = [], get_energies(frames)
    mean_energy = fmean(energies)
    for frame, energy in zip(track_progress(frames, "variables"), energies, strict=True):
        x, jacobian = variables.evaluate(frame.positions)
        gradient = [-component for component in flatten_rows(frame.forces or [])]
        coordinates = jacobian.find_independent_columns() if gradient else []
        jacobian = jacobian.select_columns(coordinates)
        labels = [ENERGY_WEIGHT * (energy - mean_energy), *select_items(gradient, coordinates)]
        columns = [
            [ENERGY_WEIGHT * value, *jacobian.project(slopes)]
            for value, slopes in zip(*compute_power_sums(x, variables.bonded_orbits), strict=True)
        ]
        samples.append(Sample(x, jacobian, labels, transpose(columns) or [[] for _ in labels]))
    return samples


def compute_kernel_block(
    a: Sample, b: Sample, group: list[Permutation], inverses: list[Permutation]
) -> Matrix:
    """Return the Matern kernel between each equation of a (the rows) and each of b (the columns).

    With delta = x_a - P x_b for a permutation matrix P, r = |delta|, u = J_a^T delta and
    v = (P J_b)^T delta, the block is the mean over the group of

        exp(-r) | 3 + 3 r + r^2     (1 + r) v^T                 |
                | -(1 + r) u        (1 + r) J_a^T P J_b - u v^T |
    """
    value, slopes, U, V, scaled_V = 0.0, [], [], [], []
    for g, inverse in zip(group, inverses, strict=True):
        delta = [x_p - b.x[q] for x_p, q in zip(a.x, g, strict=True)]
        r = norm(delta)
        decay = exp(-r) / len(group)
        value += decay * (3.0 + 3.0 * r + r * r)
        slopes.append(decay * (1.0 + r))
        U.append(a.jacobian.project(delta))
        V.append(b.jacobian.project(select_items(delta, inverse)))
        scaled_V.append([decay * v_j for v_j in V[-1]])

    w, u_by_row, v_by_column = ENERGY_WEIGHT, transpose(U), transpose(scaled_V)
    block = [[w * w * value, *(w * entry for entry in combine(slopes, V))]]
    linear_terms = _compute_linear_terms(a.jacobian, b.jacobian, group, slopes)
    for u, linear_row in zip(u_by_row, linear_terms, strict=True):
        row = [term - sumprod(u, v) for term, v in zip(linear_row, v_by_column, strict=True)]
        block.append([-w * sumprod(slopes, u), *row])
    return block


def _compute_linear_terms(
    J_a: Jacobian, J_b: Jacobian, group: list[Permutation], coefficients: Vector
) -> Matrix:
    """Return J_a^T C J_b for C = sum_g c_g P_g. Summing C first saves a product for each g."""
    C: list[defaultdict[int, float]] = [defaultdict(float) for _ in group[0]]
    for g, coefficient in zip(group, coefficients, strict=True):
        for p, q in enumerate(g):
            C[p][q] += coefficient
    rows = []
    for atom, slopes in J_a.columns:
        row = [0.0] * len(C)
        for p, slope in zip(J_a.variables_by_atom[atom], slopes, strict=True):
            for q, coefficient in C[p].items():
                row[q] += slope * coefficient
        rows.append(J_b.project(row))
    return rows


def _compute_lower_rows(
    samples: list[Sample], group: list[Permutation], indices: Sequence[int]
) -> list[array[float]]:
    """Return the rows of K for the samples at `indices`, as far as the diagonal block."""
    inverses, rows = [invert_permutation(g) for g in group], []
    for i in indices:
        a, earlier = samples[i], samples[: i + 1]
        blocks = [compute_kernel_block(a, b, group, inverses) for b in earlier]
        features = [phi for b in earlier for phi in b.features]
        for k, phi in enumerate(a.features):
            matern_row = [entry for block in blocks for entry in block[k]]
            rows.append(array("d", add_scaled(matern_row, 1.0, multiply_vector(features, phi))))
    return rows


def compute_kernel_matrix(
    samples: list[Sample], group: list[Permutation], executor: Executor | None = None
) -> list[array[float]]:
    """Return K for all equations. A row is an array, which needs a quarter of a list's memory."""
    compute_rows = partial(_compute_lower_rows, samples, group)
    K = map_batches(compute_rows, range(len(samples)), KERNEL_BATCH_SIZE, executor, "kernel blocks")
    for i, row in enumerate(K):
        row[i] *= 1.0 + ROUNDING_MARGIN
    return fill_upper_triangle(K)


def solve_equations(K: Sequence[Row], y: Vector, tolerance: float) -> Vector:
    """Solve K alpha = y by Cholesky, or if K is large, to a root-mean-square residual.

    Cholesky also takes over if the iterations are too slow to save any time.
    """
    n = len(K)
    if n > MAX_CHOLESKY_EQUATIONS:
        rank, max_iterations = round(RANK_FACTOR * sqrt(n)), n // EQUATIONS_PER_ITERATION
        with suppress(ConvergenceError):
            return solve_by_partial_cholesky(K, y, rank, tolerance * sqrt(n), max_iterations)
    return solve_factored(cholesky(K), y)


class ForceModel(Estimator):
    """E(x) = offset + sum_b (beta_b k(x, x_b) + v_b . dk(x, x_b)/dx_b), over the training frames.

    beta_b comes from the coefficient of frame b's energy, and v_b = J_b alpha_b from those of its
    forces. `tolerance`, in eV/angstrom, is where the iterative solver stops.
    """

    saved_fields = {
        "offset_": float,
        "X_": Matrix,
        "betas_": Vector,
        "vectors_": Matrix,
        "power_weights_": Vector,
        "radius_": float,
    }

    def __init__(
        self, variables: InternalVariables, shift: float = 1e-12, tolerance: float = 1e-4
    ) -> None:
        self.variables = variables
        self.shift = shift
        self.tolerance = tolerance

    def fit(self, frames: Sequence[Frame], executor: Executor | None = None) -> Self:
        """Solve (K + shift I) alpha = y. `variables` must be fitted already."""
        samples = create_samples(self.variables, frames)
        K = compute_kernel_matrix(samples, self.variables.group, executor)
        for i, row in enumerate(K):
            row[i] += self.shift
        y = [label for sample in samples for label in sample.labels]
        alpha = solve_equations(K, y, self.tolerance)
        return self.set_coefficients(samples, alpha, fmean(get_energies(frames)))

    def set_coefficients(self, samples: list[Sample], alpha: Vector, offset: float) -> Self:
        """Reduce each frame's coefficients to beta and v, so that prediction needs no Jacobian."""
        for cache_name in ("_shared_terms", "_prediction_cache"):
            vars(self).pop(cache_name, None)
        self.offset_, self.X_ = offset, [sample.x for sample in samples]
        self.betas_: Vector = []
        self.vectors_: Matrix = []
        coefficients = iter(alpha)
        for sample in samples:
            energy_alpha, *force_alpha = islice(coefficients, len(sample.labels))
            self.betas_.append(ENERGY_WEIGHT * energy_alpha)
            v = combine(force_alpha, sample.jacobian.expand_columns())
            self.vectors_.append(v or [0.0] * len(sample.x))
        self.power_weights_ = combine(alpha, [phi for s in samples for phi in s.features])
        self.radius_ = self._compute_radius()
        return self._record_input_schema(None, self.X_)

    def _compute_radius(self) -> float:
        """Return the distance within which nearly every training frame has a neighbour."""
        distances = [
            min(
                compute_orbit_distances(x, self.X_[:i] + self.X_[i + 1 :], self.variables.group),
                default=0.0,
            )
            for i, x in enumerate(self.X_)
        ]
        return max(choose_range_limit(distances, MAX_DISTANCE_RATIO), EPSILON)

    @property
    def symbols(self) -> list[str]:
        return self.variables.symbols

    @cached_property
    def _shared_terms(self) -> tuple[list[tuple[float, ...]], Vector, Matrix]:
        """Return each x_b, each v_b . x_b, and the matrix whose columns are all v_b and all x_b."""
        projections = [sumprod(v, x) for v, x in zip(self.vectors_, self.X_, strict=True)]
        return list(map(tuple, self.X_)), projections, transpose(self.vectors_ + self.X_)

    def _evaluate_matern_terms(self, x: tuple[float, ...]) -> tuple[float, Vector, float]:
        """Return E and dE/dx for one permutation of x, and the smallest r. With delta = x - x_b:

        E     = sum_b exp(-r) (beta_b (3 + 3 r + r^2) + (1 + r) v_b . delta)
        dE/dx = sum_b exp(-r) ((1 + r) v_b - (beta_b (1 + r) + v_b . delta) delta)
        """
        points, projections, basis = self._shared_terms
        energy, distances = 0.0, [dist(x, x_b) for x_b in points]
        v_weights, delta_weights = [], []
        terms = zip(distances, self.betas_, self.vectors_, projections, strict=True)
        for r, beta, v, v_dot_x_b in terms:
            decay, v_dot_delta = exp(-r), sumprod(v, x) - v_dot_x_b
            energy += decay * (beta * (3.0 + 3.0 * r + r * r) + (1.0 + r) * v_dot_delta)
            v_weights.append(decay * (1.0 + r))
            delta_weights.append(decay * (beta * (1.0 + r) + v_dot_delta))
        combination = multiply_vector(basis, v_weights + delta_weights)
        gradient = add_scaled(combination, -sum(delta_weights), x)
        return energy, gradient, min(distances)

    def evaluate(self, positions: Matrix) -> Prediction:
        """Return the energy, and the forces -J^T dE/dx, which are its exact derivative."""
        x, jacobian = self.variables.evaluate(positions)
        group = self.variables.group
        power_sums, power_gradients = compute_power_sums(x, self.variables.bonded_orbits)
        energy = sumprod(self.power_weights_, power_sums)
        gradient = combine(self.power_weights_, power_gradients) or [0.0] * len(x)
        nearest_distance = inf
        for g in group:
            value, slopes, distance = self._evaluate_matern_terms(tuple(select_items(x, g)))
            energy += value / len(group)
            for q, slope in zip(g, slopes, strict=True):
                gradient[q] += slope / len(group)
            nearest_distance = min(nearest_distance, distance)
        forces = [[-c for c in row] for row in batched(jacobian.project(gradient), 3, strict=True)]
        return Prediction(self.offset_ + energy, forces, nearest_distance)

    @cached_property
    def _prediction_cache(self) -> dict[tuple[float, ...], Prediction]:
        return {}

    def _evaluate_batch(self, geometries: Sequence[Matrix]) -> list[Prediction]:
        return [self.evaluate(positions) for positions in geometries]

    def _get_predictions(
        self, geometries: list[Matrix], executor: Executor | None = None
    ) -> list[Prediction]:
        """Evaluate each geometry once for its energy, its forces and its novelty."""
        cache, keys = self._prediction_cache, [tuple(flatten_rows(r)) for r in geometries]
        known = {key: cache[key] for key in keys if key in cache}
        missing = {key: r for key, r in zip(keys, geometries, strict=True) if key not in known}
        predictions = map_batches(
            self._evaluate_batch,
            [*missing.values()],
            PREDICTION_BATCH_SIZE,
            executor,
            "predictions",
        )
        known.update(zip(missing, predictions, strict=True))
        if len(cache) + len(missing) > MAX_CACHED_PREDICTIONS:
            cache.clear()
        cache.update(islice(known.items(), MAX_CACHED_PREDICTIONS))
        return [known[key] for key in keys]

    def compute_energies(self, geometries: list[Matrix]) -> Vector:
        return [prediction.energy for prediction in self._get_predictions(geometries)]

    def compute_forces(self, positions: Matrix) -> Matrix:
        return self._get_predictions([positions])[0].forces

    def assess_geometries(
        self, geometries: list[Matrix], executor: Executor | None
    ) -> list[tuple[float, float]]:
        """Return each energy, and each distance to the nearest training frame over `radius_`."""
        predictions = self._get_predictions(geometries, executor)
        return [(p.energy, p.distance / self.radius_) for p in predictions]

    def select_informative(self, geometries: list[Matrix], count: int) -> list[int]:
        """Return indices of geometries, each the farthest from the training frames and the rest."""
        X = [self.variables.evaluate(positions)[0] for positions in geometries]
        distances = [prediction.distance for prediction in self._get_predictions(geometries)]
        chosen: list[int] = []
        while len(chosen) < count and max(distances, default=0.0) > 0.0:
            chosen.append(find_maximum_index(distances))
            new_distances = compute_orbit_distances(X[chosen[-1]], X, self.variables.group)
            distances = list(map(min, distances, new_distances, strict=True))
        return chosen
