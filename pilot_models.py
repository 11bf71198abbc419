"""Small, quick models that check a potential's labels before the real fit.

A pilot is fitted on a random sample of the frames, less those that disagree with the rest. It then
predicts every frame, and a frame that it gets far wrong has a wrong label.
"""

from dataclasses import dataclass
from itertools import accumulate, pairwise
from math import dist, exp, sqrt, sumprod
from statistics import median

from energy_model import build_descriptors_by_degree, fit_scaler, sample_indices
from force_model import ForceModel, Prediction, Sample, compute_kernel_matrix, create_samples
from glassware.core.errors import InputError
from glassware.core.indexing import find_minimum_index, select_items
from glassware.core.progress import track_progress
from glassware.core.types import Matrix, Vector
from glassware.geometry import Bond
from glassware.learning.kernels import choose_gamma, compute_gram_matrix, create_kernel
from glassware.learning.outliers import extract_submatrix, find_outliers, fit_trimmed
from glassware.linalg import flatten_rows, norm
from glassware.metrics import compute_correlation, compute_deviation
from glassware.symmetry.variables import (
    InternalVariables,
    compute_orbit_distances,
    count_internal_coordinates,
)
from glassware.xyz import Frame, get_energies
from krr import compute_leave_one_out_errors

ENERGY_PILOT_FRAMES, ENERGY_PILOT_WIDTH, ENERGY_PILOT_SHIFT = 150, 30.0, 1e-7
FORCE_PILOT_EQUATIONS, MIN_FORCE_PILOT_FRAMES, FORCE_PILOT_SHIFT = 330, 7, 1e-9
ENERGY_OUTLIER_FACTOR, FORCE_OUTLIER_FACTOR = 15.0, 6.0  # times the pilot's median error
MEAN_FRAMES = 100  # the sample that gives the mean of each variable
SHIFTS = [1e-12, 1e-10, 1e-8, 1e-6, 1e-4, 1e-2]
SHIFT_ERROR_MARGIN = 1.1  # a larger shift must lower the leave-one-out error by this factor
TOLERANCE_FRACTION = 0.02  # of the pilot's error; the solver's residual may be that large
SCALE_CHECK_FRAMES, MIN_SCALE_CORRELATION, MAX_SCALE_RATIO = 40, 0.8, 1.6


@dataclass(frozen=True, slots=True, kw_only=True)
class ForceScreening:
    """The frames with wrong labels, and the settings of a `ForceModel` for the others."""

    outlier_indices: list[int]
    variables: InternalVariables
    shift: float
    tolerance: float


def _find_energy_outliers(energies: Vector, predictions: Vector, distances: Vector) -> list[int]:
    """Return the wrong energies. The predictions may be on another zero of energy."""
    residuals = [true - predicted for true, predicted in zip(energies, predictions, strict=True)]
    offset, typical_prediction = median(residuals), median(predictions)
    errors = [abs(residual - offset) for residual in residuals]
    magnitudes = [abs(predicted - typical_prediction) for predicted in predictions]
    return find_outliers(errors, magnitudes, distances, ENERGY_OUTLIER_FACTOR)


