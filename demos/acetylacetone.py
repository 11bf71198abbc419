"""Acetylacetone from DFT: the pseudo-label article's question, from 300 K to 600 K."""

from collections.abc import Iterator
from statistics import fmean
from typing import TypedDict

from force_model import ForceModel, compute_kernel_matrix, create_samples, solve_equations
from glassware.core.experiment import Experiment, RunSettings, Section
from glassware.core.indexing import find_maximum_index, find_minimum_index, select_items
from glassware.core.types import Vector
from glassware.dft_data import load_acetylacetone
from glassware.io.text import format_section, format_table
from glassware.linalg import add_to_diagonal, flatten_rows
from glassware.metrics import mae
from glassware.symmetry.variables import InternalVariables
from glassware.xyz import Frame, get_energies
from krr import select_lowest_risk_index
from potential import Potential

from .force_errors import MEV_PER_EV, Errors, flatten_forces, measure_errors

CLASSROOM_EQUATIONS, FULL_EQUATIONS = 640, 4000  # a frame gives 40
CLASSROOM_TEST_FRAMES = 15
CLASSROOM_HALF_SIZE, FULL_HALF_SIZE = 6, 30  # frames in each of D1 and D2
SHIFTS = [1e-12, 1e-9, 1e-6]
TEACHER_SHIFT = 1e-12
TOLERANCE = 1e-3  # eV/angstrom
MIN_USEFUL_GAIN = 0.02  # of the error; a smaller difference between two rules counts as none


class TemperatureErrors(TypedDict):
    frames: int
    offered: int
    errors: dict[str, Errors]  # by the test frames' temperature


class ShiftSelection(TypedDict):
    frames: int  # in each half
    shifts: Vector
    errors: Vector  # each candidate's force MAE at 600 K, in meV/angstrom
    chosen: dict[str, int]  # the candidate's index, by rule


class ProtonPath(TypedDict):
    dft: Vector  # in meV above the first frame
    predicted: Vector
    in_range: list[bool]


def format_temperatures(data: TemperatureErrors) -> str:
    errors = data["errors"]
    rows = [
        [name, e["frames"], f"{e['energy']:.1f}", f"{e['force']:.1f}", f"{e['in_range']:.0%}"]
        for name, e in errors.items()
    ]
    return format_section(
        f"Fitted on {data['frames']} of {data['offered']} frames at 300 K",
        format_table(["test", "frames", "energy MAE/meV", "force MAE/(meV/A)", "in range"], rows),
        f"At 600 K the force error is {errors['600 K']['force'] / errors['300 K']['force']:.1f} "
        "times that at the training temperature.",
    )


def fit_shift_path(
    variables: InternalVariables, frames: list[Frame], shifts: Vector
) -> Iterator[ForceModel]:
    """Yield a model for each shift, from one kernel matrix."""
    samples = create_samples(variables, frames)
    K = [list(row) for row in compute_kernel_matrix(samples, variables.group)]
    y, offset = flatten_rows(sample.labels for sample in samples), fmean(get_energies(frames))
    for shift in shifts:
        alpha = solve_equations(add_to_diagonal(K, shift), y, TOLERANCE)
        yield ForceModel(variables, shift).set_coefficients(samples, alpha, offset)


def predict_forces(model: ForceModel, frames: list[Frame]) -> Vector:
    return flatten_rows(flatten_rows(model.compute_forces(frame.positions)) for frame in frames)


def compare_selection_rules(
    variables: InternalVariables, D1: list[Frame], D2: list[Frame], target: list[Frame]
) -> ShiftSelection:
    """Choose among candidates fitted on D1. Only the oracle sees the target's labels."""
    candidates = list(fit_shift_path(variables, D1, SHIFTS))
    (teacher,) = fit_shift_path(variables, D2, [TEACHER_SHIFT])
    source_predictions = [predict_forces(candidate, D2) for candidate in candidates]
    predictions = [predict_forces(candidate, target) for candidate in candidates]
    errors = [MEV_PER_EV * mae(flatten_forces(target), predicted) for predicted in predictions]
    return {
        "frames": len(D1),
        "shifts": SHIFTS,
        "errors": errors,
        "chosen": {
            "source validation": select_lowest_risk_index(source_predictions, flatten_forces(D2)),
            "pseudo-labels": select_lowest_risk_index(predictions, predict_forces(teacher, target)),
            "oracle": find_minimum_index(errors),
        },
    }


