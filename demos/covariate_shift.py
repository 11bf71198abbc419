"""Lesson 2 on the method's own test problem (K. Wang, arXiv:2302.10160): when does it help?"""

import random
from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby, pairwise
from math import cos, pi, sqrt
from typing import TypedDict

from glassware.core.experiment import Experiment, RunSettings, Section
from glassware.core.indexing import find_minimum_index, select_items
from glassware.core.types import Matrix, Row, Summary, Vector
from glassware.core.validation import create_random_generator
from glassware.io.text import format_list, format_section, format_table
from glassware.linalg import add_scaled, transpose
from glassware.metrics import summarise
from krr import LabelledRows, compute_risks, select_by_pseudo_labels, select_lowest_risk_index

CASES = ((500, 5, 60), (2000, 13, 40), (8000, 20, 25))  # n, B, and the trials at classroom size
METHODS = ("source validation", "pseudo-labels", "oracle")


def compute_true_value(x: float) -> float:
    return cos(2.0 * pi * x) - 1.0


def draw_points(n: int, left_fraction: float, rng: random.Random) -> Matrix:
    """Return n sorted points of (0, 1], with this fraction of them expected in the left half."""
    points = []
    for _ in range(n):
        x = 1.0 - rng.random()
        points.append(x / 2.0 if rng.random() < left_fraction else (x + 1.0) / 2.0)
    return [[x] for x in sorted(points)]


@dataclass(frozen=True, slots=True)
class PiecewiseLinearPath:
    """For each shift, a function with these values at the knots, and linear between them."""

    knots: Vector
    values: Matrix

    def predict(self, X: Matrix) -> Matrix:
        """Return f_i + t (f_{i+1} - f_i), where x lies a fraction t of the way to knot i + 1."""
        segments = []
        for j, run in groupby([x for (x,) in X], partial(bisect, self.knots)):
            start, length = self.knots[j - 1], self.knots[j] - self.knots[j - 1]
            segments.append((j - 1, j, [(x - start) / length for x in run]))
        predictions = []
        for f in self.values:
            values = []
            for i, j, fractions in segments:
                base, rise = f[i], f[j] - f[i]
                for t in fractions:
                    values.append(base + t * rise)
            predictions.append(values)
        return predictions


def smooth_random_walk(gaps: Row, y: Row, noise: float) -> Vector:
    """Return the posterior mean of a random walk from f(0) = 0, at 0 and at each observation.

    The walk's variance grows by each gap, and `noise` is the variance of an observation. A Kalman
    filter runs forwards, and then each mean moves towards its successor's final value.
    """
    mean = variance = 0.0
    means, weights = [], []
    for gap, value in zip(gaps, y, strict=True):
        prior = variance + gap
        means.append(mean)
        weights.append(variance / prior)
        gain = prior / (prior + noise)
        mean += gain * (value - mean)
        variance = gain * noise
    f = [mean]
    for filtered, weight in zip(reversed(means), reversed(weights), strict=True):
        mean = filtered + weight * (mean - filtered)
        f.append(mean)
    return f[::-1]


def fit_min_kernel(X: Matrix, y: Row, shifts: Row) -> PiecewiseLinearPath:
    """Fit KRR with k(x, z) = min(x, z) on sorted points, in n steps per shift.

    That kernel is the covariance of a random walk, and KRR is its posterior mean under noise whose
    variance is the shift. Each fit is constant after the last point.
    """
    knots = [0.0] + [x for (x,) in X]
    gaps = [b - a for a, b in pairwise(knots)]
    fits = [smooth_random_walk(gaps, y, shift) for shift in shifts]
    return PiecewiseLinearPath([*knots, 2.0], [[*f, f[-1]] for f in fits])


class ShiftTrial(TypedDict):
    risks: Vector  # the excess risk on the target, for each of METHODS
    curves: Matrix  # their fits on a grid, and then the true function
    points: Matrix  # a sample of the source: its x, and its y


def run_trial(n: int, B: int, seed: int) -> ShiftTrial:
    rng, half = create_random_generator(seed), n // 2
    halves = [draw_points(half, B / (B + 1), rng) for _ in range(2)]
    D1, D2 = (
        LabelledRows(X, [compute_true_value(x) + rng.gauss(0.0, 1.0) for (x,) in X]) for X in halves
    )
    X_target = draw_points(n, 1 / (B + 1), rng)
    shifts = [2**k * half / (10 * n) for k in range((10 * n).bit_length())]
    selection = select_by_pseudo_labels(fit_min_kernel, D1, D2, X_target, shifts, shifts[:1])
    risks = compute_risks(selection.predictions, [compute_true_value(x) for (x,) in X_target])
    selected = [
        select_lowest_risk_index(selection.candidates.predict(D2.X), D2.y),
        selection.candidate_index,
        find_minimum_index(risks),
    ]
    grid, stride = [i / 100 for i in range(101)], half // 250
    curves = select_items(selection.candidates.predict([[x] for x in grid]), selected)
    return {
        "risks": select_items(risks, selected),
        "curves": [*curves, list(map(compute_true_value, grid))],
        "points": [[x for (x,) in D1.X[::stride]], D1.y[::stride]],
    }


class Estimate(Summary):
    error: float  # the standard error of the mean


class ShiftCase(TypedDict):
    n: int
    B: int
    risks: dict[str, Estimate]
    gain: Estimate
    example: ShiftTrial


class ShiftCases(TypedDict):
    cases: list[ShiftCase]


def estimate_mean(values: Row) -> Estimate:
    summary = summarise(values)
    return {**summary, "error": summary["sd"] / sqrt(summary["n"])}


def run_case(settings: RunSettings, n: int, B: int, classroom_count: int) -> ShiftCase:
    seeds = settings.list_seeds(classroom_count, 1000)
    results = settings.map(partial(run_trial, n, B), seeds, f"n = {n}, trials")
    risks = dict(zip(METHODS, transpose(r["risks"] for r in results), strict=True))
    return {
        "n": n,
        "B": B,
        "risks": {method: estimate_mean(values) for method, values in risks.items()},
        "gain": estimate_mean(add_scaled(risks["source validation"], -1.0, risks["pseudo-labels"])),
        "example": results[0],
    }


def format_risks(data: ShiftCases) -> str:
    rows = []
    for case in data["cases"]:
        estimates = [*[case["risks"][method] for method in METHODS], case["gain"]]
        cells = [f"{estimate['mean']:.4f} +- {estimate['error']:.4f}" for estimate in estimates]
        rows.append([case["n"], case["B"], case["gain"]["n"], *cells])
    significant = [c["n"] for c in data["cases"] if c["gain"]["mean"] > 2.0 * c["gain"]["error"]]
    return format_section(
        "Excess risk on the target, with its standard error (not in the article)",
        "f(x) = cos(2 pi x) - 1, with unit noise. The source has B times more points in the left "
        "half than in the right, and the target the reverse.",
        format_table(["n", "B", "trials", *METHODS, "gain"], rows),
        "The gain from pseudo-labels is over two standard errors at these n: "
        f"{format_list(significant)}. At any other, this many trials show no difference.",
    )


def compute_sections(settings: RunSettings) -> Iterator[Section]:
    cases = [run_case(settings, *sizes) for sizes in CASES]
    yield Section("risks", ShiftCases(cases=cases), format_risks)


EXPERIMENT = Experiment(
    name="covariate_shift",
    summary="lesson 2: when pseudo-labels help",
    title="pseudo-labels against validation on the source",
    compute_sections=compute_sections,
)
