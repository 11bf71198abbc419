"""The errors of a potential on labelled frames, for the reports of `potential`."""

from concurrent.futures import Executor
from itertools import batched
from math import dist
from statistics import fmean
from typing import Any, NamedTuple, TypedDict

from glassware.core.indexing import select_items
from glassware.core.types import Matrix, Vector
from glassware.geometry import compute_distances
from glassware.io.text import format_section, format_table
from glassware.linalg import flatten_rows
from glassware.metrics import mae, rmse
from glassware.neighbours import find_nearest_index
from glassware.xyz import Frame, get_energies
from potential import Potential

BATCH_SIZE = 1000  # a potential caches this many predictions, so each is computed once


class Comparison(TypedDict):
    """An entry for each frame. A frame's forces are one flat list, empty without labels."""

    true: Vector
    predicted: Vector
    in_range: list[bool]
    true_forces: Matrix
    predicted_forces: Matrix


class HoldoutTest(Comparison):
    sizes: list[int]
    errors: dict[str, Vector]  # the RMSE and the MAE of the energies, by predictor
    force_errors: dict[str, Vector]  # empty if the frames have no forces
    outside: int
    choices: dict[str, Any]


class Errors(TypedDict):
    frames: int
    energy: Vector | None  # the RMSE and the MAE
    force: Vector | None


class FileTest(Comparison):
    copies: int  # of training frames, which are not scored
    errors: dict[str, Errors]  # for "all", "in range" and "out of range"


class HoldoutTask(NamedTuple):
    model: Potential
    train: list[Frame]  # with labels that are already checked
    test: list[Frame]


def compare_with_labels(
    model: Potential, frames: list[Frame], executor: Executor | None
) -> Comparison:
    predicted, novelties, predicted_forces = [], [], []
    for batch in batched(frames, BATCH_SIZE, strict=False):
        assessment = model.assess_geometries(batch, executor)
        predicted += assessment.energies
        novelties += assessment.novelties
        predicted_forces += [flatten_rows(model.forces(f)) if f.forces else [] for f in batch]
    return {
        "true": get_energies(frames),
        "predicted": predicted,
        "in_range": [novelty <= 1.0 for novelty in novelties],
        "true_forces": [flatten_rows(frame.forces or []) for frame in frames],
        "predicted_forces": predicted_forces,
    }


def _compute_errors(true: Vector, predicted: Vector) -> Vector:
    return [rmse(true, predicted), mae(true, predicted)]


def run_holdout_test(task: HoldoutTask, executor: Executor | None = None) -> HoldoutTest:
    """Fit the training frames, and score on the test frames, whose labels the model never sees."""
    training_set = task.model.prepare_training_set(task.train, check_energies=False)
    targets = [frame.positions for frame in task.test]
    model = task.model.fit_training_set(training_set, targets, executor)
    train = select_items(task.train, model.training_indices_)
    comparison = compare_with_labels(model, task.test, executor)
    training_energies = get_energies(train)
    training_distances = [tuple(compute_distances(frame.positions)) for frame in train]
    nearest_indices = [
        find_nearest_index(tuple(compute_distances(frame.positions)), training_distances, dist)
        for frame in task.test
    ]
    predictions = {
        "potential": comparison["predicted"],
        "nearest training frame": select_items(training_energies, nearest_indices),
        "mean training energy": [fmean(training_energies)] * len(task.test),
    }
    force_errors = {}
    if true_forces := flatten_rows(comparison["true_forces"]):
        force_errors = {
            "potential": _compute_errors(true_forces, flatten_rows(comparison["predicted_forces"])),
            "zero force": _compute_errors(true_forces, [0.0] * len(true_forces)),
        }
    return {
        **comparison,
        "sizes": [len(train), len(task.test)],
        "errors": {name: _compute_errors(comparison["true"], p) for name, p in predictions.items()},
        "force_errors": force_errors,
        "outside": comparison["in_range"].count(False),
        "choices": model.choices(),
    }


def _format_errors(errors: Vector | None) -> list[str | None]:
    return [f"{error:.3g}" for error in errors] if errors else [None, None]


def _format_predictor_table(errors_by_predictor: dict[str, Vector], unit: str) -> str:
    rows = [[name, *_format_errors(errors)] for name, errors in errors_by_predictor.items()]
    return format_table(["", f"RMSE/{unit}", f"MAE/{unit}"], rows)


def format_holdout_test(title: str, data: HoldoutTest) -> str:
    ours = data["errors"]["potential"][0]
    baseline = min(errors[0] for name, errors in data["errors"].items() if name != "potential")
    verdict = (
        f"{baseline / ours:.1f} times better than" if 0 < ours < baseline else "no better than"
    )
    choices = data["choices"]
    method = (
        "it was fitted on energies and forces"
        if choices["variable"] == "internal"
        else f"it chose {choices['variable']} variables up to degree {choices['degree']}"
    )
    force_errors = data["force_errors"]
    return format_section(
        title.format(*data["sizes"]),
        _format_predictor_table(data["errors"], "eV"),
        _format_predictor_table(force_errors, "(eV/A)") if force_errors else "",
        f"The potential is {verdict} the better baseline. It marks {data['outside']} of the "
        f"{data['sizes'][1]} frames as outside its range, and {method}.",
    )


def _summarise_errors(comparison: Comparison, indices: list[int]) -> Errors:
    true, predicted = (select_items(comparison[k], indices) for k in ("true", "predicted"))
    true_forces = flatten_rows(select_items(comparison["true_forces"], indices))
    predicted_forces = flatten_rows(select_items(comparison["predicted_forces"], indices))
    return {
        "frames": len(indices),
        "energy": _compute_errors(true, predicted) if true else None,
        "force": _compute_errors(true_forces, predicted_forces) if true_forces else None,
    }


def score_frames(
    model: Potential, frames: list[Frame], executor: Executor | None, copy_count: int = 0
) -> FileTest:
    """Return the errors on all frames, on those in range, and on those out of range."""
    comparison = compare_with_labels(model, frames, executor)
    flags = comparison["in_range"]
    groups = {
        "all": list(range(len(frames))),
        "in range": [i for i, is_in_range in enumerate(flags) if is_in_range],
        "out of range": [i for i, is_in_range in enumerate(flags) if not is_in_range],
    }
    errors = {name: _summarise_errors(comparison, indices) for name, indices in groups.items()}
    return {**comparison, "copies": copy_count, "errors": errors}


def format_file_test(data: FileTest) -> str:
    header = ["", "frames", "energy RMSE/eV", "MAE/eV", "force RMSE/(eV/A)", "MAE/(eV/A)"]
    rows = [
        [name, e["frames"], *_format_errors(e["energy"]), *_format_errors(e["force"])]
        for name, e in data["errors"].items()
    ]
    copies = f"Frames that copy a training frame, and are not scored: {data['copies']}."
    return format_section(
        "Errors on the labelled test frames",
        format_table(header, rows),
        copies if data["copies"] else "",
    )