def format_selection(data: ShiftSelection) -> str:
    chosen, errors = data["chosen"], data["errors"]
    rows = [[rule, f"{data['shifts'][i]:g}", f"{errors[i]:.1f}"] for rule, i in chosen.items()]
    source_error = errors[chosen["source validation"]]
    gain = 1.0 - errors[chosen["pseudo-labels"]] / source_error
    return format_section(
        f"Choosing the shift for 600 K, with two halves of {data['frames']} frames",
        format_table(["rule", "shift", "force MAE at 600 K/(meV/A)"], rows),
        f"Pseudo-labels {'help' if gain > MIN_USEFUL_GAIN else 'do not help'} here: their gain "
        f"over source validation is {gain:.1%}. Even the oracle, which sees the labels at 600 K, "
        f"gains {1.0 - min(errors) / source_error:.1%}.",
    )


def predict_proton_path(model: Potential) -> ProtonPath:
    frames = load_acetylacetone("proton_transfer")
    dft, predicted = get_energies(frames), model.energies(frames)
    return {
        "dft": [MEV_PER_EV * (energy - dft[0]) for energy in dft],
        "predicted": [MEV_PER_EV * (energy - predicted[0]) for energy in predicted],
        "in_range": [novelty <= 1.0 for novelty in model.novelties(frames)],
    }


def format_proton_path(data: ProtonPath) -> str:
    dft, predicted = data["dft"], data["predicted"]
    rows = [
        [i + 1, f"{dft[i]:.1f}", f"{predicted[i]:.1f}", data["in_range"][i]]
        for i in range(len(dft))
    ]
    top = find_maximum_index(dft)
    return format_section(
        "The proton's path between the oxygens: meV above the first frame",
        format_table(["frame", "DFT", "potential", "in range"], rows),
        f"DFT's barrier, at frame {top + 1}, is {dft[top]:.1f} meV. There the potential gives "
        f"{predicted[top]:.1f} meV, an error of {predicted[top] - dft[top]:+.1f} meV.",
    )


def compute_sections(settings: RunSettings) -> Iterator[Section]:
    frames = load_acetylacetone("train_300k")
    test_count = None if settings.full else CLASSROOM_TEST_FRAMES
    tests = {f"{T} K": load_acetylacetone(f"test_{T}k", test_count) for T in (300, 600)}
    max_equations = FULL_EQUATIONS if settings.full else CLASSROOM_EQUATIONS
    model = Potential(seed=settings.seed, max_equations=max_equations)
    training_set = model.prepare_training_set(frames)
    model.fit_training_set(training_set, executor=settings.executor)
    errors = TemperatureErrors(
        frames=len(model.training_indices_),
        offered=len(frames),
        errors={
            name: measure_errors(model, test, settings.executor) for name, test in tests.items()
        },
    )
    yield Section("temperatures", errors, format_temperatures)

    half_size = FULL_HALF_SIZE if settings.full else CLASSROOM_HALF_SIZE
    source = select_items(
        training_set.labelled.frames, training_set.usable_indices[: 2 * half_size]
    )
    variables = InternalVariables(model.symbols, model.bonds_).fit([f.positions for f in source])
    selection = compare_selection_rules(
        variables, source[:half_size], source[half_size:], tests["600 K"]
    )
    yield Section("pseudo_labels", selection, format_selection)
    yield Section("proton_transfer", predict_proton_path(model), format_proton_path)


EXPERIMENT = Experiment(
    name="acetylacetone",
    summary="lesson 2 on DFT data: from 300 K to 600 K, and a proton transfer",
    title="extrapolating a DFT force field to a higher temperature",
    compute_sections=compute_sections,
)
