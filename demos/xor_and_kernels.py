"""Lesson 1 beyond the straight line: a product feature, a kernel, or a hidden layer."""

from collections.abc import Callable, Iterator
from functools import partial
from statistics import fmean
from typing import Any, TypedDict

from chem_data import band_gaps, gap_table
from glassware.core.experiment import Experiment, RunSettings, Section
from glassware.core.types import Matrix, Summary, Vector
from glassware.evaluation import clone_with_seed, trials
from glassware.io.text import format_list, format_range, format_section, format_table
from glassware.learning.estimator import Classifier
from glassware.metrics import summarise
from perceptron import KernelPerceptron, MLPClassifier, Perceptron, separability

from .common import (
    STAND_IN,
    XOR,
    ScoreGrid,
    compute_score_grid,
    summarise_accuracy,
    summarise_training_accuracy,
)

GAMMAS = (0.01, 0.1, 1.0, 10.0, 100.0, 1000.0)
GRID_CORNERS = [[-1.0, -1.0], [2.0, 2.0]]  # the models differ most far from the four samples


def add_product_feature(X: Matrix) -> Matrix:
    return [[a, b, a * b] for a, b in X]


# Each model, with the function that computes its features.
MODELS: dict[str, tuple[Classifier, Callable[[Matrix], Matrix]]] = {
    "perceptron": (Perceptron(), list),
    "product feature": (Perceptron(), add_product_feature),
    "polynomial kernel": (KernelPerceptron("polynomial", gamma=1.0), list),
    "RBF kernel": (KernelPerceptron("rbf"), list),
    "hidden layer": (MLPClassifier(n_epochs=1000, learning_rate=1.0), list),
}


def fit_xor(name: str, seed: int) -> Any:
    model, compute_features = MODELS[name]
    return clone_with_seed(model, seed).fit(compute_features(XOR[0]), XOR[1])


class XorModel(TypedDict):
    accuracy: Summary
    regions: ScoreGrid


def evaluate_on_xor(name: str, settings: RunSettings) -> XorModel:
    models = settings.map(partial(fit_xor, name), settings.list_seeds(5, 50), name)
    (X, y), compute_features = XOR, MODELS[name][1]
    return {
        "accuracy": summarise([m.score(compute_features(X), y) for m in models]),
        "regions": compute_score_grid(
            lambda rows: models[0].decision_function(compute_features(rows)), GRID_CORNERS
        ),
    }


class XorResults(TypedDict):
    points: Matrix
    labels: list[bool]
    shared: Vector  # a point in the convex hulls of both classes
    models: dict[str, XorModel]


def format_xor(data: XorResults) -> str:
    rows = [
        [name, "fails" if name == "perceptron" else "solves", format_range(r["accuracy"])]
        for name, r in data["models"].items()
    ]
    solved = [name for name, r in data["models"].items() if r["accuracy"]["min"] == 1.0]
    return format_section(
        "XOR",
        format_table(["model", "tutorial", "our accuracy over seeds"], rows),
        f"The point ({format_list(data['shared'])}) lies between the two samples of either class, "
        f"so no line can separate them. Right for every seed: {format_list(solved)}.",
    )


class GammaScores(TypedDict):
    gamma: float
    train: Summary
    test: Summary
    used: float  # the mean number of support vectors


class GammaSweep(TypedDict):
    rows: list[GammaScores]


def sweep_gamma(settings: RunSettings) -> GammaSweep:
    X, y = gap_table(band_gaps())
    rows: list[GammaScores] = []
    for gamma in GAMMAS:
        results = trials(
            KernelPerceptron(gamma=gamma),
            X,
            y,
            settings.list_seeds(10, 50),
            None,
            settings.executor,
        )
        rows.append(
            {
                "gamma": gamma,
                "train": summarise_training_accuracy(results, X, y),
                "test": summarise_accuracy(results),
                "used": fmean(len(t.model.model_.support_vectors_) for t in results),
            }
        )
    return {"rows": rows}


def format_gamma_sweep(data: GammaSweep) -> str:
    rows = [
        [
            f"{r['gamma']:g}",
            format_range(r["train"]),
            format_range(r["test"]),
            f"{r['used']:.0f} of 45",
        ]
        for r in data["rows"]
    ]
    narrowest = data["rows"][-1]
    return format_section(
        "The RBF kernel's gamma, on the band gaps" + STAND_IN,
        format_table(["gamma", "train accuracy", "test accuracy", "samples remembered"], rows),
        f"The narrowest kernel scores {narrowest['train']['mean']:.3f} on what it has seen, and "
        f"{narrowest['test']['mean']:.3f} on what it has not. Training accuracy cannot choose "
        "gamma.",
    )


def compute_sections(settings: RunSettings) -> Iterator[Section]:
    models = {name: evaluate_on_xor(name, settings) for name in MODELS}
    shared = separability(*XOR).point
    assert shared is not None
    yield Section(
        "xor", XorResults(points=XOR[0], labels=XOR[1], shared=shared, models=models), format_xor
    )
    yield Section("gamma_sweep", sweep_gamma(settings), format_gamma_sweep)


EXPERIMENT = Experiment(
    name="xor_and_kernels",
    summary="lesson 1: three ways past a straight boundary",
    title="three ways past a straight boundary",
    compute_sections=compute_sections,
)