def screen_energies(frames: list[Frame], bonds: list[Bond], seed: int) -> list[int]:
    """Return the indices of the frames with wrong energies, by KRR on low-degree invariants."""
    descriptors_by_degree = build_descriptors_by_degree(frames[0].symbols, bonds, max_degree=2)
    descriptors = descriptors_by_degree[max(descriptors_by_degree)].set_params(variable="inverse")
    invariants, energies = descriptors.transform(frames), get_energies(frames)
    pilot = sample_indices(len(frames), min(ENERGY_PILOT_FRAMES, len(frames) // 2), seed)
    Z = list(map(tuple, fit_scaler(select_items(invariants, pilot)).transform(invariants)))
    Z_pilot = [list(Z[i]) for i in pilot]
    gamma = choose_gamma("rbf", None, Z_pilot) / ENERGY_PILOT_WIDTH
    typical_energy = median(energies)
    kept, alpha = fit_trimmed(
        compute_gram_matrix(create_kernel("rbf", gamma), Z_pilot),
        [energies[i] - typical_energy for i in pilot],
        [[i] for i in range(len(pilot))],
        ENERGY_PILOT_SHIFT,
    )
    centres, coefficients = select_items(Z, select_items(pilot, kept)), select_items(alpha, kept)
    predictions, distances = [], []
    for z in track_progress(Z, "checking energies"):
        centre_distances = [dist(z, centre) for centre in centres]
        predictions.append(sumprod(coefficients, [exp(-gamma * d**2) for d in centre_distances]))
        distances.append(min(centre_distances))
    return _find_energy_outliers(energies, predictions, distances)


def _find_force_outliers(frames: list[Frame], predictions: list[Prediction]) -> list[int]:
    """Return the frames with wrong forces, by the root-mean-square error of the components."""
    indices, errors, magnitudes = [], [], []
    for i, (frame, prediction) in enumerate(zip(frames, predictions, strict=True)):
        if frame.forces is not None:
            predicted = flatten_rows(prediction.forces)
            indices.append(i)
            errors.append(dist(flatten_rows(frame.forces), predicted) / sqrt(len(predicted)))
            magnitudes.append(norm(predicted) / sqrt(len(predicted)))
    distances = [predictions[i].distance for i in indices]
    return select_items(indices, find_outliers(errors, magnitudes, distances, FORCE_OUTLIER_FACTOR))


def _require_consistent_scale(
    frames: list[Frame], predictions: list[Prediction], variables: InternalVariables
) -> None:
    """Raise InputError if the forces are a multiple of the negative gradient of the energies.

    The predicted energies come from the forces alone. They are compared by their differences
    between neighbouring frames, which do not depend on the offset between two distant conformers.
    """
    indices = sorted(range(len(frames)), key=lambda i: predictions[i].distance)
    indices = indices[: min(SCALE_CHECK_FRAMES, 3 * len(frames) // 4 + 1)]
    X = [variables.evaluate(frames[i].positions)[0] for i in indices]
    energies, true_steps, predicted_steps = get_energies(frames), [], []
    for k in range(1, len(indices)):
        neighbour = find_minimum_index(compute_orbit_distances(X[k], X[:k], variables.group))
        i, j = indices[k], indices[neighbour]
        true_steps.append(energies[i] - energies[j])
        predicted_steps.append(predictions[i].energy - predictions[j].energy)
    correlation = compute_correlation(true_steps, predicted_steps)
    if abs(correlation) < MIN_SCALE_CORRELATION:
        return
    ratio = correlation * compute_deviation(predicted_steps) / compute_deviation(true_steps)
    if not 1.0 / MAX_SCALE_RATIO <= ratio <= MAX_SCALE_RATIO:
        raise InputError(
            f"the forces are about {ratio:.2g} times the negative gradient of the energies. Give "
            "forces, not gradients, in the unit of the energies over that of the positions"
        )


def _choose_shift(K: Matrix, y: Vector) -> tuple[float, float]:
    """Return the smallest shift whose leave-one-out error is near the best, and that error.

    A larger model suffers more from a large shift, so only evident noise in the labels gets one.
    """
    errors = [norm(compute_leave_one_out_errors(K, y, s)) / sqrt(len(y)) for s in SHIFTS]
    index = next(i for i, error in enumerate(errors) if error <= SHIFT_ERROR_MARGIN * min(errors))
    return SHIFTS[index], errors[index]


def _list_force_rows(samples: list[Sample]) -> list[list[int]]:
    """Return the indices of each sample's force equations. Its first equation is the energy."""
    bounds = accumulate((len(sample.labels) for sample in samples), initial=0)
    return [list(range(start + 1, end)) for start, end in pairwise(bounds)]


def screen_forces(frames: list[Frame], bonds: list[Bond]) -> ForceScreening:
    """Check frames that are in random order, with a pilot that is fitted on forces alone."""
    symbols = frames[0].symbols
    variables = InternalVariables(symbols, bonds).fit([f.positions for f in frames[:MEAN_FRAMES]])
    candidates = [i for i, frame in enumerate(frames) if frame.forces is not None]
    pilot_count = FORCE_PILOT_EQUATIONS // count_internal_coordinates(len(symbols))
    pilot_count = min(max(pilot_count, MIN_FORCE_PILOT_FRAMES), (len(candidates) + 1) // 2)
    samples = create_samples(variables, select_items(frames, candidates[:pilot_count]))
    K = compute_kernel_matrix(samples, variables.group)
    y = [label for sample in samples for label in sample.labels]
    force_rows = _list_force_rows(samples)
    kept, alpha = fit_trimmed(K, y, force_rows, FORCE_PILOT_SHIFT)
    kept_alpha = [a for k in kept for a in [0.0, *select_items(alpha, force_rows[k])]]
    pilot = ForceModel(variables).set_coefficients(select_items(samples, kept), kept_alpha, 0.0)

    predictions = [pilot.evaluate(f.positions) for f in track_progress(frames, "checking labels")]
    energies, distances = [p.energy for p in predictions], [p.distance for p in predictions]
    outliers = set(_find_energy_outliers(get_energies(frames), energies, distances))
    inliers = [i for i in range(len(frames)) if i not in outliers]
    _require_consistent_scale(
        select_items(frames, inliers), select_items(predictions, inliers), variables
    )
    outliers.update(_find_force_outliers(frames, predictions))
    rows = [i for k in kept for i in force_rows[k]]
    shift, error = _choose_shift(extract_submatrix(K, rows), select_items(y, rows))
    return ForceScreening(
        outlier_indices=sorted(outliers),
        variables=variables,
        shift=shift,
        tolerance=TOLERANCE_FRACTION * error,
    )
