"""Lesson 1 with three classes: one-vs-rest, one-vs-one, softmax and the MLP."""

from bisect import bisect
from collections.abc import Iterator
from functools import partial
from typing import TypedDict

from chem_data import band_gaps, gap_table
from glassware.core.experiment import Experiment, RunSettings, Section
from glassware.core.types import Summary, Vector
from glassware.evaluation import fit_scaled, trials
from glassware.io.text import format_range, format_section, format_table
from glassware.metrics import confusion_matrix, summarise
from perceptron import MLPClassifier, OneVsOne, OneVsRest, Perceptron, SoftmaxClassifier

from .common import STAND_IN

CLASS_BOUNDARIES = (1.5, 3.5)
CLASSES = ("narrow", "medium", "wide")
# Each model, with its number of seeds at classroom size. At a rate of 2, the MLPs' loss oscillates.
MODELS = {
    "one-vs-rest": (OneVsRest(Perceptron()), 20),
    "one-vs-one": (OneVsOne(Perceptron()), 20),
    "softmax": (SoftmaxClassifier(n_epochs=500), 2),
    "MLP": (MLPClassifier(n_epochs=1000, learning_rate=1.0), 2),
    "one-vs-rest of MLPs": (OneVsRest(MLPClassifier(n_epochs=250, learning_rate=1.0)), 2),
}
TUTORIAL_ACCURACY = {"one-vs-rest": 0.692, "one-vs-one": 0.662, "one-vs-rest of MLPs": 0.923}


class ModelScores(TypedDict):
    first: float
    train: Summary
    test: Summary


def format_models(data: dict[str, ModelScores]) -> str:
    rows = [
        [
            name,
            TUTORIAL_ACCURACY.get(name),
            r["first"],
            format_range(r["train"]),
            format_range(r["test"]),
            r["test"]["n"],
        ]
        for name, r in data.items()
    ]
    best = max(data, key=lambda name: data[name]["train"]["mean"])
    return format_section(
        "Accuracy on delta_chi, mean_period and mean_chi" + STAND_IN,
        format_table(
            ["model", "tutorial", "ours", "on all 65, over seeds", "held out", "seeds"], rows
        ),
        f"The tutorial scores on the training compounds. Our best model there, {best}, has "
        f"{data[best]['train']['mean']:.3f}, and {data[best]['test']['mean']:.3f} on held-out "
        "ones.",
    )


class Heads(TypedDict):
    first: Vector
    weights: list[Summary]
    confusion: list[list[int]]


def format_heads(data: Heads) -> str:
    rows = [
        [name, published, f"{first:+.2f}", format_range(summary, "+.2f"), *counts]
        for name, published, first, summary, counts in zip(
            CLASSES,
            ["-3.47", "-2.58", "+3.54"],
            data["first"],
            data["weights"],
            data["confusion"],
            strict=True,
        )
    ]
    recalls = [row[k] / sum(row) for k, row in enumerate(data["confusion"])]
    return format_section(
        "One-vs-rest: each head's delta_chi weight, and what each class is called" + STAND_IN,
        format_table(["class", "tutorial", "ours", "over seeds", *CLASSES], rows),
        f"The {CLASSES[recalls.index(min(recalls))]} class is recognised least often, in "
        f"{min(recalls):.0%} of its compounds. The medium head, which no plane can "
        "satisfy, competes with both of its neighbours.",
    )


def compute_sections(settings: RunSettings) -> Iterator[Section]:
    compounds = band_gaps()
    X, y = gap_table(compounds, 3)[0], [bisect(CLASS_BOUNDARIES, c.gap) for c in compounds]
    scores: dict[str, ModelScores] = {}
    fitted = {}
    for name, (model, n_seeds) in MODELS.items():
        seeds = settings.list_seeds(n_seeds, 50)
        fitted[name] = settings.map(partial(fit_scaled, model, X, y), seeds, name)
        train = [m.score(X, y) for m in fitted[name]]
        test = [t.accuracy for t in trials(model, X, y, seeds, None, settings.executor)]
        scores[name] = {"first": train[0], "train": summarise(train), "test": summarise(test)}
    yield Section("models", scores, format_models)
    heads = [[head.coef_[0] for head in m.model_.estimators_] for m in fitted["one-vs-rest"]]
    confusion = confusion_matrix(y, fitted["one-vs-rest"][0].predict(X))
    weights = [summarise(w) for w in zip(*heads, strict=True)]
    yield Section(
        "heads", Heads(first=heads[0], weights=weights, confusion=confusion), format_heads
    )


EXPERIMENT = Experiment(
    name="multiclass",
    summary="lesson 1: three classes of band gap",
    title="is a gap narrow (< 1.5 eV), medium or wide (>= 3.5 eV)?",
    compute_sections=compute_sections,
)
