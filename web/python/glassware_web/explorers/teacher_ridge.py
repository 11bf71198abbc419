"""Pseudo-label selection on the test problem of chapter 9, for a range of teachers."""

import random
from dataclasses import dataclass
from functools import cache
from statistics import fmean
from typing import TypedDict

from demos.covariate_shift import (
    PiecewiseLinearPath,
    compute_true_value,
    draw_points,
    fit_min_kernel,
)
from glassware.core.indexing import select_items
from glassware.core.progress import track_progress
from glassware.core.types import Row, Vector
from glassware.linalg import transpose
from krr import LabelledRows, compute_risks, select_by_pseudo_labels, select_lowest_risk_index

HALF_SIZE, TARGET_SIZE = 1000, 200
DENSITY_RATIO = 13  # of the source's left half to its right half; the target has the reverse
GRID = [i / 200 for i in range(201)]
PLOT_STRIDE = 3  # every third source point is drawn


@dataclass(frozen=True, slots=True, kw_only=True)
class Trial:
    """One random data set. Each list has an entry for each teacher."""

    D2: LabelledRows
    candidates: PiecewiseLinearPath
    chosen_indices: list[int]
    chosen_risks: Vector
    teacher_risks: Vector
    source_validation_risk: float
    oracle_risk: float


class MeanRisks(TypedDict):
    """The excess risks on the target, averaged over the trials."""

    teacher: Vector
    chosen: Vector
    source_validation: float
    oracle: float


class TeacherView(TypedDict):
    shift: float
    teacher_risk: float  # the mean at this shift
    chosen_risk: float
    x: Vector  # a sample of the teacher's training data
    y: Vector
    grid: Vector
    true_curve: Vector
    teacher_curve: Vector
    chosen_curve: Vector
    risks: MeanRisks


def _draw_source_half(rng: random.Random) -> LabelledRows:
    X = draw_points(HALF_SIZE, DENSITY_RATIO / (DENSITY_RATIO + 1), rng)
    return LabelledRows(X, [compute_true_value(x) + rng.gauss(0.0, 1.0) for (x,) in X])


def run_trial(seed: int, shifts: Row) -> Trial:
    """The candidates and the teachers have the same shifts."""
    rng = random.Random(seed)
    D1, D2 = _draw_source_half(rng), _draw_source_half(rng)
    X_target = draw_points(TARGET_SIZE, 1 / (DENSITY_RATIO + 1), rng)
    truth = [compute_true_value(x) for (x,) in X_target]
    selection = select_by_pseudo_labels(fit_min_kernel, D1, D2, X_target, shifts, shifts)
    risks = compute_risks(selection.predictions, truth)
    validated_index = select_lowest_risk_index(selection.candidates.predict(D2.X), D2.y)
    return Trial(
        D2=D2,
        candidates=selection.candidates,
        chosen_indices=selection.candidate_by_teacher,
        chosen_risks=select_items(risks, selection.candidate_by_teacher),
        teacher_risks=compute_risks(selection.pseudo_labels, truth),
        source_validation_risk=risks[validated_index],
        oracle_risk=min(risks),
    )


@cache
def _run_trials(trial_count: int, shifts: tuple[float, ...]) -> list[Trial]:
    return [
        run_trial(seed, shifts) for seed in track_progress(range(trial_count), "Running trials")
    ]


def average_risks(trials: list[Trial]) -> MeanRisks:
    return {
        "teacher": list(map(fmean, transpose(t.teacher_risks for t in trials))),
        "chosen": list(map(fmean, transpose(t.chosen_risks for t in trials))),
        "source_validation": fmean(t.source_validation_risk for t in trials),
        "oracle": fmean(t.oracle_risk for t in trials),
    }


def compute_view(shifts: Row, shift_index: int, trial_count: int, trial_index: int) -> TeacherView:
    """Return one trial's teacher at shifts[shift_index], its choice, and the mean risks."""
    trials = _run_trials(trial_count, tuple(shifts))
    trial, X_grid = trials[trial_index], [[x] for x in GRID]
    teacher = fit_min_kernel(trial.D2.X, trial.D2.y, [shifts[shift_index]])
    risks = average_risks(trials)
    return {
        "shift": shifts[shift_index],
        "teacher_risk": risks["teacher"][shift_index],
        "chosen_risk": risks["chosen"][shift_index],
        "x": [x for (x,) in trial.D2.X[::PLOT_STRIDE]],
        "y": trial.D2.y[::PLOT_STRIDE],
        "grid": GRID,
        "true_curve": list(map(compute_true_value, GRID)),
        "teacher_curve": teacher.predict(X_grid)[0],
        "chosen_curve": trial.candidates.predict(X_grid)[trial.chosen_indices[shift_index]],
        "risks": risks,
    }
